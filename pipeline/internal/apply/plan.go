package apply

import (
	"cmp"
	"crypto/rand"
	"io/fs"
	"os"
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
	// Executable, if set, says whether the result is. Only PlanOwn heeds it.
	Executable *bool
}

// Step is what a Plan does to one file.
type Step struct {
	model.Change
	Proposals []int
	// KeepsEdits marks a file that has been edited since, whose edits stay.
	KeepsEdits bool

	place place
	// prune lists the folders that were made for the file, and go with it.
	prune []string
	attrs store.Attrs
	// newMode marks a step that changes the permissions, even if the bytes stay.
	newMode bool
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

func (p *planner) current(f File) (model.Content, error) {
	at, err := p.to.placeOf(f.Path)
	if err != nil {
		return model.Content{}, err
	}
	if f.At != "" && f.At != at.path() {
		return model.Content{}, model.Refuse("%s was written at %s, and now stands for %s; set HOME and the host's "+
			"variable, such as CLAUDE_CONFIG_DIR, as they were then", f.Path, f.At, at.path())
	}
	content, err := store.Read(at.path(), store.MaxFile)
	if err != nil {
		return content, model.Refuse("%s cannot be read: %v", f.Path, store.Cause(err))
	}
	p.keep(content) // it can stand in for a damaged blob
	return content, nil
}

// add puts a step in the plan. The proposals in was are those that the file holds before it.
func (p *Plan) add(f *File, step Step, was []int) (err error) {
	if step.place, err = p.to.placeOf(f.Path); err != nil {
		return err
	}
	if isPersonal(f.Path) {
		f.At = step.place.path()
	}
	mode := f.BaseMode
	if len(f.among(p.record.Live)) > 0 {
		mode = f.LiveMode
	}
	step.newMode = mode != 0 && step.After.Exists
	if step.Before != step.After || step.newMode {
		if step.attrs, err = step.place.attrs(f.Path, f.Attrs); err != nil {
			return err
		}
		if step.newMode {
			step.attrs.Mode = mode
		}
		if !step.After.Exists {
			f.Attrs = step.attrs
		}
		if missing := missingDirs(step.place.dir, step.place.name); f.Base == "" && len(missing) > len(f.NewDirs) {
			f.NewDirs = missing
		}
	}
	if len(f.among(p.record.Live)) == 0 {
		step.prune = f.NewDirs
	}
	p.Steps = append(p.Steps, step)
	p.move.Writes = append(p.move.Writes, Write{f.Path, p.keep(step.Before), p.keep(step.After), was})
	return nil
}

// PlanApply plans writing the accepted proposals, in their order.
func (w *Writer) PlanApply(accepted []Proposal) (*Plan, error) { return w.planWrite("", "", accepted) }

// PlanOwn plans a write that a person makes in their own name, such as an own edit or a put-back. It may change any
// agent file. The history calls it action, and gives why as its occasion.
func (w *Writer) PlanOwn(action model.Action, why string, changes []Proposal) (*Plan, error) {
	return w.planWrite(action, why, changes)
}

// setModes notes the permissions that make the file at path executable or not, unless it is so already.
func (f *File) setModes(path string, executable bool) {
	mode := fs.FileMode(0o644)
	if info, err := os.Lstat(path); err == nil {
		mode = info.Mode()
	}
	switch is := mode&0o100 != 0; {
	case executable && !is:
		f.BaseMode, f.LiveMode = mode, mode|mode&0o444>>2 // whoever may read it may run it
	case is && !executable:
		f.BaseMode, f.LiveMode = mode, mode&^0o111
	}
}

func (w *Writer) planWrite(own model.Action, why string, accepted []Proposal) (*Plan, error) {
	if w.Status.State == model.RunApplied || w.Status.State == model.RunInterrupted {
		return nil, model.Refuse("run %s is %s; roll it back first", w.to.Run.ID, w.Status.State)
	}
	p := &Plan{planner: w.to.newPlanner(w.Status.Record), move: Move{Action: cmp.Or(own, model.ActionApply)}}
	p.begin(time.Now().UTC())
	p.record.Own, p.record.Why = own, why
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
		if at, err := w.to.placeOf(name); err == nil && own != "" && a.Executable != nil {
			f.setModes(at.path(), *a.Executable)
		}
	}
	p.move.Proposals = p.record.Live

	for i, f := range p.record.Files {
		if err := p.checkTarget(f.Path); err != nil {
			return nil, err
		}
		current, err := p.current(f)
		if err != nil {
			return nil, err
		}
		if current.Hash() != f.Base {
			return nil, model.Refuse("%s has changed since it was reviewed; review its proposals again", f.Path)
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
