package apply

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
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
	lock   *flock.Flock
	Status Status
}

// Lock waits for the lock on the root, and reads the destination's status under it.
func (d Destination) Lock() (*Writer, error) {
	if d.Fault != nil {
		return nil, d.Fault
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	w := &Writer{to: d, lock: rootLock(d.Root)}
	if _, err := w.lock.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another refine-tui is writing to %s; try again when it has finished", d.Root)
	} else if err != nil && (!d.MayBeAbsent || !errors.Is(err, os.ErrNotExist)) {
		return nil, fmt.Errorf("cannot lock %s: %w", d.Root, err)
	}
	var err error
	if w.Status, err = d.status(func() bool { return false }); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Close releases the lock.
func (w *Writer) Close() error { return w.lock.Close() }
