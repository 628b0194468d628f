// Package watch says when to look at some files and folders again.
package watch

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settle lets a burst of writes arrive as one change.
	settle = 40 * time.Millisecond
	// Network mounts send no events, and the kernel can run out of watches, so we poll too.
	slowPoll = 2 * time.Second
	fastPoll = 300 * time.Millisecond
	// above is how many existing folders above a path are watched, to notice it being made or replaced.
	above = 3
	// maxPasses bounds how often in a row we look for folders that were made while their parents came under watch.
	maxPasses = 4
)

// Watcher reports changes to a set of paths, none of which needs to exist.
type Watcher struct {
	changes chan struct{}
	refresh chan struct{}
	list    func() []string

	notify   *fsnotify.Watcher
	slowPoll time.Duration
	// paths holds what is watched for, and parents the folders above those.
	paths, parents map[string]bool
	// watched holds each watched folder as it was found, since a watch dies with its folder.
	watched map[string]os.FileInfo
	stamp   Stamp
	// pollOnly is set if some change would send no event.
	pollOnly bool
	// cost is how long the last look took. With thousands of paths, polls get rarer so that an idle console stays idle.
	cost time.Duration
}

// Start watches the paths that list returns until ctx ends. It calls list again after each change.
// For a folder, a change is one to any file directly in it.
func Start(ctx context.Context, list func() []string) *Watcher {
	notify, _ := fsnotify.NewWatcher() // without one we poll
	return start(ctx, list, notify, slowPoll)
}

func start(ctx context.Context, list func() []string, notify *fsnotify.Watcher, slowPoll time.Duration) *Watcher {
	w := &Watcher{
		changes: make(chan struct{}, 1), refresh: make(chan struct{}, 1),
		list: list, notify: notify, slowPoll: slowPoll, watched: map[string]os.FileInfo{},
	}
	go w.run(ctx)
	return w
}

// Changes gets a value when something may have changed, and whenever new paths have come under watch.
func (w *Watcher) Changes() <-chan struct{} { return w.changes }

// Refresh tells the watcher that list has a new answer.
func (w *Watcher) Refresh() { signal(w.refresh) }

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (w *Watcher) run(ctx context.Context) {
	defer close(w.changes)
	var events <-chan fsnotify.Event
	var overflows <-chan error
	if w.notify != nil {
		defer w.notify.Close()
		events, overflows = w.notify.Events, w.notify.Errors
	}

	// Setting thousands of watches can wait until the console has drawn its first page.
	due := time.After(3 * settle)
	poll := time.NewTimer(w.slowPoll)
	defer poll.Stop()
	for {
		changed := false
		select {
		case <-ctx.Done():
			return
		case e := <-events:
			changed = w.paths[e.Name] || w.parents[e.Name] || w.paths[filepath.Dir(e.Name)]
		case <-overflows: //nolint:errcheck // whatever went wrong, events may be lost, so we look again
			changed = true
		case <-w.refresh:
			changed = true
		case <-poll.C:
			changed = w.look() != w.stamp
			poll.Reset(w.pollEvery())
		case <-due:
			// Watch first and report second: what changed before the watch began is then read anyway.
			due = nil
			for range maxPasses {
				if !w.rewatch() {
					break
				}
			}
			poll.Reset(w.pollEvery())
			signal(w.changes)
		}
		if changed && due == nil {
			due = time.After(settle)
		}
	}
}

func (w *Watcher) pollEvery() time.Duration {
	if w.pollOnly {
		return fastPoll
	}
	const restRatio = 1000
	return max(w.slowPoll, min(restRatio*w.cost, time.Minute))
}

// rewatch watches the folders that list leads to now, and reports whether any of them is new.
func (w *Watcher) rewatch() (grew bool) {
	w.paths, w.parents = map[string]bool{}, map[string]bool{}
	dirs := map[string]os.FileInfo{}
	isDir := func(path string) bool {
		if dirs[path] == nil {
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				dirs[path] = info
			}
		}
		return dirs[path] != nil
	}
	for _, path := range w.list() {
		w.paths[path] = true
		isDir(path)
		for found := 0; found < above && path != filepath.Dir(path); {
			path = filepath.Dir(path)
			w.parents[path] = true
			if isDir(path) {
				found++
			}
		}
	}

	w.pollOnly = w.notify == nil
	if !w.pollOnly {
		for dir, was := range w.watched {
			if now := dirs[dir]; now == nil || !os.SameFile(was, now) {
				_ = w.notify.Remove(dir) // the kernel may have dropped it already
			}
		}
		for dir, now := range dirs {
			grew = grew || !os.SameFile(w.watched[dir], now)
			// A folder above that we may not read is usual, and no reason to poll faster.
			if err := w.notify.Add(dir); err != nil && (w.paths[dir] || !errors.Is(err, fs.ErrPermission)) {
				w.pollOnly = true
			}
		}
	}
	w.watched, w.stamp = dirs, w.look()
	return grew
}

// look stamps every path.
func (w *Watcher) look() Stamp {
	defer func(began time.Time) { w.cost = time.Since(began) }(time.Now())
	return StampOf(slices.Sorted(maps.Keys(w.paths))...)
}
