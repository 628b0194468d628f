package review

import (
	"cmp"
	"fmt"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/precedent"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Decisions records what a person says of proposals and runs. None of it changes a target.
type Decisions struct {
	project *project.Project
	runs    *Runs
	history *History
}

// NewDecisions returns a Decisions.
func NewDecisions(runs *Runs, history *History) *Decisions {
	return &Decisions{runs.project, runs, history}
}

// Decide records a decision on an item of the run, durably. It holds for exactly what was shown.
func (d *Decisions) Decide(judged model.Run, shown Shown, choice model.Choice, reason string) (model.Mark, error) {
	state, item := d.runs.StateOf(judged.RunRef), shown.Item
	if err := cmp.Or(checkOpen(judged.RunSummary), checkJudged(judged), checkChoice(state, judged, item, choice)); err != nil {
		return model.Mark{}, err
	}

	mark := model.Mark{Choice: choice, Reason: scrub.Cut(reason, run.MaxNote), Subject: item.Subject, Who: d.project.Who, At: time.Now().UTC()}
	d.runs.decided.Store(mark.At.UnixNano(), true)
	d.project.Place.Claim()
	diff := MaskedDiff(item.Change) // what was shown may be the whole file
	err := state.KeepDiff(item.Subject, diff)
	if err == nil && choice == model.Rejected {
		err = precedent.IndexOf(state).Add(state, item.Subject.Path)
	}
	if err == nil {
		justification := scrub.Cut(item.Proposal.Justification, run.MaxNote)
		err = state.Record(run.Decision{
			Run: judged.RunRef, Kind: judged.Kind, File: item.File, Index: item.Index, Mark: mark, Justification: justification,
			Reserved: item.Verdict.IsOnlyReserved(),
		})
	}
	if err != nil {
		return model.Mark{}, fmt.Errorf("the decision was not saved: %w", err)
	}
	item.Proposal.Diff = cmp.Or(item.Proposal.Diff, patch.Format(diff))
	if !judged.Kind.IsMade() { // no proposer has anything to learn from it
		d.history.NoteVerdicts(judged.RunRef, item)
	}
	return mark, nil
}

func checkOpen(s model.RunSummary) error {
	if why := s.Frozen(); why != "" {
		return model.Refuse("%s", why)
	}
	return nil
}

// checkJudged refuses a preview, which knows nothing of rivals.
func checkJudged(judged model.Run) error {
	if judged.Partial {
		return model.Refuse("the run is still being judged")
	}
	return nil
}

func checkChoice(state run.State, judged model.Run, item model.Item, choice model.Choice) error {
	switch choice {
	case model.Accepted:
		return checkAcceptable(state, judged, item)
	case model.Seen:
		if item.Verdict.Passed || judged.Kind.IsMade() {
			return model.Refuse("a proposal that passed the gate needs a decision")
		}
	case model.Later:
		if judged.AllOrNone {
			return model.Refuse("this run is applied all or none, and stays in its queue anyway; leave it undecided")
		}
	case model.Rejected:
	default:
		return fmt.Errorf("%q is not a decision", choice)
	}
	return nil
}

// checkAcceptable goes by the decisions on disk, which another console may have added to.
func checkAcceptable(state run.State, judged model.Run, item model.Item) error {
	if judged.Kind.IsMade() {
		return nil
	}
	if !item.Verdict.Passed {
		return model.Refuse("the gate refused this proposal, and there is no override")
	}
	marks, err := state.Marks()
	if err != nil {
		return err
	}
	for _, other := range judged.Items {
		other.Mark = marks[other.File]
		if other.File == item.File || other.Change.Path != item.Change.Path || other.Choice() != model.Accepted {
			continue
		}
		if _, err := combine([]model.Change{other.Change, item.Change}); err != nil {
			return model.Refuse("proposal %d is accepted, and %v; reject that one first", other.Index, err)
		}
	}
	return nil
}
