package apply

import (
	"crypto/rand"
	"path/filepath"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Proposal is a proposal of the run, as far as this package needs it.
type Proposal struct {
	Source
	model.Proposal
	// Change is set for a proposal that is to be applied.
	Change model.Change
}

// Step is what a Plan does to one file.
type Step struct {
	model.Change
	Proposals []int
	// KeepsEdits marks a file that has been edited since, whose edits stay.
	KeepsEdits bool

	attrs store.Attrs
}

// Plan is a write that has been worked out and checked, and not yet made.
type Plan struct {
	Steps []Step
	// Doubt says why the plan rests on more than our own untouched records. A person must then see all of it.
	Doubt string
	// Recovers marks a rollback that takes out nothing but what an interrupted write was about.
	Recovers bool
	// Rescued is set by Execute. It names the files that hold a save which could not be put back in its place.
	Rescued []string

	*planner
	move Move
}

// Changes returns what each step does.
func (p *Plan) Changes() []model.Change {
	changes := make([]model.Change, len(p.Steps))
	for i, step := range p.Steps {
		changes[i] = step.Change
	}
	return changes
}

// planner holds a record that is being changed, and the contents that it refers to.
type planner struct {
	to     Destination
	record *Record
	blobs  map[model.Hash]model.Content
}

func (d Destination) newPlanner(r *Record) *planner {
	p := &planner{to: d, blobs: map[model.Hash]model.Content{}}
	if r != nil {
		next := *r
		next.Files, next.Moves = slices.Clone(r.Files), slices.Clone(r.Moves)
		p.record = &next
	}
	return p
}

// begin starts the record of a new apply.
func (p *planner) begin(at time.Time) {
	number := 1
	if p.record != nil {
		number = p.record.Number + 1
	}
	p.record = &Record{Version: store.Version, ID: rand.Text()[:12], Number: number, Root: p.to.Root, Run: p.to.Run, AppliedAt: at}
}

func (p *planner) keep(content model.Content) model.Hash {
	hash := content.Hash()
	p.blobs[hash] = content
	return hash
}

func (p *planner) blob(hash model.Hash) (model.Content, error) {
	if content, ok := p.blobs[hash]; ok {
		return content, nil
	}
	content, err := Blob(p.to.State, hash)
	if err == nil {
		p.blobs[hash] = content // so that a write mends a damaged copy, before the snapshot that stood in for it goes
	}
	return content, err
}

// with returns the file as it is with just these proposals applied.
func (p *planner) with(f File, proposals []int) (model.Content, error) {
	base, err := p.blob(f.Base)
	if err != nil {
		return base, err
	}
	var results []model.Content
	for _, part := range f.Parts {
		if !holds(proposals, part.Proposal) {
			continue
		}
		result, err := p.blob(part.Result)
		if err != nil || p.record.Adopted {
			return result, err
		}
		results = append(results, result)
	}
	combined, err := patch.Combine(base, results...)
	if err != nil {
		return combined, model.Refuse("two accepted proposals for %s are rivals (%v); reject one of them", f.Path, err)
	}
	return combined, nil
}

func (p *planner) current(name string) (model.Content, error) {
	if err := p.to.checkPlace(name); err != nil {
		return model.Content{}, err
	}
	content, err := store.Read(filepath.Join(p.to.Root, name), store.MaxFile)
	if err != nil {
		return content, model.Refuse("%s cannot be read: %v", name, store.Cause(err))
	}
	p.keep(content) // it can stand in for a damaged blob
	return content, nil
}

// add puts a step in the plan. The proposals in was are those that the file holds before it.
func (p *Plan) add(f *File, step Step, was []int) error {
	if step.Before != step.After {
		var err error
		if step.attrs, err = p.to.attrsFor(f.Path, f.Attrs); err != nil {
			return err
		}
		if !step.After.Exists {
			f.Attrs = step.attrs
		}
		if missing := missingDirs(p.to.Root, f.Path); f.Base == "" && len(missing) > len(f.NewDirs) {
			f.NewDirs = missing
		}
	}
	p.Steps = append(p.Steps, step)
	p.move.Writes = append(p.move.Writes, Write{f.Path, p.keep(step.Before), p.keep(step.After), was})
	return nil
}

// PlanApply plans writing the accepted proposals, in their order.
func (w *Writer) PlanApply(accepted []Proposal) (*Plan, error) {
	if w.Status.State == model.RunApplied || w.Status.State == model.RunInterrupted {
		return nil, model.Refuse("run %s is %s; roll it back first", w.to.Run.ID, w.Status.State)
	}
	p := &Plan{planner: w.to.newPlanner(w.Status.Record), move: Move{Action: model.ActionApply}}
	p.begin(time.Now().UTC())
	places := map[string]int{}
	for _, a := range accepted {
		name := a.Change.Path
		if _, ok := places[name]; !ok {
			f := File{Path: name, Base: p.keep(a.Change.Before)}
			places[name], p.record.Files = len(p.record.Files), append(p.record.Files, f)
		}
		f := &p.record.Files[places[name]]
		f.Parts = append(f.Parts, Part{a.Index, a.Hash, p.keep(a.Change.After), a.Justification})
		p.record.Live = append(p.record.Live, a.Index)
	}
	p.move.Proposals = p.record.Live

	for i, f := range p.record.Files {
		if err := w.to.checkSurface(f.Path); err != nil {
			return nil, err
		}
		current, err := p.current(f.Path)
		if err != nil {
			return nil, err
		}
		if current.Hash() != f.Base {
			return nil, model.Refuse("%s has changed since it was reviewed; step through its proposals again", f.Path)
		}
		after, err := p.with(f, p.record.Live)
		if err != nil {
			return nil, err
		}
		if len(after.Text) > store.MaxFile {
			return nil, model.Refuse("%s would grow over the limit of 8 MiB for a target", f.Path)
		}
		step := Step{Change: model.Change{Path: f.Path, Before: current, After: after}, Proposals: f.among(p.record.Live)}
		if err := p.add(&p.record.Files[i], step, []int{}); err != nil {
			return nil, err
		}
	}
	return p, nil
}
