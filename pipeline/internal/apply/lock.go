package apply

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const lockPatience = 10 * time.Second

// rootLock locks the root folder itself, so it holds between users and state folders, and leaves no file behind.
func rootLock(root string) *flock.Flock { return flock.New(root, flock.SetFlag(os.O_RDONLY)) }

func isLocked(root string) bool {
	lock := rootLock(root)
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Writer is a Destination whose root is locked. Only a Writer can plan and make a write.
type Writer struct {
	to     Destination
	locks  map[string]*flock.Flock
	Status Status
}

// Lock waits for the lock on the root, and reads the destination's status under it.
func (d Destination) Lock() (*Writer, error) {
	if d.Fault != nil {
		return nil, d.Fault
	}
	w := &Writer{to: d, locks: map[string]*flock.Flock{}}
	err := w.lock(d.Root)
	if err == nil || d.MayBeAbsent && errors.Is(err, os.ErrNotExist) {
		w.Status, err = d.status(func() bool { return false })
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Beside returns a Writer for another run of the same root. It works under w's locks, so only w is closed.
func (w *Writer) Beside(d Destination) (*Writer, error) {
	if d.Root != w.to.Root {
		return nil, fmt.Errorf("%s is not locked", d.Root)
	}
	status, err := d.status(func() bool { return false })
	return &Writer{to: d, locks: w.locks, Status: status}, err
}

func (w *Writer) lock(dir string) error {
	if w.locks[dir] != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	w.locks[dir] = rootLock(dir)
	if _, err := w.locks[dir].TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another refine-tui is writing to %s; try again when it has finished", dir)
	} else if err != nil {
		return fmt.Errorf("cannot lock %s: %w", dir, err)
	}
	return nil
}

// lockHomes keeps the consoles of other projects from writing personal files meanwhile.
func (w *Writer) lockHomes(steps []Step) error {
	dirs := map[string]bool{}
	for _, step := range steps {
		dirs[step.place.dir] = true
		if isPersonal(step.Path) {
			_ = store.MakeDir(step.place.dir) // a host's folder can be two deep, as ~/.pi/agent is; if this fails, so does the lock
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) { // in one order, so that no two wait for each other
		if err := w.lock(dir); err != nil {
			return err
		}
	}
	return nil
}

// Close releases the locks.
func (w *Writer) Close() (err error) {
	for _, lock := range w.locks {
		err = errors.Join(err, lock.Close())
	}
	return err
}
