package disk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Run implements origin.Run. It reads the disk once, when it is first asked.
type Run struct {
	origin.Folder
	origin  *Origin
	content func() (content, error)
}

// content is a run's changes, in the order of their names.
type content struct {
	changes []Change
	sides   func() gate.Comparison
	// look is nil for a run that has been confirmed.
	look *look
}

// confirmedRun is a run as it was confirmed.
type confirmedRun struct {
	Version int               `json:"version"`
	Changes []confirmedChange `json:"changes"`
}

type confirmedChange struct {
	Name      string     `json:"name"`
	Before    storedFile `json:"before"`
	After     storedFile `json:"after"`
	ChangedAt time.Time  `json:"changedAt,omitzero"`
	Author    author     `json:"author,omitzero"`
}

// storedFile has its text in bytes, which JSON keeps whatever their encoding.
type storedFile struct {
	Exists  bool          `json:"exists,omitempty"`
	Text    []byte        `json:"text,omitempty"`
	Kind    snapshot.Kind `json:"kind,omitempty"`
	Problem string        `json:"problem,omitempty"`
	ID      model.Hash    `json:"id,omitempty"`
}

func stored(f snapshot.File) storedFile {
	return storedFile{f.Exists, []byte(f.Text), f.Kind, f.Problem, f.ID}
}

func (s storedFile) file() snapshot.File {
	return snapshot.File{Content: model.Content{Exists: s.Exists, Text: string(s.Text)}, Kind: s.Kind, Problem: s.Problem, ID: s.ID}
}

func (r *Run) read() (content, error) {
	if !r.origin.isConfirmed(r.Ref) {
		k, err := r.origin.look()
		if err == nil && len(k.changes) > run.MaxProposals {
			return content{}, fmt.Errorf("%d agent files have changed on disk, over the limit of 10,000 for a run", len(k.changes))
		}
		return content{k.changes, k.sides, k}, err
	}
	var kept confirmedRun
	found, err := r.Own.Load(run.ChangesFile, &kept)
	if err == nil && !found {
		err = fmt.Errorf("our copy of the run, %s, is missing", r.Own.Path(run.ChangesFile))
	}
	ls, loadErr := r.origin.load()
	before, after := reviewed{ls, snapshot.Map{}}, reviewed{ls, snapshot.Map{}}
	c := content{sides: func() gate.Comparison { return gate.Comparison{Before: before.snapshot(), After: after.snapshot()} }}
	for _, k := range kept.Changes {
		change := Change{Name: k.Name, Before: k.Before.file(), After: k.After.file(), ChangedAt: k.ChangedAt}
		before.instead[k.Name], after.instead[k.Name] = change.Before, change.After
		c.changes = append(c.changes, change)
		r.origin.authors.LoadOrStore(keyOf(change), k.Author)
	}
	return c, cmp.Or(err, loadErr)
}

// changes leaves it to Files to say why there are none.
func (r *Run) changes() []Change {
	c, _ := r.content()
	return c.changes
}

func (r *Run) change(name string) Change {
	changes := r.changes()
	at, found := slices.BinarySearchFunc(changes, name, func(c Change, name string) int { return strings.Compare(c.Name, name) })
	if !found {
		return Change{Name: name}
	}
	return changes[at]
}

// Rules implements origin.Run.
func (*Run) Rules() origin.Rules { return origin.Rules{Kind: model.OnDisk} }

// CreatedAt is the time of the oldest change.
func (r *Run) CreatedAt() (at time.Time) {
	for _, c := range r.changes() {
		if at.IsZero() || c.at().Before(at) {
			at = c.at()
		}
	}
	return at
}

// Files implements origin.Run.
func (r *Run) Files() ([]string, error) {
	c, err := r.content()
	names := make([]string, len(c.changes))
	for i, change := range c.changes {
		names[i] = change.Name
	}
	return names, err
}

// Sides implements origin.Run.
func (r *Run) Sides() (gate.Comparison, error) {
	c, err := r.content()
	if err != nil {
		return gate.Comparison{}, err
	}
	return c.sides(), nil
}

// Proposal has an author only once FindAuthors has looked.
func (r *Run) Proposal(name string) origin.Proposal {
	c := r.change(name)
	p := origin.Proposal{Stored: run.Stored{File: name, Hash: c.Hash(), Proposal: model.Proposal{TargetPath: name}}}
	p.Author = r.origin.authorOf(c).shown()
	return p
}

// ProposalHash implements origin.Run.
func (r *Run) ProposalHash(name string) model.Hash { return r.change(name).Hash() }

// Source implements origin.Run, so that a dismissal holds until anything else changes.
func (r *Run) Source() model.Hash {
	var all strings.Builder
	for _, c := range r.changes() {
		all.WriteString(keyOf(c))
	}
	return model.HashOf(all.String())
}

// Plan keeps a copy of the run before anything is written, since its changes then leave the disk or stop waiting.
func (r *Run) Plan(origin.Confirmed) (origin.Delivery, error) {
	if r.origin.isConfirmed(r.Ref) {
		return origin.Delivery{}, model.Refuse("run %s has been confirmed; what waits now is in run %s", r.Ref.ID, r.origin.Waiting().ID)
	}
	return origin.Delivery{Prepare: func() error {
		kept := confirmedRun{Version: store.Version}
		for _, c := range r.changes() {
			kept.Changes = append(kept.Changes, confirmedChange{c.Name, stored(c.Before), stored(c.After), c.at(), r.origin.authorOf(c)})
		}
		return cmp.Or(store.MakeDir(r.Ref.Dir), r.Own.Save(run.ChangesFile, kept))
	}}, nil
}

// Keep makes the changes at these places in the run reviewed, and takes back its keeping of any other.
func (r *Run) Keep(places []int) error {
	return r.origin.keep(r.Ref.Dir, r.changes(), func(i int) bool { return slices.Contains(places, i) })
}
