package pipeline

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/precedent"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// maxNote is how many characters of a reason or a justification the history keeps.
const maxNote = 4000

// Decide records a decision on a sheet of the run, durably. It holds for exactly what the sheet shows.
func (w *Workspace) Decide(run model.Run, sheet Sheet, choice model.Choice, reason string) (model.Mark, error) {
	state := w.site(run.RunRef).State
	if err := cmp.Or(checkOpen(run), checkJudged(run)); err != nil {
		return model.Mark{}, err
	}
	if err := checkChoice(state, run, sheet.Item, choice); err != nil {
		return model.Mark{}, err
	}

	mark := model.Mark{Choice: choice, Reason: scrub.Cut(reason, maxNote), Subject: sheet.Subject, Who: w.who, At: time.Now().UTC()}
	w.memo.decided.Store(mark.At.UnixNano(), true)
	diff := MaskedDiff(sheet.Change) // the sheet's may be the whole file
	w.place.Claim()
	err := keepDiff(state, sheet.Subject, diff)
	if err == nil && choice == model.Rejected {
		err = precedent.Index{Runs: filepath.Dir(state)}.Add(state, sheet.Subject.Path)
	}
	if err == nil {
		err = runs.Record(state, decision(run.RunRef, sheet.Item, mark))
	}
	if err != nil {
		return model.Mark{}, fmt.Errorf("the decision was not saved: %w", err)
	}
	shown := sheet.Item
	shown.Proposal.Diff = cmp.Or(shown.Proposal.Diff, patch.Format(diff))
	w.noteVerdicts(run.RunRef, shown)
	return mark, nil
}

func checkOpen(run model.Run) error {
	if why := run.Frozen(); why != "" {
		return refuse("%s", why)
	}
	return nil
}

// checkJudged refuses a glimpse, which knows nothing of rivals.
func checkJudged(run model.Run) error {
	if run.Glimpsed {
		return refuse("the run is still being judged")
	}
	return nil
}

func decision(ref model.RunRef, item model.Item, mark model.Mark) runs.Decision {
	return runs.Decision{Run: ref, File: item.File, Index: item.Index, Mark: mark, Justification: scrub.Cut(item.Proposal.Justification, maxNote)}
}

func checkChoice(state string, run model.Run, item model.Item, choice model.Choice) error {
	switch choice {
	case model.Accepted:
		return checkAcceptable(state, run, item)
	case model.Seen:
		if item.Verdict.Passed {
			return refuse("a proposal that passed the gate needs a decision")
		}
	case model.Later:
		if run.AllOrNone {
			return refuse("a record stays in Hermes's queue anyway; leave it undecided")
		}
	case model.Rejected:
	default:
		return fmt.Errorf("%q is not a decision", choice)
	}
	return nil
}

// checkAcceptable goes by the decisions on disk, which another console may have added to.
func checkAcceptable(state string, run model.Run, item model.Item) error {
	if !item.Verdict.Passed {
		return refuse("the gate refused this proposal, and there is no override")
	}
	marks, err := runs.Marks(state)
	if err != nil {
		return err
	}
	for _, other := range run.Items {
		other.Mark = marks[other.File]
		if other.File == item.File || other.Change.Path != item.Change.Path || other.Choice() != model.Accepted {
			continue
		}
		if _, err := combine([]model.Change{other.Change, item.Change}); err != nil {
			return refuse("proposal %d is accepted, and %v; reject that one first", other.Index, err)
		}
	}
	return nil
}

// keptDiff is the masked change that a decision was about, kept for the history.
type keptDiff struct {
	Version int        `json:"version"`
	Diff    model.Diff `json:"diff"`
}

func keptDiffPath(state string, before, after model.Hash, path string) string {
	return filepath.Join(state, "diffs", fmt.Sprintf("%.32s.json", model.HashOf(fmt.Sprint(before, " ", after, " ", path))))
}

func keepDiff(state string, about model.Subject, diff model.Diff) error {
	path := keptDiffPath(state, about.Before, about.After, about.Path)
	if err := store.MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	return store.WriteFile(path, store.Compact(keptDiff{store.Version, diff}), store.Private())
}

// WithMark returns the run with a decision on one of its proposal files, and its state brought up to date.
func WithMark(run model.Run, file string, mark model.Mark) model.Run {
	run.Items = append([]model.Item(nil), run.Items...)
	for i := range run.Items {
		if run.Items[i].File == file {
			run.Items[i].Mark = mark
		}
	}
	choices := settle(run.Items)
	if run.State == model.RunWaiting || run.State == model.RunReady || run.State == model.RunClosed {
		run.State, run.Undecided = progress(choices, run.AllOrNone)
	}
	return run
}

// settle returns the decision that holds for each of a run's items.
func settle(items []model.Item) []model.Choice {
	model.Settle(items)
	choices := make([]model.Choice, len(items))
	for i, item := range items {
		choices[i] = item.Choice()
	}
	return choices
}
