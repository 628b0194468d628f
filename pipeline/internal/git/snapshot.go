package git

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
)

// Files is a commit or the index as a snapshot.Snapshot. It reads a blob when its file is asked for.
// Git lists files in order, so they stay in slices: on a large tree, a map and its sorting take longer than git does.
type Files struct {
	names   []string
	entries []Entry
	blob    func(id string) Blob
}

// FilesOf returns the files of a tree, whose blobs come from blob.
func FilesOf(tree Tree, blob func(id string) Blob) Files {
	f := Files{names: slices.Sorted(maps.Keys(tree)), blob: blob}
	for _, name := range f.names {
		f.entries = append(f.entries, tree[name])
	}
	return f
}

// Snapshot returns the files of a commit, given by its id.
func (r Repo) Snapshot(ctx context.Context, commit string) (Files, error) {
	out, err := r.run(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	f := Files{records(out), nil, r.Objects()}
	f.entries = make([]Entry, len(f.names))
	for i, record := range f.names {
		about, name, _ := strings.Cut(record, "\t") // mode, type, id
		f.names[i], f.entries[i] = name, Entry{about[:len(modeFile)], about[strings.LastIndexByte(about, ' ')+1:]}
	}
	if !slices.IsSorted(f.names) { // a tree that was made by hand, in which a search would miss files
		f = FilesOf(f.tree(), f.blob)
	}
	return f, err
}

func (f Files) tree() Tree {
	tree := make(Tree, len(f.names))
	for i, name := range f.names {
		tree[name] = f.entries[i]
	}
	return tree
}

// Entry returns what git has at name, or the zero Entry.
func (f Files) Entry(name string) Entry {
	if i, found := slices.BinarySearch(f.names, name); found {
		return f.entries[i]
	}
	return Entry{}
}

// Names implements snapshot.Snapshot.
func (f Files) Names() []string { return f.names }

// Read implements snapshot.Snapshot.
func (f Files) Read(name string) snapshot.File {
	entry := f.Entry(name)
	if entry.ID == "" {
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
	for i, entry := range f.entries {
		if entry.Mode == modeSubmodule {
			names = append(names, f.names[i])
		}
	}
	return names
}
