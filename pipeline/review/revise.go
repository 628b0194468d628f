package review

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Revise makes result, a whole file as an editor saved it, the item's result. The revision is the reviewer's, and is
// kept in our state. It is gated, and must be shown and decided, like any other change.
func (d *Decisions) Revise(judged model.Run, item model.Item, result string) error {
	change := item.Change
	switch {
	case change.Path == "":
		return model.Refuse("this proposal has no target that can be read, so there is nothing to revise")
	case len(result) > store.MaxFile:
		return model.Refuse("the result is over the limit of %s", humanize.IBytes(store.MaxFile))
	case result == change.After.Text:
		return model.Refuse("the result is as it was, so there is no new revision")
	case result == change.Before.Text:
		return model.Refuse("that would leave nothing of the change; reject the proposal instead")
	}
	change.After = model.Present(result)

	target := item.Proposal.TargetPath
	diff := patch.Unified(model.Change{Path: target, Before: change.Before, After: change.After})
	if again, err := patch.Apply(change.Before, target, diff); err != nil || again.After != change.After {
		return model.Refuse("the result cannot be kept byte for byte as a change to %s", Mask(target))
	}
	return d.revise(judged, item, func(o opened, r *run.Revision) error {
		path, pathErr := store.Within(o.base.Root, target)
		now, readErr := store.Read(filepath.Join(o.base.Root, change.Path), store.MaxFile)
		if cmp.Or(pathErr, readErr) != nil || path != change.Path || now != change.Before {
			return model.Refuse("%s changed after it was shown, so the revision was not stored", Mask(change.Path))
		}
		r.Number, r.Diff, r.Before, r.After = item.Revision.Number+1, []byte(diff), change.Before.Hash(), change.After.Hash()
		return o.State().KeepDiff(model.Subject{Path: r.Path, Before: r.Before, After: r.After}, MaskedDiff(change))
	})
}

// LeaveOut revises the item so that it lacks one hunk of the diff that was shown.
func (d *Decisions) LeaveOut(judged model.Run, item model.Item, hunk model.Hunk) error {
	result, err := patch.Without(item.Change, hunk)
	if err != nil {
		return model.Refuse("%v", err)
	}
	return d.Revise(judged, item, result.Text)
}

// Unrevise goes back to the revision before, and in the end to the original. That must be decided anew too.
func (d *Decisions) Unrevise(judged model.Run, item model.Item) error {
	if item.Revision.Number == 0 {
		return model.Refuse("this is the proposal as it was made")
	}
	return d.revise(judged, item, func(_ opened, r *run.Revision) error {
		r.Number = item.Revision.Number - 1
		return nil
	})
}

// revise saves the revision that fill describes, if the proposal is still the one that was shown.
func (d *Decisions) revise(judged model.Run, item model.Item, fill func(opened, *run.Revision) error) error {
	if err := checkJudged(judged); err != nil {
		return err
	}
	o := d.runs.open(judged.RunRef)
	return o.betweenWrites(func(now model.RunSummary) error {
		revisions, err := o.Revisions()
		if err = cmp.Or(checkOpen(now), err); err != nil {
			return err
		}
		hash := item.Subject.Proposal
		if o.ProposalHash(item.File) != hash || len(revisions.Of(item.File, hash)) != item.Subject.Revision {
			return model.Refuse("proposal %d changed after it was shown, so the revision was not stored", item.Index)
		}
		r := run.Revision{Run: judged.RunRef, File: item.File, Index: item.Index, Proposal: hash, Who: d.project.Who, At: time.Now().UTC(), Path: item.Change.Path}
		if err := fill(o, &r); err != nil {
			return err
		}
		if err := o.State().Revise(r); err != nil {
			return fmt.Errorf("the revision was not saved: %w", err)
		}
		return nil
	})
}

// noteRevisions tells an item which version of it was judged.
func noteRevisions(item *model.Item, all run.Revisions) {
	own := all.Of(item.File, item.Subject.Proposal)
	r := own.Current()
	item.Revision, item.Subject.Revision = model.Revision{Number: r.Number, Who: r.Who, At: r.At}, len(own)
	if len(own) == 0 && slices.ContainsFunc(all, func(r run.Revision) bool { return r.File == item.File }) {
		item.Verdict.Warn(model.Finding{
			Rule: model.ReplacesRevised, Detail: "this proposal has replaced one that a reviewer revised; the history keeps that revision",
		})
	}
}
