package review

import (
	"path/filepath"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// opened is one run, with what its origin says of it.
type opened struct {
	origin.Run
	ref  model.RunRef
	base origin.Base
	to   apply.Destination
	runs *Runs
}

func (r *Runs) open(ref model.RunRef) opened { return r.opener()(ref) }

// opener is for one pass over many runs.
func (r *Runs) opener() func(model.RunRef) opened {
	openers := make([]origin.Opener, len(r.origins))
	for i, o := range r.origins {
		openers[i] = o.Opener()
	}
	return func(ref model.RunRef) opened {
		ref.Dir = r.project.Place.Current(ref.Dir)
		var own origin.Run
		for i, found := 0, false; !found; i++ {
			own, found = openers[i](ref)
		}
		base, err := own.Base()
		return opened{own, ref, base, apply.Destination{
			Root: base.Root, FormerRoots: r.project.Place.FormerPaths(base.Root), Run: ref, State: own.State(),
			Surface: base.Surface, IsProject: base.IsProject, IsCopy: base.Name != "", MayBeAbsent: base.MayBeAbsent,
			Homes: sync.OnceValue(func() store.Homes { return hosts.Homes(r.project.Env) }), OwnPlaces: r.project.OwnPlaces,
			Fault: err, OpenDisk: store.OpenDisk,
		}, r}
	}
}

// tree returns the base as the gate sees it, together with the user's personal agents and skills.
func (o opened) tree(earlier map[string]model.Content) *gate.Tree {
	newTree := gate.NewSkillsTree
	if o.base.IsProject {
		newTree = gate.NewTree
	}
	tree := newTree(o.base.Root, o.base.Surface, earlier)
	tree.Getenv, tree.Finder = o.runs.project.Env, &o.runs.finder
	return tree
}

// pathOf returns where a target lies.
func (o opened) pathOf(name string) string {
	if definition.IsPersonal(name) {
		if home, rest, found := o.to.Homes().Split(name); found {
			return filepath.Join(home, rest)
		}
	}
	return filepath.Join(o.base.Root, name)
}

func written(status apply.Status) origin.Written {
	if status.Record == nil {
		return origin.Written{State: status.State}
	}
	return origin.Written{State: status.State, At: status.Record.AppliedAt}
}

// current brings the run's folder up to date, and returns its status.
func (o opened) current() (apply.Status, error) {
	status, err := o.to.Status()
	if err != nil {
		return status, err
	}
	update, err := o.Update(written(status))
	if update == nil {
		return status, err
	}
	if store.IsAbsent(string(o.State())) { // so no apply can be under way
		return status, update()
	}
	writer, err := o.to.Lock()
	if err != nil {
		return status, err
	}
	defer writer.Close()
	return writer.Status, o.update(writer)
}

// update is current for whoever holds the lock.
func (o opened) update(writer *apply.Writer) error {
	update, err := o.Update(written(writer.Status))
	if update == nil {
		return err
	}
	return update()
}

// lockToWrite takes the lock, and makes a root that is yet to be made, so that there is something to lock.
func (o opened) lockToWrite() (*apply.Writer, error) {
	if o.base.MayBeAbsent && o.to.Fault == nil {
		_ = store.MakeDir(o.base.Root) // if it cannot be made, the write says so
	}
	return o.to.Lock()
}

// betweenWrites calls do with the run as it is on disk, and keeps any apply from starting meanwhile.
func (o opened) betweenWrites(do func(model.RunSummary) error) error {
	writer, err := o.lockToWrite()
	if err != nil {
		return err
	}
	defer writer.Close()
	if err := o.update(writer); err != nil {
		return err
	}
	return do(o.summaryAt(writer.Status, nil))
}
