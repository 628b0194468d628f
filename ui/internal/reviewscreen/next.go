package reviewscreen

import (
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// withNextStep puts first the key that takes the review on from where it stands.
func withNextStep(v *runView, table keys.Table) keys.Table {
	p, item, l := v.page, v.proposals.selected(), &v.proposals
	switch rows, arrow := p.ahead(); {
	case v.run.State == model.RunInterrupted:
		return table.Lead("R", "roll back")
	case v.run.State == model.RunDismissed:
		return table.Lead("D", "reopen")
	case p != nil && p.stale, v.evidence.open != nil, v.focus == evidencePane:
		return table // their own keys lead
	case mayEdit(v, item) && item.Choice() != model.Rejected:
		return table.Lead("O", "make this edit")
	case v.undecidable() == "" && item.Choice() == "" && rows > 0 && v.focus == readingPane:
		return table.Lead(map[string]string{"↓": "space", "↑": "b"}[arrow], "read on")
	case v.undecidable() == "" && item.Choice() == "" && rows > 0:
		return table.Lead("enter", "read")
	case isReported(v):
		return table
	case isFinished(v):
		return table.Lead(">", "next run")
	case item.Choice() == "":
		return table
	case v.unstepped > 0 && l.cursor.At()+1 < len(l.entries) && l.itemAt(l.cursor.At()+1).Choice() == "":
		return table.Lead("J", "next")
	case v.unstepped > 0:
		return table.Lead(".", "next unread")
	case v.run.Kind == model.OnDisk && len(v.run.Chosen(model.Later)) == len(v.run.Items):
		return table.Lead(">", "next run") // there is nothing to confirm
	case v.lock == "":
		return table.Lead("A", v.wording().confirm)
	}
	return table.Lead(">", "next run")
}

// mayEdit reports whether O would lead to a write of the item.
func mayEdit(v *runView, item model.Item) bool {
	allowed := v.env.Project.Settings.OwnEdits
	return v.run.NoOwnEdit(item) == "" && (allowed == nil || *allowed) && !v.run.AllOrNone && v.run.Destination == ""
}

// isFinished reports whether the run needs nothing more, not even an own edit.
func isFinished(v *runView) bool {
	awaitsEdit := func(item model.Item) bool {
		return item.Choice() == model.Seen && item.Outcome == "" && mayEdit(v, item)
	}
	return v.judged && !v.run.State.NeedsPerson() && !slices.ContainsFunc(v.run.Items, awaitsEdit)
}

// isReported reports whether the report on a branch has been given since the last decision.
func isReported(v *runView) bool {
	given := v.services.Branches.Given()
	return given != nil && given != v.outdatedReport && given.Run == v.run.RunRef && v.lock == ""
}

func isWritten(run model.Run) bool {
	return run.State == model.RunApplied && !run.Kind.IsMade() || run.HasOwnEdit()
}

// findCommit asks git whether anything of the run is left to commit, so that C is offered only then.
func findCommit(v *runView) {
	ref := v.run.RunRef
	if !isWritten(v.run) {
		v.uncommitted = false
		return
	}
	work.Background(v.env.Queue.Single(&v.committing, func() { findCommit(v) }), func() (bool, error) {
		_, err := v.services.Writer.PlanCommit(v.env.Context, ref)
		return err == nil, nil // C says what is in the way
	}, func(uncommitted bool, _ error) { v.uncommitted = uncommitted })
}
