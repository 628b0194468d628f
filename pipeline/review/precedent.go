package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/precedent"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
)

// historyLabel is that of the review history among a run's sources.
const historyLabel = "review history"

func without(states []run.State, own run.State) []run.State {
	return slices.DeleteFunc(states, func(state run.State) bool { return state == own })
}

// rejection is a decision to reject, and the state folder that holds it.
type rejection struct {
	run.Decision
	state run.State
}

// rejections returns those that the reviewer has not gone back on, newest first.
func rejections(states []run.State) []rejection {
	all := slices.Concat(parallel.Map(states, func(state run.State) (standing []rejection) {
		decisions, _ := state.Decisions() // that run reports its own damage, which must not stop this one
		settled := map[model.Hash]bool{}
		for _, d := range slices.Backward(decisions) {
			isMade := d.File == d.Subject.Path // so it was no proposal, and may be the person's own edit
			if d.Choice == model.Seen || isMade || settled[d.Subject.Proposal] {
				continue
			}
			settled[d.Subject.Proposal] = true
			if d.Choice == model.Rejected {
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
	diff, _ := r.state.Diff(r.Subject)
	return diff
}

// warnOfRepeats tells each item that repeats a proposal rejected in another run why that one was.
func (h *History) warnOfRepeats(own run.State, items []model.Item) {
	byTarget := map[string][]*model.Item{}
	for i, item := range items {
		if item.Change.Before != item.Change.After {
			byTarget[item.Change.Path] = append(byTarget[item.Change.Path], &items[i])
		}
	}
	if len(byTarget) == 0 {
		return
	}
	var states []run.State
	for _, dir := range h.runs.StateDirs() {
		states = append(states, precedent.Index{Runs: dir}.States(slices.Collect(maps.Keys(byTarget)))...)
	}
	rejected := slices.DeleteFunc(rejections(without(states, own)), func(r rejection) bool { return byTarget[r.Subject.Path] == nil })
	sketches := parallel.Map(rejected, func(r rejection) precedent.Sketch { return precedent.SketchOf(r.diff()) })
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

// NoteVerdicts keeps a run's refusals for the review history of later runs.
func (h *History) NoteVerdicts(ref model.RunRef, items ...model.Item) {
	// What the gate says of a reviewer's revision is no lesson for a proposer.
	items = slices.DeleteFunc(slices.Clone(items), func(item model.Item) bool { return item.Revision.Number > 0 })
	// On a full or read-only disk the verdicts still hold; they are noted on a later look.
	_ = precedent.NoteVerdicts(h.runs.StateOf(ref), ref.ID, items, time.Now().UTC())
	for _, dir := range h.runs.StateDirs() {
		_ = precedent.Index{Runs: dir}.Complete() // without it, judging is slower and no more
	}
}

// precedents returns the latest rejections and refusals of other runs. A run never learns of its own objections,
// which would teach its proposer to get round the gate.
func (h *History) precedents(ref model.RunRef) []precedent.Entry {
	states := without(h.runs.states(), h.runs.StateOf(ref))
	var entries []precedent.Entry
	rejected := rejections(states)
	for _, r := range rejected[:min(len(rejected), precedent.MaxEntries)] {
		e := precedent.Entry{Run: r.Run.ID, Index: r.Index, At: r.At, Path: r.Subject.Path, Justification: r.Justification, Reason: r.Reason}
		if diff := r.diff(); len(diff.Hunks) > 0 {
			e.Diff = patch.Format(diff)
		}
		entries = append(entries, e)
	}

	refused := slices.Concat(parallel.Map(states, func(state run.State) []precedent.Refusal {
		refusals, _ := precedent.Refusals(state) // as with decisions
		return refusals
	})...)
	slices.SortStableFunc(refused, func(a, b precedent.Refusal) int { return b.At.Compare(a.At) })
	for _, r := range refused[:min(len(refused), precedent.MaxEntries)] {
		entries = append(entries, r.Entry)
	}
	return entries
}

// AddSource writes the run's own review history, if there is any, and lists it in the manifest.
func (h *History) AddSource(ref model.RunRef, manifest *model.Manifest) error {
	named := slices.ContainsFunc(slices.Concat(manifest.Present, manifest.Missing), func(s model.Source) bool { return s.Label == historyLabel })
	entries := h.precedents(ref)
	if named || len(entries) == 0 {
		return nil
	}
	state, text := h.runs.StateOf(ref), precedent.History(entries)
	manifest.Present = append(manifest.Present, model.Source{
		Kind: collect.Artifact, Label: historyLabel, Path: state.Path(run.HistoryFile), Bytes: new(int64(len(text))), SHA256: model.HashOf(text),
	})
	return state.Write(run.HistoryFile, text)
}
