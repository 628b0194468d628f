package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
)

// History lists what was revised, dismissed, decided, applied and undone in this root, oldest first. It does not need the runs' folders.
// What cannot be read is left out, and named in an error for which IsWarning is true.
func (w *Workspace) History() ([]model.Event, error) {
	return w.events(), warning(w.Damage())
}

func (w *Workspace) events() []model.Event {
	events := []model.Event{}
	for _, own := range inParallel(w.stateDirs(), func(state string) []model.Event {
		return w.memo.events.Get(state, watch.StampOfFolder(state), func() []model.Event { return eventsIn(state) })
	}) {
		events = append(events, own...)
	}
	slices.SortStableFunc(events, func(a, b model.Event) int { return a.At.Compare(b.At) })
	return events
}

// eventsIn returns the events in a run's state folder. damageIn says which are missing.
func eventsIn(state string) []model.Event {
	decisions, _ := runs.Decisions(state)
	records, _ := apply.Records(state)
	request, _ := requestIn(state)
	revisions, _ := runs.LoadRevisions(state)
	dismissals, _ := runs.Dismissals(state)

	events := append(revisionEvents(revisions), dismissalEvents(dismissals)...)
	for _, d := range decisions {
		e := model.Event{
			RunRef: d.Run, At: d.At, Who: d.Who, Action: model.Action(d.Choice), Proposal: d.Index, Path: d.Subject.Path,
			Why: d.Reason, Justification: d.Justification, Before: d.Subject.Before, After: d.Subject.After,
		}
		if d.Choice == model.Seen {
			e.Why = "refused by the gate: " + d.Subject.Objections
		}
		events = append(events, e)
	}
	for _, r := range records {
		events = append(events, eventsOf(r)...)
	}
	return append(events, request.Events...)
}

func revisionEvents(revisions runs.Revisions) (events []model.Event) {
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

func dismissalEvents(dismissals []runs.Dismissal) (events []model.Event) {
	for _, d := range dismissals {
		for i, p := range d.Proposals {
			events = append(events, model.Event{
				RunRef: d.Run, At: d.At, Who: d.Who, Action: d.Action, Proposal: i, Path: p.Path, Why: d.Reason, Justification: p.Justification,
			})
		}
	}
	return events
}

func eventsOf(r *apply.Record) []model.Event {
	files := make(map[string]apply.File, len(r.Files))
	for _, f := range r.Files {
		files[f.Path] = f
	}
	var events []model.Event
	for _, m := range r.Moves {
		for _, write := range m.Writes {
			for _, part := range files[write.Path].Parts {
				if _, moved := slices.BinarySearch(m.Proposals, part.Proposal); moved {
					events = append(events, model.Event{
						RunRef: r.Run, At: m.At, Who: m.Who, Action: m.Action, Proposal: part.Proposal, Path: write.Path,
						Justification: part.Justification, Interrupted: m.Interrupted, Before: write.Before, After: write.After,
					})
				}
			}
		}
	}
	return events
}

// DiffOf returns the change that an event was about, with secrets masked.
func (w *Workspace) DiffOf(e model.Event) (model.Diff, error) {
	state := w.stateOfEvent(e)
	if e.Action != model.ActionApply && e.Action != model.ActionRollback && e.Action != model.ActionRestore {
		kept := keptDiff{Diff: model.Diff{Path: e.Path}}
		_, err := store.Load(keptDiffPath(state, e.Before, e.After, e.Path), &kept)
		return kept.Diff, err
	}
	before, beforeErr := apply.Blob(state, e.Before)
	after, afterErr := apply.Blob(state, e.After)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return model.Diff{}, err
	}
	return MaskedDiff(model.Change{Path: e.Path, Before: before, After: after}), nil
}
