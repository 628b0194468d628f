package pipeline

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/cardstore"
	"github.com/refine-tui/refine-tui/pipeline/internal/loader"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/verify"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
)

// Watcher says when the runs, the cards, or the files of the run in focus, may have changed.
type Watcher struct {
	ws      *Workspace
	watcher *watch.Watcher
	// decisions is apart, so that the console's own decisions do not have the run judged again.
	decisions *watch.Watcher

	mu      sync.Mutex
	focused []string
	overdue *time.Timer
	// state is that of the run in focus, and decidedAt says when each of its files was decided, as of its judging.
	state     string
	decidedAt map[string]time.Time
}

// Tidy finishes what a kill has left undone in Hermes's queue, and prunes the copies of the catalog.
// The console calls it as it starts, since a command that only reads does not.
func (w *Workspace) Tidy() error {
	err := w.finishQueues()
	if w.HasCatalog() {
		_ = w.pruneCopies() // the next draft or request tries again
	}
	return err
}

// Watch watches the workspace until ctx ends. It announces the runs that turn up meanwhile.
func (w *Workspace) Watch(ctx context.Context) *Watcher {
	watcher := &Watcher{ws: w}
	watcher.mu.Lock() // until watcher.watcher is set
	defer watcher.mu.Unlock()
	watcher.watcher = watch.Start(ctx, func() []string {
		paths := append(w.RunDirs(), w.cardStore().Path(), filepath.Join(w.root, cardstore.ShmobsterState))
		refs, _ := w.refs() // whoever looks again meets the same error, and reports it
		for _, ref := range refs {
			paths = append(paths, filepath.Join(ref.Dir, runs.ProposalsDir), w.site(ref).ManifestPath())
		}
		arriving := false
		if q := w.hermes; q.Home != "" {
			_, arriving, _ = q.List(q.state, true) // whoever looks again reports it
			paths = append(paths, q.Queue())
		}
		go w.Announce() //nolint:errcheck // status tries again, and reports a failure
		watcher.mu.Lock()
		defer watcher.mu.Unlock()
		if arriving {
			watcher.lookWhenOverdue()
		}
		return append(paths, watcher.focused...)
	})
	watcher.decisions = watch.Start(ctx, func() []string {
		watcher.mu.Lock()
		defer watcher.mu.Unlock()
		if watcher.state == "" {
			return nil
		}
		return []string{runs.DecisionsPath(watcher.state)}
	})
	go func() {
		for range watcher.decisions.Changes() {
			if watcher.othersHaveDecided() {
				watcher.watcher.Refresh()
			}
		}
	}()
	return watcher
}

// othersHaveDecided reports whether the run in focus has lost a decision, or has a new one that this process did not make.
func (w *Watcher) othersHaveDecided() bool {
	w.mu.Lock()
	state, decidedAt := w.state, w.decidedAt
	w.mu.Unlock()
	if state == "" {
		return false
	}
	marks, _ := runs.Marks(state) // judging the run reports it
	for file, then := range decidedAt {
		now := marks[file].At
		if _, ours := w.ws.memo.decided.Load(now.UnixNano()); !ours && !now.Equal(then) {
			return true
		}
	}
	return false
}

// Changes gets a value whenever it is time to look again, and is closed when the watch ends.
func (w *Watcher) Changes() <-chan struct{} { return w.watcher.Changes() }

// Focus makes the watcher follow a run's own files and its targets, in place of the last run's.
func (w *Watcher) Focus(run model.Run) {
	site := w.ws.site(run.RunRef)
	paths := []string{
		filepath.Join(run.Dir, runs.ManifestFile), filepath.Join(run.Dir, runs.ResultsFile), site.PendingPath(), verify.Path(site.State),
		runs.RevisionsPath(site.State), runs.DismissalsPath(site.State),
	}
	decidedAt := make(map[string]time.Time, len(run.Items))
	for _, item := range run.Items {
		decidedAt[item.File] = item.Mark.At
		paths = append(paths, runs.ProposalPath(run.RunRef, item.File))
		if item.Change.Path != "" {
			paths = append(paths, filepath.Join(site.Root, item.Change.Path))
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if slices.ContainsFunc(run.Items, func(item model.Item) bool { return item.Arriving }) {
		w.lookWhenOverdue()
	}
	w.state, w.decidedAt = site.State, decidedAt
	if !slices.Equal(paths, w.focused) {
		w.decisions.Refresh()
		w.focused = paths
		w.watcher.Refresh()
	}
}

// lookWhenOverdue is for a file whose writer died: it sends no further event, and yet stops counting as on its way.
func (w *Watcher) lookWhenOverdue() {
	if w.overdue != nil {
		w.overdue.Stop()
	}
	w.overdue = time.AfterFunc(runs.WritingTime, w.watcher.Refresh)
}

// WatchRecords signals when the skills, or what is recorded of any run, may have changed, until ctx ends.
// It is apart from Watch because every decision is such a change, and Review need not look again for that.
func (w *Workspace) WatchRecords(ctx context.Context) <-chan struct{} {
	return watch.Start(ctx, func() []string { return slices.Concat(w.skillPaths(), w.recordPaths()) }).Changes()
}

func (w *Workspace) skillPaths() []string {
	var dirs []string
	channels, _ := w.channels() // Skills reports it
	for _, c := range channels {
		dirs = slices.Concat(dirs, c.SharedSkills, c.Skills)
	}
	return loader.Paths(w.root, w.settings.Surface, dirs)
}

func (w *Workspace) recordPaths() []string {
	paths := []string{filepath.Join(w.state, "runs"), w.recheckState().ChecksPath()}
	if w.hermes.Home != "" {
		paths = append(paths, filepath.Clean(w.hermes.stateOf("")))
	}
	return append(paths, w.stateDirs()...)
}

// Stamp changes when some files do.
type Stamp = watch.Stamp

// SkillsStamp changes with the files in the skills' folders, the runs' records and the checks.
func (w *Workspace) SkillsStamp() Stamp {
	return watch.StampOf(slices.Concat(w.skillPaths(), w.recordPaths())...)
}

// LogsStamp changes with the root's logs.
func (w *Workspace) LogsStamp() Stamp { return watch.StampOf(w.logsSince(time.Time{})...) }
