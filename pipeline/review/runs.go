// Package review judges runs, takes a person's decisions on them, writes what was accepted and undoes it.
// It is the only package that imports apply.
package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/notify"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/disk"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Runs lists and finds the runs of every origin, without judging them.
type Runs struct {
	project *project.Project
	// origins are asked in order, and the last opens any run.
	origins []origin.Origin
	disk    *disk.Origin
	notices *notify.Sender
	damage  watch.Memo[error]
	finder  standing.Finder
	// decided has as its keys the times, in nanoseconds, of the decisions that this process has made.
	decided sync.Map

	pinning sync.Mutex
	pinned  Pinned
}

// NewRuns returns the changes on disk, and the runs of some other origins.
func NewRuns(p *project.Project, notices *notify.Sender, onDisk *disk.Origin, others ...origin.Origin) *Runs {
	return &Runs{project: p, origins: append([]origin.Origin{onDisk}, others...), disk: onDisk, notices: notices}
}

// List returns the runs, oldest first. It includes an interrupted run whose folder is elsewhere or gone, since that
// concerns the root.
func (r *Runs) List() ([]model.RunSummary, error) {
	listed, err := r.listed()
	if err != nil {
		return nil, err
	}
	for _, ref := range r.unfinished() {
		if !slices.ContainsFunc(listed, func(s model.RunSummary) bool { return s.RunRef == ref }) {
			listed = append(listed, model.RunSummary{RunRef: ref})
		}
	}
	open := r.opener()
	listed = parallel.Map(listed, func(s model.RunSummary) model.RunSummary {
		o := open(s.RunRef)
		if s.State == "" {
			s = o.summary()
		}
		r.noteDamage(&s, o.State())
		return s
	})
	listed = slices.DeleteFunc(listed, func(s model.RunSummary) bool { return s.Kind == model.OnDisk && s.State == model.RunEmpty })
	slices.SortFunc(listed, byAge)
	return listed, nil
}

func (r *Runs) listed() (all []model.RunSummary, err error) {
	for _, o := range r.origins {
		own, err := o.List()
		if err != nil {
			return nil, err
		}
		all = append(all, own...)
	}
	return all, nil
}

func byAge(a, b model.RunSummary) int {
	return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), strings.Compare(a.ID, b.ID))
}

// FirstWaiting returns the run to look at first: an interrupted one, since the tree is half written until it is rolled
// back, or else the oldest that needs a person. It is the zero RunRef if there is none. Of the others it reads only the age.
// Changes on disk come last, as it takes longest to find them. It is for the console, and may take first baselines.
func (r *Runs) FirstWaiting() (model.RunRef, error) {
	if interrupted := r.Interrupted(); len(interrupted) > 0 {
		return interrupted[0].RunRef, nil
	}
	listed, err := r.listed()
	listed = slices.DeleteFunc(listed, func(s model.RunSummary) bool { return s.Kind == model.OnDisk })
	listed = parallel.Map(listed, func(s model.RunSummary) model.RunSummary {
		if s.State == "" {
			s.CreatedAt = run.CreatedAt(s.RunRef)
		}
		return s
	})
	slices.SortFunc(listed, byAge)
	for _, s := range listed {
		if s.State == "" {
			s = r.Summary(s.RunRef)
		}
		if s.State.NeedsPerson() {
			return s.RunRef, nil
		}
	}
	r.disk.Hold() // until the run is judged
	_, pinErr := r.Pin()
	if s := r.Summary(r.disk.Waiting()); s.State.NeedsPerson() {
		return s.RunRef, nil
	}
	r.disk.Release()
	return model.RunRef{}, cmp.Or(err, pinErr)
}

// Interrupted lists the runs whose write was cut short, without reading the others.
func (r *Runs) Interrupted() []model.RunSummary {
	return slices.DeleteFunc(parallel.Map(r.unfinished(), r.Summary), func(s model.RunSummary) bool { return s.State != model.RunInterrupted })
}

func (r *Runs) unfinished() []model.RunRef {
	return applied(r.project, slices.DeleteFunc(r.states(), func(s run.State) bool { return !s.Has(run.PendingFile) }))
}

// applied returns the runs that these state folders hold a write of.
func applied(p *project.Project, states []run.State) (refs []model.RunRef) {
	for _, state := range states {
		if ref, found := state.Applied(); found {
			ref.Dir = p.Place.Current(ref.Dir)
			refs = append(refs, ref)
		}
	}
	return refs
}

// Summary says how far a run has come. It is quick, because it judges nothing.
func (r *Runs) Summary(ref model.RunRef) model.RunSummary { return r.open(ref).summary() }

// Find returns the run of that id: of an origin, or else among those that we have applied to this root.
func (r *Runs) Find(id string) (model.RunRef, error) {
	if err := run.CheckID(id); err != nil {
		return model.RunRef{}, err
	}
	var refs []model.RunRef
	for _, o := range r.origins {
		own, err := o.Find(id)
		if err != nil {
			return model.RunRef{}, err
		}
		refs = append(refs, own...)
	}
	if len(refs) == 0 {
		refs = slices.DeleteFunc(applied(r.project, r.states()), func(ref model.RunRef) bool { return ref.ID != id })
	}
	switch len(refs) {
	case 0:
		dirs := strings.Join(r.project.RunDirs(), " or ")
		return model.RunRef{}, cmp.Or(checkWorktrees(r.project, id),
			fmt.Errorf("there is no run %s in %s; check --session, or see refine-tui status", id, dirs))
	case 1:
		return refs[0], nil
	}
	return model.RunRef{}, fmt.Errorf("both %s and %s are run %s; pass --session the one you mean", refs[0].Dir, refs[1].Dir, id)
}

// checkWorktrees refuses a run that was applied in another work tree, and names that.
func checkWorktrees(p *project.Project, id string) error {
	for _, other := range p.Worktrees() {
		if slices.ContainsFunc(applied(other, run.StatesIn(other.RunStates())), func(ref model.RunRef) bool { return ref.ID == id }) {
			return model.Refuse("run %s was applied in the work tree %s, not in this one; pass that as --root", id, other.Root)
		}
	}
	return nil
}

// StateDirs returns the folders that hold the state of runs.
func (r *Runs) StateDirs() (dirs []string) {
	for _, o := range r.origins {
		if dir := o.StateDir(); dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// states returns the state of every run that we know anything of.
func (r *Runs) states() (states []run.State) {
	for _, dir := range r.StateDirs() {
		states = append(states, run.StatesIn(dir)...)
	}
	return states
}

// StatePaths returns the folders that change when something is recorded of a run.
func (r *Runs) StatePaths() []string {
	paths := r.StateDirs()
	for _, state := range r.states() {
		paths = append(paths, string(state))
	}
	return paths
}

// StateOf returns a run's state.
func (r *Runs) StateOf(ref model.RunRef) run.State { return r.open(ref).State() }

// BaseOf returns what a run's proposals are compared with, and a test of whether a path from there is on its surface.
func (r *Runs) BaseOf(ref model.RunRef) (base origin.Base, onSurface func(name string) bool) {
	o := r.open(ref)
	return o.base, o.tree(nil).OnSurface
}
