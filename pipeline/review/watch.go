package review

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
)

// Watcher says when the runs, or the files of the run in focus, may have changed.
type Watcher struct {
	runs    *Runs
	watcher *watch.Watcher
	// decisions is apart, so that the console's own decisions do not have the run judged again.
	decisions *watch.Watcher

	mu      sync.Mutex
	focused []string
	overdue *time.Timer
	// state is that of the run in focus, and decidedAt says when each of its files was decided, as of its judging.
	state     run.State
	decidedAt map[string]time.Time
}

// Watch watches the runs and some further paths until ctx ends. It calls looking each time that it looks.
func (r *Runs) Watch(ctx context.Context, further []string, looking func()) *Watcher {
	w := &Watcher{runs: r}
	w.mu.Lock() // until both watchers are set
	defer w.mu.Unlock()
	w.watcher = watch.Start(ctx, func() []string {
		looking()
		return append(w.paths(), further...)
	})
	w.decisions = watch.Start(ctx, func() []string {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.state == "" {
			return nil
		}
		return []string{w.state.Path(run.DecisionsFile)}
	})
	go func() {
		for range w.decisions.Changes() {
			if w.othersHaveDecided() {
				w.watcher.Refresh()
			}
		}
	}()
	return w
}

func (w *Watcher) paths() (paths []string) {
	anyArriving := false
	for _, o := range w.runs.origins {
		own, arriving := o.WatchPaths()
		paths = append(paths, own...)
		anyArriving = anyArriving || arriving
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if anyArriving {
		w.lookWhenOverdue()
	}
	return append(paths, w.focused...)
}

// othersHaveDecided reports whether the run in focus has lost a decision, or has a new one that this process did not make.
func (w *Watcher) othersHaveDecided() bool {
	w.mu.Lock()
	state, decidedAt := w.state, w.decidedAt
	w.mu.Unlock()
	if state == "" {
		return false
	}
	marks, _ := state.Marks() // judging the run reports it
	for file, then := range decidedAt {
		now := marks[file].At
		if _, ours := w.runs.decided.Load(now.UnixNano()); !ours && !now.Equal(then) {
			return true
		}
	}
	return false
}

// Changes gets a value whenever it is time to look again, and is closed when the watch ends.
func (w *Watcher) Changes() <-chan struct{} { return w.watcher.Changes() }

// Focus makes the watcher follow a run's own files and its targets, in place of the last run's.
func (w *Watcher) Focus(judged model.Run) {
	o := w.runs.open(judged.RunRef)
	paths := []string{filepath.Join(judged.Dir, run.ManifestFile), filepath.Join(judged.Dir, run.ResultsFile)}
	for _, name := range []run.File{run.PendingFile, run.VerificationsFile, run.RevisionsFile, run.DismissalsFile} {
		paths = append(paths, o.State().Path(name))
	}
	decidedAt := make(map[string]time.Time, len(judged.Items))
	for _, item := range judged.Items {
		decidedAt[item.File] = item.Mark.At
		paths = append(paths, run.ProposalPath(judged.RunRef, item.File))
		if item.Change.Path != "" {
			paths = append(paths, o.pathOf(item.Change.Path))
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if slices.ContainsFunc(judged.Items, func(item model.Item) bool { return item.Arriving }) {
		w.lookWhenOverdue()
	}
	w.state, w.decidedAt = o.State(), decidedAt
	if !slices.Equal(paths, w.focused) {
		w.focused = paths
		w.decisions.Refresh()
		w.watcher.Refresh()
	}
}

// lookWhenOverdue is for a file whose writer died: it sends no further event, and yet stops counting as on its way.
func (w *Watcher) lookWhenOverdue() {
	if w.overdue != nil {
		w.overdue.Stop()
	}
	w.overdue = time.AfterFunc(run.WritingTime, w.watcher.Refresh)
}
