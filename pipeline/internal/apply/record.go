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
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const pendingFile = "pending.json"

// RequestFile is in the state folder of a run whose pull request has been opened.
const RequestFile = "request.json"

// Site is where one run's writes go.
type Site struct {
	Root string // resolved
	// FormerRoots lists the paths that Root had before it was moved.
	FormerRoots []string
	Run         model.RunRef
	// State is the run's folder in our state.
	State string
	// ExtraSurface lists the folders that the settings add to the surface.
	ExtraSurface []string
	// OnlyExtra marks a root that is no project, where those folders are the whole surface.
	OnlyExtra bool
	// ByRequest marks a root that is a copy of a catalog. Its writes are planned here and made by a pull request.
	ByRequest bool
	// FromHermes marks a run that we made from a record in Hermes's queue.
	FromHermes bool
	// Fault says why the run's root is not known. Such a site has no status, and so no Writer.
	Fault    error
	OpenDisk func(dir string) (store.Disk, error)
}

func (s Site) isRoot(path string) bool { return path == s.Root || slices.Contains(s.FormerRoots, path) }

// Record is our own account of one apply and all that followed it.
type Record struct {
	Version   int          `json:"version"`
	ID        string       `json:"id"`
	Number    int          `json:"number"` // among the applies of its run, from 1
	Root      string       `json:"root"`
	Run       model.RunRef `json:"run"`
	AppliedAt time.Time    `json:"appliedAt"`
	// Adopted marks an apply that another tool made.
	Adopted bool   `json:"adopted,omitempty"`
	Files   []File `json:"files"`
	// Live lists the proposals whose changes are in the tree.
	Live  []int  `json:"live"`
	Moves []Move `json:"moves"`
}

// File is a target of an apply.
type File struct {
	Path string     `json:"path"`
	Base model.Hash `json:"base"`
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
func Records(state string) ([]*Record, error) {
	names, err := recordNames(state)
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

// recordNames lists the record files, oldest first, which puts a pending one last.
func recordNames(state string) ([]string, error) {
	entries, err := os.ReadDir(state)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), "apply-") || e.Name() == pendingFile {
			names = append(names, e.Name())
		}
	}
	return names, err
}

func loadRecord(state, name string) (*Record, error) {
	var r Record
	path := filepath.Join(state, name)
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
	if name == pendingFile {
		r.Moves[len(r.Moves)-1].Interrupted = true
	}
	return &r, nil
}

// RunOf returns the run that a state folder holds a record of.
func RunOf(state string) (ref model.RunRef, found bool) {
	names, _ := recordNames(state) // Status reports what is wrong with a run's records
	if len(names) == 0 {
		return ref, false
	}
	r, _ := loadRecord(state, names[len(names)-1])
	if r == nil {
		return ref, false
	}
	return r.Run, true
}

// IsPending reports whether a state folder holds an unfinished write.
func IsPending(state string) bool {
	_, err := os.Lstat(filepath.Join(state, pendingFile))
	return err == nil
}

// PendingPath returns the file that exists while a write to the site is unfinished.
func (s Site) PendingPath() string { return filepath.Join(s.State, pendingFile) }
