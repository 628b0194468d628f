package git

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
)

// Files is a Tree as a snapshot.Snapshot. It reads a blob when its file is asked for.
type Files struct {
	Tree Tree

	blob  func(id string) Blob
	names func() []string
}

// FilesOf returns the files of a tree, whose blobs come from blob.
func FilesOf(tree Tree, blob func(id string) Blob) Files {
	return Files{tree, blob, sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(tree)) })}
}

// Snapshot returns the files of a commit, given by its id.
func (r Repo) Snapshot(ctx context.Context, commit string) (Files, error) {
	tree, err := r.Tree(ctx, commit)
	return FilesOf(tree, r.Objects()), err
}

// Names implements snapshot.Snapshot.
func (f Files) Names() []string { return f.names() }

// Read implements snapshot.Snapshot.
func (f Files) Read(name string) snapshot.File {
	entry, exists := f.Tree[name]
	if !exists {
		return snapshot.File{}
	}
	if entry.Mode == modeSubmodule {
		return snapshot.File{Content: model.Present(entry.ID), Kind: snapshot.Submodule}
	}
	blob := f.blob(entry.ID)
	if blob.Err != nil {
		problem := "unreadable: " + blob.Err.Error()
		return snapshot.File{Content: model.Present(""), Kind: entry.kind(), Problem: problem, ID: model.HashOf(entry.ID)}
	}
	return snapshot.FileOf(entry.kind(), blob.Text)
}

func (e Entry) kind() snapshot.Kind {
	switch e.Mode {
	case modeExecutable:
		return snapshot.Executable
	case modeLink:
		return snapshot.Link
	case modeSubmodule:
		return snapshot.Submodule
	}
	return snapshot.Regular
}

// Submodules lists the submodules.
func (f Files) Submodules() (names []string) {
	for name, entry := range f.Tree {
		if entry.Mode == modeSubmodule {
			names = append(names, name)
		}
	}
	return names
}
