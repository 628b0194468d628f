package apply_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// newFixture returns a destination in dir whose root holds what the changes start from.
func newFixture(t storetest.T, dir string, changes ...model.Change) apply.Destination {
	t.Helper()
	dir, err := filepath.EvalSymlinks(dir)
	storetest.Must(t, err)
	destination := apply.Destination{
		Root: filepath.Join(dir, "root"), Run: model.RunRef{ID: "r1", Dir: filepath.Join(dir, "r1")},
		State: run.State(filepath.Join(dir, "state")), IsProject: true, OpenDisk: (&disks{}).open,
		Homes: func() store.Homes {
			return store.Homes{"~/.claude": filepath.Join(dir, "moved"), "~/.agents": filepath.Join(dir, ".agents")}
		},
		OwnPlaces: func() []string { return []string{filepath.Join(dir, "root/ours")} },
	}
	for _, folder := range []string{destination.Root, destination.Run.Dir, filepath.Join(string(destination.State), "blobs")} {
		storetest.Must(t, os.MkdirAll(folder, 0o755))
	}
	for _, c := range changes {
		if c.Before.Exists {
			storetest.Write(t, filepath.Join(destination.Root, c.Path), c.Before.Text)
		}
	}
	return destination
}

func edit(path, before, after string) model.Change {
	return model.Change{Path: path, Before: model.Present(before), After: model.Present(after)}
}

// write is a move, as a way to plan it.
type write func(*apply.Writer) (*apply.Plan, error)

func applying(changes ...model.Change) write {
	accepted := make([]apply.Proposal, len(changes))
	for i, c := range changes {
		accepted[i] = apply.Proposal{Source: apply.Source{Index: i}, Change: c}
	}
	return func(w *apply.Writer) (*apply.Plan, error) { return w.PlanApply(accepted) }
}

func rollingBack(proposal int) write {
	return func(w *apply.Writer) (*apply.Plan, error) {
		p, err := w.PlanRollback(proposal, nil)
		if err == nil && p.Doubt != "" { // the rollback command must be able to do all of these
			err = &model.RefusedError{Reason: p.Doubt}
		}
		return p, err
	}
}

func restoring() write { return (*apply.Writer).PlanRestore }

func (plan write) on(destination apply.Destination) error {
	w, err := destination.Lock()
	if err != nil {
		return err
	}
	defer w.Close()
	p, err := plan(w)
	if err != nil {
		return err
	}
	return w.Execute(p, "tester")
}

func stateOf(t *testing.T, destination apply.Destination) model.RunState {
	t.Helper()
	status, err := destination.Status()
	storetest.Must(t, err)
	return status.State
}

// step is one change to a disk. Names are absolute, and to is set for a rename.
type step struct{ op, name, to string }

// swaps reports whether the step puts a file in its place or takes it away.
func (s step) swaps() bool { return s.op == "rename" && !strings.HasSuffix(s.name, ".new") }

// disks opens real disks that list their steps, and ask fault before each. They skip the wait for a sync.
type disks struct {
	steps []step
	fault func(n int, s step) error
	// plain makes them like a file system that can only rename over a file.
	plain bool
}

func (d *disks) open(dir string) (store.Disk, error) {
	disk, err := store.OpenDisk(dir)
	return faultyDisk{disk, d, dir}, err
}

type faultyDisk struct {
	store.Disk
	*disks
	dir string
}

func (d faultyDisk) take(op, name, to string, do func() error) error {
	s := step{op: op, name: filepath.Join(d.dir, name)}
	if to != "" {
		s.to = filepath.Join(d.dir, to)
	}
	if d.steps = append(d.steps, s); d.fault != nil {
		if err := d.fault(len(d.steps)-1, s); err != nil {
			return err
		}
	}
	return do()
}

// Create is two steps, so that a fault can leave a file half written.
func (d faultyDisk) Create(name, text string, attrs store.Attrs) error {
	if err := d.take("create", name, "", func() error { return d.Disk.Create(name, text[:len(text)/2], attrs) }); err != nil {
		return err
	}
	return d.take("write", name, "", func() error { return os.WriteFile(filepath.Join(d.dir, name), []byte(text), 0) })
}

func (d faultyDisk) Sync(name string) error {
	return d.take("sync", name, "", func() error {
		_, err := os.Stat(filepath.Join(d.dir, name))
		return err
	})
}

func (d faultyDisk) Rename(from, to string) error {
	return d.take("rename", from, to, func() error { return d.Disk.Rename(from, to) })
}

func (d faultyDisk) RenameNew(from, to string) error {
	if d.plain {
		return errors.ErrUnsupported
	}
	return d.take("rename", from, to, func() error { return d.Disk.RenameNew(from, to) })
}

func (d faultyDisk) Exchange(a, b string) error {
	if d.plain {
		return errors.ErrUnsupported
	}
	return d.take("rename", a, b, func() error { return d.Disk.Exchange(a, b) })
}

func (d faultyDisk) Remove(name string) error {
	return d.take("remove", name, "", func() error { return d.Disk.Remove(name) })
}

func (d faultyDisk) Mkdir(name string, mode os.FileMode) error {
	return d.take("mkdir", name, "", func() error { return d.Disk.Mkdir(name, mode) })
}
