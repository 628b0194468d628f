package apply

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Status is what has been written for a run.
type Status struct {
	// State is applied, rolled back, interrupted, in a pull request, or empty for a run that was never applied.
	State model.RunState
	// Foreign marks an apply that only the run's folder tells of.
	Foreign bool
	// Record is our latest record, if there is one.
	Record *Record
}

// CanRestore reports whether there is a rollback to undo.
func (st Status) CanRestore() bool {
	if st.Record == nil || st.Foreign || st.State == model.RunInterrupted {
		return false
	}
	undoneByOthers := st.State == model.RunRolledBack && len(st.Record.Live) > 0
	return !undoneByOthers && st.Record.lastRollback() >= 0
}

// Status reads the destination's status. A write that another process is still making does not count yet.
func (d Destination) Status() (Status, error) {
	inProgress := func() bool { return isLocked(d.Root) }
	st, err := d.status(inProgress)
	if st.Foreign { // or else an apply of ours began or ended between our looks at the record and at the manifest
		return d.status(inProgress)
	}
	return st, err
}

func (d Destination) status(inProgress func() bool) (Status, error) {
	if d.Fault != nil {
		return Status{}, d.Fault
	}
	if d.IsCopy && d.State.Has(run.RequestFile) {
		return Status{State: model.RunRequested}, nil
	} else if d.IsCopy {
		return Status{}, nil
	}
	names, err := d.State.ApplyRecords()
	if err != nil {
		return Status{}, err
	}
	var st Status
	writing := false
	for _, name := range slices.Backward(names) {
		if name == run.PendingFile && inProgress() {
			writing = true
			continue
		}
		if st.Record, err = loadRecord(d.State, name); err != nil {
			return Status{}, err
		}
		if st.Record != nil && name == run.PendingFile {
			st.State = model.RunInterrupted
			return st, nil
		} else if st.Record != nil {
			break
		}
	}

	_, err = os.Lstat(filepath.Join(d.Run.Dir, manifestFile))
	hasManifest := err == nil
	switch live := st.Record != nil && len(st.Record.Live) > 0; {
	case live && (hasManifest || !d.isAtBase(st.Record)):
		st.State = model.RunApplied
	case hasManifest && !writing:
		st.State, st.Foreign = model.RunApplied, true
	case st.Record != nil:
		st.State = model.RunRolledBack // by us, or by another tool, which removes the manifest
	}
	return st, nil
}

func (d Destination) isAtBase(r *Record) bool {
	return !slices.ContainsFunc(r.Files, func(f File) bool {
		content, err := store.Read(f.pathIn(d.Root), store.MaxFile)
		return err != nil || f.LiveMode != 0 || content.Hash() != f.Base
	})
}

// IsIn reports whether a tree holds, byte for byte, the files that the record's last moves wrote.
func (r *Record) IsIn(root string) bool {
	written := map[string]model.Hash{}
	for _, m := range r.Moves {
		for _, w := range m.Writes {
			if !isPersonal(w.Path) { // that shows nothing of the tree
				written[w.Path] = w.After
			}
		}
	}
	found := false // the lack of a deleted file shows nothing
	for name, hash := range written {
		if _, ok := readCopy(filepath.Join(root, name), hash); !ok {
			return false
		}
		found = found || hash != ""
	}
	return found
}

// Applied is a run's apply as a reader of the run needs it.
type Applied struct {
	// Earlier holds what each target was before the apply.
	Earlier map[string]model.Content
	// Outcomes is by the proposal's place and the hash of its file.
	Outcomes map[Source]model.Outcome
}

// Source identifies a proposal of a run.
type Source struct {
	Index int
	Hash  model.Hash
}

// Describe says which proposals are in the tree. For another tool's apply that is worked out from the proposals.
func (d Destination) Describe(st Status, proposals []Proposal) (Applied, error) {
	applied := Applied{map[string]model.Content{}, map[Source]model.Outcome{}}
	p := d.newPlanner(st.Record)
	if st.Foreign {
		if err := p.adopt(proposals); err != nil {
			return applied, err
		}
	}
	if p.record == nil {
		return applied, nil
	}
	note := func(s Source) {
		if st.State == model.RunApplied && holds(p.record.Live, s.Index) {
			applied.Outcomes[s] = model.Applied
		} else if st.State != model.RunInterrupted {
			applied.Outcomes[s] = model.RolledBack
		}
	}
	for _, k := range p.record.Kept {
		note(Source{k.Proposal, k.Source})
	}
	for _, f := range p.record.Files {
		for _, part := range f.Parts {
			note(Source{part.Proposal, part.Source})
		}
		if st.State != model.RunRolledBack {
			base, err := p.blob(f.Base)
			if err != nil {
				return applied, err
			}
			applied.Earlier[f.Path] = base
		}
	}
	return applied, nil
}
