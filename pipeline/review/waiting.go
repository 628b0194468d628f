package review

import (
	"errors"
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/disk"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
)

// Waiting is what needs a person, either in a project or among what is personal and so shows in every project.
type Waiting struct {
	// Runs are oldest first, and leave out OnDisk, which is the run that holds the Changes.
	Runs    []model.RunSummary
	OnDisk  model.RunRef
	Changes []disk.Waiting

	all *Runs
}

// WaitingIn returns what waits in a project, less what PersonalWaiting(first) has. It judges nothing.
// What can be read is, whatever the error.
func WaitingIn(r, first *Runs) (Waiting, error) {
	changes, err := r.disk.Apart(first.disk.Baselines)
	w, listErr := waitingOf(r, changes, false)
	return w, errors.Join(err, listErr)
}

// PersonalWaiting returns the changes under ~ and to plugins, and the runs of the origins that all projects share.
func PersonalWaiting(r *Runs) (Waiting, error) {
	changes, err := r.disk.Personal()
	w, listErr := waitingOf(r, changes, true)
	return w, errors.Join(err, listErr)
}

func waitingOf(r *Runs, changes []disk.Waiting, personal bool) (w Waiting, err error) {
	w.all = r
	if len(changes) > 0 {
		w.OnDisk = r.disk.Waiting()
		if !r.project.StateOf(w.OnDisk).Has(run.DismissalsFile) || r.Summary(w.OnDisk).State.NeedsPerson() {
			w.Changes = changes
		}
	}

	var listed []model.RunSummary
	for _, o := range r.origins {
		dir := o.StateDir()
		if dir == "" || host.Holds(r.project.State, dir) == personal {
			continue
		}
		own, listErr := o.List()
		listed, err = append(listed, own...), errors.Join(err, listErr)
		unfinished := slices.DeleteFunc(run.StatesIn(dir), func(s run.State) bool { return !s.Has(run.PendingFile) })
		for _, ref := range applied(r.project, unfinished) {
			if !slices.ContainsFunc(listed, func(s model.RunSummary) bool { return s.RunRef == ref }) {
				listed = append(listed, model.RunSummary{RunRef: ref})
			}
		}
	}
	for _, s := range listed {
		if s.State == "" {
			s = r.Summary(s.RunRef)
		}
		if s.State.NeedsPerson() {
			w.Runs = append(w.Runs, s)
		} else if s.State == model.RunUnreadable {
			err = errors.Join(err, fmt.Errorf("run %s cannot be read: %s", s.ID, s.Problem))
		}
	}
	slices.SortFunc(w.Runs, byAge)
	return w, err
}

// Powers has the gate judge the Changes, and returns the names of those that gain power.
func (w Waiting) Powers() (map[string]bool, error) {
	if len(w.Changes) == 0 {
		return nil, nil
	}
	sides, err := w.all.open(w.OnDisk).Sides()
	if err != nil {
		return nil, err
	}
	names := make([]string, len(w.Changes))
	for i, c := range w.Changes {
		names[i] = c.Name
	}
	powers := map[string]bool{}
	for i, item := range sides.Judge(names) {
		powers[names[i]] = item.Verdict.Has(model.Power)
	}
	return powers, nil
}
