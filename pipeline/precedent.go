package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/precedent"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// The review history is a source of a run, and a file in the run's state folder.
const (
	historyLabel = "review history"
	historyFile  = "review-history.md"
)

// otherStates returns the state folders of every run but one.
func (w *Workspace) otherStates(ref model.RunRef) []string {
	own := w.site(ref).State
	return slices.DeleteFunc(w.stateDirs(), func(state string) bool { return state == own })
}

func (w *Workspace) rejectionIndexes() []precedent.Index {
	indexes := []precedent.Index{{Runs: filepath.Join(w.state, "runs")}}
	if w.hermes.Home != "" {
		indexes = append(indexes, precedent.Index{Runs: filepath.Clean(w.hermes.stateOf(""))})
	}
	return indexes
}

// rejection is a decision to reject, and the state folder that holds it.
type rejection struct {
	runs.Decision
	state string
}

// rejections returns those that the reviewer has not gone back on, newest first.
func rejections(states []string) []rejection {
	all := slices.Concat(inParallel(states, func(state string) (standing []rejection) {
		decisions, _ := runs.Decisions(state) // that run reports its own damage, which must not stop this one
		settled := map[model.Hash]bool{}
		for _, d := range slices.Backward(decisions) {
			if d.Choice == model.Seen || settled[d.Subject.Proposal] {
				continue
			}
			if settled[d.Subject.Proposal] = true; d.Choice == model.Rejected {
				standing = append(standing, rejection{d, state})
			}
		}
		return standing
	})...)
	slices.SortStableFunc(all, func(a, b rejection) int { return b.At.Compare(a.At) })
	return all
}

// diff returns the change that was rejected. It has no hunks if our copy is gone.
func (r rejection) diff() model.Diff {
	var kept keptDiff
	_, _ = store.Load(keptDiffPath(r.state, r.Subject.Before, r.Subject.After, r.Subject.Path), &kept)
	return kept.Diff
}

// warnOfRepeats tells each item that repeats a proposal rejected in another run why that one was.
func (w *Workspace) warnOfRepeats(ref model.RunRef, items []model.Item) {
	byTarget := map[string][]*model.Item{}
	for i, item := range items {
		if item.Change.Before != item.Change.After {
			byTarget[item.Change.Path] = append(byTarget[item.Change.Path], &items[i])
		}
	}
	if len(byTarget) == 0 {
		return
	}
	var states []string
	for _, index := range w.rejectionIndexes() {
		states = append(states, index.States(slices.Collect(maps.Keys(byTarget)))...)
	}
	states = slices.DeleteFunc(states, func(state string) bool { return state == w.stateOf(ref) })
	rejected := slices.DeleteFunc(rejections(states), func(r rejection) bool { return byTarget[r.Subject.Path] == nil })
	sketches := inParallel(rejected, func(r rejection) precedent.Sketch { return precedent.SketchOf(r.diff()) })
	earlier := map[string][]int{}
	for i, r := range rejected {
		earlier[r.Subject.Path] = append(earlier[r.Subject.Path], i)
	}
	for target, candidates := range earlier {
		for _, item := range byTarget[target] {
			sketch := precedent.SketchOf(patch.Diff(item.Change))
			if i := slices.IndexFunc(candidates, func(c int) bool { return sketch.Repeats(sketches[c]) }); i >= 0 {
				item.Verdict.Warn(rejected[candidates[i]].warning())
			}
		}
	}
}

func (r rejection) warning() model.Finding {
	detail := fmt.Sprintf("%s rejected a change like this on %s (run %s, proposal %d): %s",
		r.Who, r.At.Local().Format(time.DateOnly), r.Run.ID, r.Index, cmp.Or(r.Reason, "no reason was given"))
	return model.Finding{Rule: model.RepeatsRejected, Detail: detail}
}

// noteVerdicts keeps a run's refusals for the review history of later runs.
func (w *Workspace) noteVerdicts(ref model.RunRef, items ...model.Item) {
	// What the gate says of a reviewer's revision is no lesson for a proposer.
	items = slices.DeleteFunc(slices.Clone(items), func(item model.Item) bool { return item.Revision.Number > 0 })
	// On a full or read-only disk the verdicts still hold; they are noted on a later look.
	_ = precedent.NoteVerdicts(w.site(ref).State, ref.ID, items, time.Now().UTC())
	for _, index := range w.rejectionIndexes() {
		_ = index.Complete() // without it, judging is slower and no more
	}
}

// precedents returns the latest rejections and refusals of other runs. A run never learns of its own objections,
// which would teach its proposer to get round the gate.
func (w *Workspace) precedents(ref model.RunRef) []precedent.Entry {
	states := w.otherStates(ref)
	var entries []precedent.Entry
	rejected := rejections(states)
	for _, r := range rejected[:min(len(rejected), precedent.MaxEntries)] {
		e := precedent.Entry{Run: r.Run.ID, Index: r.Index, At: r.At, Path: r.Subject.Path, Justification: r.Justification, Reason: r.Reason}
		if diff := r.diff(); len(diff.Hunks) > 0 {
			e.Diff = patch.Format(diff)
		}
		entries = append(entries, e)
	}

	refused := slices.Concat(inParallel(states, func(state string) []precedent.Refusal {
		refusals, _ := precedent.Refusals(state) // as with decisions
		return refusals
	})...)
	slices.SortStableFunc(refused, func(a, b precedent.Refusal) int { return b.At.Compare(a.At) })
	for _, r := range refused[:min(len(refused), precedent.MaxEntries)] {
		entries = append(entries, r.Entry)
	}
	return entries
}

// addHistory writes the run's own review history, if there is any, and lists it in the manifest.
func (w *Workspace) addHistory(ref model.RunRef, manifest *model.Manifest) error {
	named := slices.ContainsFunc(slices.Concat(manifest.Present, manifest.Missing), func(s model.Source) bool { return s.Label == historyLabel })
	entries := w.precedents(ref)
	if named || len(entries) == 0 {
		return nil
	}
	state, text := w.site(ref).State, precedent.History(entries)
	manifest.Present = append(manifest.Present, model.Source{
		Kind: collect.Artifact, Label: historyLabel, Path: filepath.Join(state, historyFile), Bytes: new(int64(len(text))), SHA256: model.HashOf(text),
	})
	return writeBelow(state, historyFile, text, store.Private())
}
