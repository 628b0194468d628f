// Package session is the origin of the runs that lie in a session directory and change the project.
package session

import (
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Origin implements origin.Origin. It opens any run, so it comes last among the origins.
type Origin struct{ Project *project.Project }

// List implements origin.Origin.
func (o Origin) List() ([]model.RunSummary, error) {
	refs, err := o.Project.Refs()
	listed := make([]model.RunSummary, len(refs))
	for i, ref := range refs {
		listed[i].RunRef = ref
	}
	return listed, err
}

// Find implements origin.Origin.
func (o Origin) Find(id string) ([]model.RunRef, error) {
	refs, err := o.Project.Refs()
	return slices.DeleteFunc(refs, func(ref model.RunRef) bool { return ref.ID != id }), err
}

// Opener implements origin.Origin.
func (o Origin) Opener() origin.Opener {
	base := origin.Base{Root: o.Project.Root, Surface: o.Project.Settings.Surface, IsProject: true}
	return func(ref model.RunRef) (origin.Run, bool) {
		return origin.Folder{Ref: ref, Own: o.Project.StateOf(ref), Onto: base}, true
	}
}

// StateDir implements origin.Origin.
func (o Origin) StateDir() string { return o.Project.RunStates() }

// WatchPaths implements origin.Origin.
func (o Origin) WatchPaths() (paths []string, arriving bool) {
	refs, _ := o.Project.Refs() // List meets the same error, and reports it
	paths = o.Project.RunDirs()
	for _, ref := range refs {
		paths = append(paths, filepath.Join(ref.Dir, run.ProposalsDir), filepath.Join(ref.Dir, run.ApplyManifestFile))
	}
	return paths, false
}

// Tidy implements origin.Origin.
func (Origin) Tidy(origin.Ledger) error { return nil }
