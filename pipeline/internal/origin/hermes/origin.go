package hermes

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	hermeshost "github.com/refine-tui/refine-tui/pipeline/internal/host/hermes"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/roots"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// againMark is in the id of a run whose record has the name of another that we have applied.
const againMark = "-again-"

// Origin implements origin.Origin for a Hermes home. Our state for it is the same from every project.
type Origin struct {
	Home
	state string
	// root is the resolved folder of the skills, and fault says why that is not known.
	root  string
	fault error
	// readOnly keeps a listing from refreshing the index and the runs' folders, which are caches.
	readOnly bool
}

// Find returns the queue that goes with the project's --session, or with none the user's own.
func Find(p *project.Project) (o *Origin, found bool) {
	var own string
	if active := hermeshost.Home(p.Env); active != "" {
		own, _ = store.Resolve(active) // Hermes cannot use it either
	}
	home, found := Home(own), own != ""
	if p.Session != "" {
		named, err := store.Resolve(p.Session)
		home, found = HomeAt(named)
		found = err == nil && (found || named == own)
	}
	if !found {
		return nil, false
	}
	o = &Origin{Home: home, state: filepath.Join(p.StateHome(), "hermes", roots.FolderFor(string(home))), readOnly: p.ReadOnly}
	o.root, o.fault = store.Resolve(home.Skills())
	return o, true
}

func (o *Origin) ref(id string) model.RunRef {
	return model.RunRef{ID: id, Dir: o.state + "/refine/" + id}
}

func (o *Origin) stateOf(id string) run.State { return run.State(o.StateDir() + "/" + id) }

// StateDir implements origin.Origin.
func (o *Origin) StateDir() string { return o.state + "/runs" }

// List returns the records that wait, and those that we have applied.
func (o *Origin) List() ([]model.RunSummary, error) {
	entries, _, err := o.entries(o.state, !o.readOnly)
	if err != nil {
		problem := fmt.Sprintf("cannot list Hermes's queue %s: %v", o.Queue(), store.Cause(err))
		return []model.RunSummary{{RunRef: o.ref("hermes"), State: model.RunUnreadable, Problem: problem}}, nil
	}
	touched, queued := o.touched(), map[string]bool{}
	listed := make([]model.RunSummary, 0, len(entries))
	for _, e := range entries {
		id := e.Name
		if touched[id] {
			id = o.runOfRecord(e.Name)
		}
		if touched[id] {
			queued[id] = true
		} else {
			listed = append(listed, o.untouched(id, e))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(touched)) {
		if _, wasApplied := o.stateOf(id).Applied(); queued[id] || wasApplied { // or else Hermes has discarded it
			listed = append(listed, model.RunSummary{RunRef: o.ref(id)})
		}
	}
	return listed, nil
}

func (o *Origin) untouched(id string, e Entry) model.RunSummary {
	s := model.RunSummary{RunRef: o.ref(id), State: model.RunWaiting, CreatedAt: e.CreatedAt(), Proposals: e.Proposals, Undecided: e.Proposals}
	if strings.Trim(id, "0123456789abcdef") != "" && run.CheckID(id) != nil { // the usual id is spared the slower check
		s.State, s.Problem = model.RunUnreadable, fmt.Sprintf("rename %s, using only letters, digits, _, . and -", o.Path(id))
	}
	return s
}

// touched returns the ids of the runs that have been more than looked at. The others need no folder of theirs read.
func (o *Origin) touched() map[string]bool {
	states := run.StatesIn(o.StateDir())
	onlySeen := parallel.Map(states, func(state run.State) bool {
		return slices.Equal(store.Entries(string(state)), []string{state.Path(run.ExcerptsFile)})
	})
	ids := map[string]bool{}
	for i, state := range states {
		if !onlySeen[i] {
			ids[filepath.Base(string(state))] = true
		}
	}
	return ids
}

// Find implements origin.Origin.
func (o *Origin) Find(id string) ([]model.RunRef, error) {
	if _, queued := o.Read(recordName(id)); queued && o.runOfRecord(recordName(id)) == id {
		return []model.RunRef{o.ref(id)}, nil
	}
	return nil, nil
}

// recordName returns the name that a run's record has in the queue.
func recordName(id string) string {
	name, _, _ := strings.Cut(id, againMark)
	return name
}

// runOfRecord returns the id of the run that shows the queue's record of that name. A run that has been applied
// stays with its own record.
func (o *Origin) runOfRecord(name string) string {
	if _, wasApplied := o.stateOf(name).Applied(); !wasApplied {
		return name
	}
	kept, err := loadKept(o.stateOf(name))
	if record, queued := o.Read(name); err == nil && queued && record.Text != kept.Files.Record() {
		return fmt.Sprintf("%s%s%.8s", name, againMark, model.HashOf(record.Text))
	}
	return name
}

// Opener implements origin.Origin.
func (o *Origin) Opener() origin.Opener {
	skills, base := SkillsAt(o.root), origin.Base{Root: o.root, Surface: []string{"[!.]*"}, MayBeAbsent: true}
	return func(ref model.RunRef) (origin.Run, bool) {
		if ref != o.ref(ref.ID) {
			return nil, false
		}
		folder := origin.Folder{Ref: ref, Own: o.stateOf(ref.ID), Onto: base}
		return &recordRun{Folder: folder, queue: o, name: recordName(ref.ID), skills: skills}, true
	}
}

// WatchPaths implements origin.Origin.
func (o *Origin) WatchPaths() (paths []string, arriving bool) {
	_, arriving, _ = o.entries(o.state, true) // List meets the same error, and reports it
	return []string{o.Queue()}, arriving
}

// Tidy does what a kill has left undone in the queue.
func (o *Origin) Tidy(ledger origin.Ledger) (err error) {
	open := o.Opener()
	for id := range o.touched() {
		r, _ := open(o.ref(id))
		if r.State().Has(run.HermesFile) && errors.Is(r.Unsettled(ledger.Summary(o.ref(id)).State), errQueueBehind) {
			err = errors.Join(err, ledger.Settle(o.ref(id)))
		}
	}
	return err
}
