package review

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// History is what was revised, dismissed, decided, applied and undone. It does not need the runs' folders.
type History struct {
	project *project.Project
	runs    *Runs
	read    watch.Memo[[]model.Event]
}

// NewHistory returns a History.
func NewHistory(runs *Runs) *History { return &History{project: runs.project, runs: runs} }

// List returns the events of the root and of its repository's other work trees, oldest first.
// What cannot be read is left out, and named in an error for which model.IsWarning is true.
func (h *History) List() ([]model.Event, error) {
	events := h.Events()
	for _, other := range h.project.Worktrees() {
		for _, e := range h.eventsOf(run.StatesIn(other.RunStates())) { // what is damaged there is reported there
			e.Worktree = other.Root
			events = append(events, e)
		}
	}
	slices.SortStableFunc(events, byTime)
	return events, model.Warning(h.runs.Damage())
}

// Events returns the events of this root alone that can be read, oldest first.
func (h *History) Events() []model.Event { return h.eventsOf(h.runs.states()) }

func (h *History) eventsOf(states []run.State) []model.Event {
	events := []model.Event{}
	for _, own := range parallel.Map(states, func(state run.State) []model.Event {
		return h.read.Get(string(state), watch.StampOfFolder(string(state)), func() []model.Event { return eventsIn(state) })
	}) {
		events = append(events, own...)
	}
	slices.SortStableFunc(events, byTime)
	return events
}

func byTime(a, b model.Event) int { return a.At.Compare(b.At) }

// eventsIn returns the events in a run's state folder. DamageIn says which are missing.
func eventsIn(state run.State) []model.Event {
	decisions, _ := state.Decisions()
	records, _ := apply.Records(state)
	request, _ := state.Request()
	revisions, _ := state.Revisions()
	dismissals, _ := state.Dismissals()

	events := append(revisionEvents(revisions), dismissalEvents(dismissals)...)
	for _, d := range decisions {
		e := model.Event{
			RunRef: d.Run, At: d.At, Who: d.Who, Action: model.Action(d.Choice), Proposal: d.Index, Path: d.Subject.Path,
			Kind: d.Kind, Why: d.Reason, Justification: d.Justification, Before: d.Subject.Before, After: d.Subject.After,
		}
		if d.Choice == model.Seen {
			e.Why, e.Reserved = "refused by the gate: "+d.Subject.Objections, d.Reserved
		}
		if e.Reserved {
			e.Why = "only a person may change this file (rules: " + d.Subject.Objections + ")"
		}
		events = append(events, e)
	}
	for _, r := range records {
		events = append(events, writeEvents(r)...)
	}
	return append(events, request.Events...)
}

func revisionEvents(revisions run.Revisions) (events []model.Event) {
	for _, r := range revisions {
		why := fmt.Sprint("revision ", r.Number)
		switch {
		case r.Carried: // the run that it came from tells of it
			continue
		case r.Number == 0:
			why = "back to the original"
		case r.Diff == nil:
			why = "back to " + why
		}
		events = append(events, model.Event{
			RunRef: r.Run, At: r.At, Who: r.Who, Action: model.ActionRevise, Proposal: r.Index, Path: r.Path, Why: why, Before: r.Before, After: r.After,
		})
	}
	return events
}

func dismissalEvents(dismissals []run.Dismissal) (events []model.Event) {
	for _, d := range dismissals {
		for i, p := range d.Proposals {
			events = append(events, model.Event{
				RunRef: d.Run, At: d.At, Who: d.Who, Action: d.Action, Proposal: i, Path: p.Path, Why: d.Reason, Justification: p.Justification,
			})
		}
	}
	return events
}

func writeEvents(r *apply.Record) []model.Event {
	files := make(map[string]apply.File, len(r.Files))
	for _, f := range r.Files {
		files[f.Path] = f
	}
	var events []model.Event
	for _, m := range r.Moves {
		for _, k := range r.KeptAmong(m.Proposals) {
			e := model.Event{
				RunRef: r.Run, At: m.At, Who: m.Who, Action: model.ActionKeep, Proposal: k.Proposal, Path: k.Path,
				Interrupted: m.Interrupted, Before: k.Before, After: k.After,
			}
			if m.Action == model.ActionRollback {
				e.Action, e.Why = model.ActionReopen, "it is no longer kept"
			}
			events = append(events, e)
		}
		for _, write := range m.Writes {
			for _, part := range files[write.Path].Parts {
				if _, moved := slices.BinarySearch(m.Proposals, part.Proposal); moved {
					events = append(events, model.Event{
						RunRef: r.Run, At: m.At, Who: m.Who, Action: m.Action, Proposal: part.Proposal, Path: write.Path,
						Why: r.Why, Justification: part.Justification, Interrupted: m.Interrupted, Before: write.Before, After: write.After,
					})
				}
			}
		}
	}
	return events
}

// DiffOf returns the change that an event was about, with secrets masked.
func (h *History) DiffOf(e model.Event) (model.Diff, error) {
	if !e.Action.Writes() {
		return h.stateOf(e).Diff(model.Subject{Path: e.Path, Before: e.Before, After: e.After})
	}
	change, err := h.Written(e)
	if err != nil {
		return model.Diff{}, err
	}
	return MaskedDiff(change), nil
}

// Written returns both sides of a write, byte for byte.
func (h *History) Written(e model.Event) (model.Change, error) {
	state := h.stateOf(e)
	before, beforeErr := apply.Blob(state, e.Before)
	after, afterErr := apply.Blob(state, e.After)
	return model.Change{Path: e.Path, Before: before, After: after}, cmp.Or(beforeErr, afterErr)
}

// stateOf returns the state of an event's run, which may be another work tree's.
func (h *History) stateOf(e model.Event) run.State {
	if e.Worktree != "" {
		for _, other := range h.project.Worktrees() {
			if state := other.StateOf(e.RunRef); other.Root == e.Worktree && !store.IsAbsent(string(state)) {
				return state
			}
		}
	}
	return h.runs.StateOf(e.RunRef)
}
