package review

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/disk"
)

// Pinned counts the files that got their first baseline from HEAD, and as they were found.
type Pinned = disk.Pinned

// Pin takes the first baselines, unless there are some. It is for the console and the re-check alone.
// It counts those that this process has taken.
func (r *Runs) Pin() (Pinned, error) {
	r.pinning.Lock()
	defer r.pinning.Unlock()
	pinned, err := r.disk.Pin(r.writes)
	if err == nil && pinned != (Pinned{}) {
		r.pinned = pinned
	}
	return r.pinned, err
}

// Baselines returns what has been reviewed.
func (r *Runs) Baselines() *disk.Baselines { return r.disk.Baselines }

// writes lists what our records say that we wrote in the root for proposals, oldest first.
func (r *Runs) writes() (writes []disk.Write) {
	for _, state := range r.states() {
		records, _ := apply.Records(state) // the run reports its damage, and what it wrote then waits
		for _, record := range records {
			if record.Own == model.ActionPutBack || r.project.Place.Current(record.Root) != r.project.Root {
				continue
			}
			for _, move := range record.Moves {
				for _, w := range move.Writes {
					before, beforeErr := apply.Blob(state, w.Before)
					after, afterErr := apply.Blob(state, w.After)
					if beforeErr == nil && afterErr == nil {
						change := model.Change{Path: w.Path, Before: before, After: after}
						writes = append(writes, disk.Write{Change: change, At: move.At, Interrupted: move.Interrupted})
					}
				}
			}
		}
	}
	slices.SortStableFunc(writes, func(a, b disk.Write) int { return a.At.Compare(b.At) })
	return writes
}

// FindAuthors looks up who made the changes on disk that wait in a run, and reports whether judging it again would
// show more. It reads logs, and so may take a while.
func (r *Runs) FindAuthors(ctx context.Context, ref model.RunRef) bool {
	onDisk, ok := r.open(ref).Run.(*disk.Run)
	return ok && onDisk.FindAuthors(ctx)
}

// UndecidedError refuses a write because its target's change on disk waits in Run.
type UndecidedError struct {
	Run  model.RunRef
	Name string
}

func (e *UndecidedError) Error() string {
	return fmt.Sprintf("%s has changed on disk; keep it or put it back first, in run %s", Mask(e.Name), e.Run.ID)
}

// Unwrap makes it a refusal.
func (e *UndecidedError) Unwrap() error { return model.Refuse("%s", e.Error()) }

// CheckDecided refuses if one of some files, named from the root or from ~/, has a change on disk that a person has not
// chosen to keep. Whatever writes or commits a file in a person's name asks first, so that it vouches for no earlier edit.
func (r *Runs) CheckDecided(names ...string) error {
	o := r.open(r.disk.Waiting())
	waiting, err := o.Files()
	marks, _ := o.State().Marks() // a decision that is lost must be made again
	for _, name := range names {
		mark := marks[name]
		if slices.Contains(waiting, name) && (mark.Choice != model.Accepted || mark.Subject.Proposal != o.ProposalHash(name)) {
			return &UndecidedError{o.ref, name}
		}
	}
	return err
}

// followWrite comes before a write. What it returns comes after, and moves the baselines along.
func (w *Writer) followWrite(p *prepared) (end func(made bool) error) {
	baselines, changes := w.runs.disk, p.steps.Changes()
	record := p.writer.Status.Record
	switch onDisk, isOnDisk := p.opened.Run.(*disk.Run); {
	case p.delivery.Publish != nil:
		return func(bool) error { return nil }
	case isOnDisk:
		return ifMade(func() error { return onDisk.Keep(p.steps.Kept()) })
	case p.unattended && record != nil && record.Own == model.ActionOwnEdit:
		// Any process can run the command, so it must not drop a person's rule in silence.
		return ifMade(func() error { return baselines.Doubt(changes) })
	case !p.opened.base.IsProject:
		for i, c := range changes {
			changes[i].Path = baselines.NameOf(filepath.Join(p.opened.base.Root, c.Path))
		}
		changes = slices.DeleteFunc(changes, func(c model.Change) bool { return c.Path == "" })
	}
	// Only a write that is no undoing has made sure that its targets were reviewed as they are.
	writing, err := baselines.Begin(changes, p.opened.base.IsProject && !p.undoes())
	if err != nil {
		return ifMade(func() error { return err })
	}
	return writing.End
}

func ifMade(do func() error) func(made bool) error {
	return func(made bool) error {
		if !made {
			return nil
		}
		return do()
	}
}
