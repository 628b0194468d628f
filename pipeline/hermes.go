package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/hermes"
	"github.com/refine-tui/refine-tui/pipeline/internal/roots"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// recordOnly warns that a proposal rests on nothing but Hermes's request for it.
const recordOnly model.Rule = "record-only"

// againMark is in the id of a run whose record has the name of another that we have applied.
const againMark = "-again-"

// hermesQueue is a Hermes home and our state for it, which is the same from every root. The zero value is no queue.
type hermesQueue struct {
	hermes.Home
	state string
	// root is the resolved folder of the skills, and fault says why that is not known.
	root  string
	fault error
	// onlyLook keeps a listing from refreshing the index and the runs' folders, which are caches.
	onlyLook bool
}

// findHermes returns the queue that goes with a --session, which may be "".
func (w *Workspace) findHermes(session, state string) hermesQueue {
	var own string
	if w.env("HERMES_HOME") != "" || w.env("HOME") != "" {
		own, _ = store.Resolve(w.env.Expand(cmp.Or(w.env("HERMES_HOME"), "~/.hermes"))) // Hermes cannot use it either
	}
	home, found := hermes.Home(own), own != ""
	if session != "" {
		named, err := store.Resolve(session)
		home, found = hermes.HomeAt(named)
		found = err == nil && (found || named == own)
	}
	if !found {
		return hermesQueue{}
	}
	q := hermesQueue{Home: home, state: filepath.Join(state, "hermes", roots.FolderFor(string(home)))}
	q.root, q.fault = store.Resolve(home.Skills())
	return q
}

func (q hermesQueue) ref(id string) model.RunRef {
	return model.RunRef{ID: id, Dir: q.state + "/refine/" + id}
}

func (q hermesQueue) owns(ref model.RunRef) bool { return q.Home != "" && ref == q.ref(ref.ID) }

func (q hermesQueue) stateOf(id string) string { return q.state + "/runs/" + id }

// recordName returns the name that a run's record has in the queue.
func recordName(id string) string {
	name, _, _ := strings.Cut(id, againMark)
	return name
}

// hermesRuns lists the records that wait and those that we have applied, less interrupted writes, which Runs finds itself.
func (w *Workspace) hermesRuns() []model.RunSummary {
	q := w.hermes
	if q.Home == "" {
		return nil
	}
	entries, _, err := q.List(q.state, !q.onlyLook)
	if err != nil {
		problem := fmt.Sprintf("cannot list Hermes's queue %s: %v", q.Queue(), store.Cause(err))
		return []model.RunSummary{{RunRef: q.ref("hermes"), State: model.RunUnreadable, Problem: problem}}
	}
	touched := q.touched()
	summaries := make([]model.RunSummary, 0, len(entries))
	queued := make(map[string]bool, len(touched))
	for _, e := range entries {
		id := e.Name
		if touched[id] {
			id = w.runOfRecord(e.Name)
		}
		if touched[id] {
			queued[id] = true
			continue
		}
		s := model.RunSummary{RunRef: q.ref(id), State: model.RunWaiting, CreatedAt: e.CreatedAt(), Proposals: e.Proposals, Undecided: e.Proposals}
		if strings.Trim(id, "0123456789abcdef") != "" && runs.CheckID(id) != nil { // the usual id is spared the slower check
			s.State, s.Problem = model.RunUnreadable, fmt.Sprintf("rename %s, using only letters, digits, _, . and -", q.Path(id))
		}
		summaries = append(summaries, s)
	}

	rest := inParallel(slices.Sorted(maps.Keys(touched)), func(id string) model.RunSummary { return w.summariseTouched(q.ref(id), queued[id]) })
	return append(summaries, slices.DeleteFunc(rest, func(s model.RunSummary) bool { return s.ID == "" || s.State == model.RunInterrupted })...)
}

// touched returns the ids of the runs that have been more than looked at. The others need no folder of theirs read.
func (q hermesQueue) touched() map[string]bool {
	states := foldersIn(q.stateOf(""))
	ids := map[string]bool{}
	for i, has := range inParallel(states, func(state string) bool {
		files, _ := os.ReadDir(state) // summarising reports it
		return len(files) != 1 || files[0].Name() != excerptsFile
	}) {
		if has {
			ids[filepath.Base(states[i])] = true
		}
	}
	return ids
}

// summariseTouched returns the zero summary for a record that Hermes has discarded.
func (w *Workspace) summariseTouched(ref model.RunRef, queued bool) model.RunSummary {
	if _, wasApplied := apply.RunOf(w.stateOf(ref)); !wasApplied && !queued {
		return model.RunSummary{}
	}
	if record, _ := store.Read(filepath.Join(ref.Dir, hermes.RecordFile), store.MaxFile); !w.hermes.onlyLook &&
		(!record.Exists || queued && !w.hermes.Holds(recordName(ref.ID), record.Text)) {
		_, _ = w.currentStatus(ref) // judging the run reports it
	}
	s := w.summarise(ref)
	if s.State == model.RunApplied && queued || s.State == model.RunRolledBack && !queued {
		if err := w.checkQueue(ref); err != nil {
			s.Problem = err.Error()
		}
	}
	return s
}

// runOfRecord returns the id of the run that shows the queue's record of that name. A run that has been applied
// stays with its own record.
func (w *Workspace) runOfRecord(name string) string {
	state := w.hermes.stateOf(name)
	if _, wasApplied := apply.RunOf(state); !wasApplied {
		return name
	}
	kept, err := loadKept(state)
	if record, queued := w.hermes.Read(name); err == nil && queued && record.Text != kept.Files.Record() {
		return fmt.Sprintf("%s%s%.8s", name, againMark, model.HashOf(record.Text))
	}
	return name
}
