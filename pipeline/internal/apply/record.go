// Package apply writes accepted changes to the tree, all or nothing, and takes them out again.
//
// Each apply of a run has a Record in the state folder, and every write is a Move that leads from one set of live
// proposals to another. The Record as it will be is saved as pending before anything else is touched, and renamed into
// place when all is done: so a pending Record that nobody is working on is an interrupted write.
package apply

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const pendingFile = string(run.PendingFile)

// Destination is where one run's writes go.
type Destination struct {
	Root string // resolved
	// FormerRoots lists the paths that Root had before it was moved.
	FormerRoots []string
	Run         model.RunRef
	State       run.State
	// Surface lists the folders whose Markdown files may be written. In a project, the hosts' own folders count too.
	Surface   []string
	IsProject bool
	// Homes says where the targets that start with ~/ are. OwnPlaces lists our state and settings, which are no target.
	Homes     func() store.Homes
	OwnPlaces func() []string
	// IsCopy marks a root that only stands for another. Its writes are planned here, and never made.
	IsCopy bool
	// MayBeAbsent marks a root that the first write makes, so that there may be nothing to lock.
	MayBeAbsent bool
	// Fault says why the run's root is not known. Such a destination has no status, and so no Writer.
	Fault    error
	OpenDisk func(dir string) (store.Disk, error)
}

func (d Destination) isRoot(path string) bool {
	return path == d.Root || slices.Contains(d.FormerRoots, path)
}

// Record is our own account of one apply and all that followed it.
type Record struct {
	Version   int          `json:"version"`
	ID        string       `json:"id"`
	Number    int          `json:"number"` // among the applies of its run, from 1
	Root      string       `json:"root"`
	Run       model.RunRef `json:"run"`
	AppliedAt time.Time    `json:"appliedAt"`
	// Adopted marks an apply that another tool made.
	Adopted bool `json:"adopted,omitempty"`
	// Own is set if a person made the write in their own name. It is the action of the first move, and Why its occasion.
	Own   model.Action `json:"own,omitempty"`
	Why   string       `json:"why,omitempty"`
	Files []File       `json:"files"`
	Kept  []Kept       `json:"kept,omitempty"`
	// Live lists the proposals whose changes are in the tree.
	Live  []int  `json:"live"`
	Moves []Move `json:"moves"`
}

// File is a target of an apply.
type File struct {
	Path string     `json:"path"`
	Base model.Hash `json:"base"`
	// At is where a personal file lay, since a variable can move a host's folder.
	At string `json:"at,omitempty"`
	// BaseMode and LiveMode are its permissions without and with the apply, if that changes them.
	BaseMode fs.FileMode `json:"baseMode,omitempty"`
	LiveMode fs.FileMode `json:"liveMode,omitempty"`
	// Attrs are those of the file when we last deleted it, for when it is put back.
	store.Attrs
	// NewDirs lists the folders that the apply made for it, outermost first.
	NewDirs []string `json:"newDirs,omitempty"`
	Parts   []Part   `json:"parts"`
}

// Part is one proposal's share in a File.
type Part struct {
	Proposal int        `json:"proposal"`
	Source   model.Hash `json:"source"` // of the proposal's own file
	// Result is the File with only this proposal applied. In an adopted Record it is the File with all of them.
	Result        model.Hash `json:"result"`
	Justification string     `json:"justification,omitempty"`
}

// Move is one apply, rollback or restore.
type Move struct {
	Action      model.Action `json:"action"`
	At          time.Time    `json:"at"`
	Who         string       `json:"who"`
	Proposals   []int        `json:"proposals"`
	Writes      []Write      `json:"writes"`
	Interrupted bool         `json:"interrupted,omitempty"`
	// Undone marks a rollback that a restore has taken back.
	Undone bool `json:"undone,omitempty"`
}

// Write is what a Move does to one file. Was lists the proposals that were live in it before.
type Write struct {
	Path   string     `json:"path"`
	Before model.Hash `json:"before"`
	After  model.Hash `json:"after"`
	Was    []int      `json:"was"`
}

func (r *Record) fileName() string { return fmt.Sprintf("apply-%04d.json", r.Number) }

// versions returns the hash of everything that a target held before or after a move.
func (r *Record) versions() map[model.Hash]bool {
	versions := map[model.Hash]bool{}
	for _, m := range r.Moves {
		for _, w := range m.Writes {
			versions[w.Before], versions[w.After] = true, true
		}
	}
	delete(versions, "")
	return versions
}

// LastWritten returns the hash of what the record's moves have left in a file.
func (r *Record) LastWritten(name string) (hash model.Hash) {
	for _, m := range r.Moves {
		for _, w := range m.Writes {
			if w.Path == name {
				hash = w.After
			}
		}
	}
	return hash
}

// lastRollback returns the place of the latest rollback that can be undone, or -1.
func (r *Record) lastRollback() int {
	for i, m := range slices.Backward(r.Moves) {
		if m.Interrupted {
			break // what a recovery took out was never whole
		}
		if m.Action == model.ActionRollback && !m.Undone && (i == 0 || !r.Moves[i-1].Interrupted) {
			return i
		}
	}
	return -1
}

// holds reports whether a list of proposals has proposal n. Every such list is in order.
func holds(proposals []int, n int) bool {
	_, found := slices.BinarySearch(proposals, n)
	return found
}

// among returns those of the proposals that have a part in the file, in order.
func (f File) among(proposals []int) []int {
	found := []int{}
	for _, p := range f.Parts {
		if holds(proposals, p.Proposal) {
			found = append(found, p.Proposal)
		}
	}
	return found
}

// Records returns every record in a run's state folder, oldest first. An interrupted write is the last Move of the last.
func Records(state run.State) ([]*Record, error) {
	names, err := state.ApplyRecords()
	var records []*Record
	for _, name := range names {
		r, loadErr := loadRecord(state, name)
		if err = cmp.Or(err, loadErr); r == nil {
			continue
		}
		if last := len(records) - 1; last >= 0 && records[last].ID == r.ID {
			records = records[:last]
		}
		records = append(records, r)
	}
	return records, err
}

func loadRecord(state run.State, name run.File) (*Record, error) {
	var r Record
	path := state.Path(name)
	found, err := store.Load(path, &r)
	if found && err == nil && (r.ID == "" || len(r.Moves) == 0) {
		err = fmt.Errorf("%s is damaged: it records no write", path)
	}
	if !found || errors.Is(err, store.ErrNewer) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("%w. Restore it from a backup, or delete it: "+
			"R in the console then rolls the run back from its snapshots", err)
	}
	if name == run.PendingFile {
		r.Moves[len(r.Moves)-1].Interrupted = true
	}
	return &r, nil
}
