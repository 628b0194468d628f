package pipeline

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
)

func (w *Workspace) refs() ([]model.RunRef, error) {
	var refs []model.RunRef
	for _, s := range w.sessions {
		listed, err := s.List()
		if err != nil {
			return nil, err
		}
		refs = append(refs, listed...)
	}
	return refs, nil
}

// stateDirs returns the state folder of every run that we know anything of.
func (w *Workspace) stateDirs() []string {
	dirs := foldersIn(filepath.Join(w.state, "runs"))
	if w.hermes.Home != "" {
		dirs = append(dirs, foldersIn(w.hermes.stateOf(""))...)
	}
	return dirs
}

func foldersIn(parent string) []string {
	entries, _ := os.ReadDir(parent) // there is none before the first run is opened
	dirs := make([]string, len(entries))
	for i, e := range entries {
		dirs[i] = filepath.Join(parent, e.Name())
	}
	return dirs
}

// recorded returns the runs that these state folders hold a record of.
func (w *Workspace) recorded(states []string) []model.RunRef {
	var refs []model.RunRef
	for _, state := range states {
		if ref, found := apply.RunOf(state); found {
			ref.Dir = w.place.Current(ref.Dir)
			refs = append(refs, ref)
		}
	}
	return refs
}

// Find returns the run of that id: in a session or Hermes's queue, or else among those that we have applied to this root.
func (w *Workspace) Find(id string) (model.RunRef, error) {
	if err := runs.CheckID(id); err != nil {
		return model.RunRef{}, err
	}
	refs, err := w.refs()
	if err != nil {
		return model.RunRef{}, err
	}
	if _, queued := w.hermes.Read(recordName(id)); w.hermes.Home != "" && queued && w.runOfRecord(recordName(id)) == id {
		refs = append(refs, w.hermes.ref(id))
	}
	other := func(ref model.RunRef) bool { return ref.ID != id }
	if refs = slices.DeleteFunc(refs, other); len(refs) == 0 {
		refs = slices.DeleteFunc(w.recorded(w.stateDirs()), other)
	}
	switch len(refs) {
	case 0:
		if err := w.checkWorktrees(id); err != nil {
			return model.RunRef{}, err
		}
		return model.RunRef{}, fmt.Errorf("there is no run %s in %s; check --session, or see refine-tui status", id, strings.Join(w.RunDirs(), " or "))
	case 1:
		return refs[0], nil
	}
	return model.RunRef{}, fmt.Errorf("both %s and %s are run %s; pass --session the one you mean", refs[0].Dir, refs[1].Dir, id)
}
