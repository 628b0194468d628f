// Package snapshot is one side of a comparison: the files of a folder, a commit, or what a person last reviewed.
package snapshot

import (
	"maps"
	"slices"

	"github.com/refine-tui/refine-tui/model"
)

// Snapshot holds files by name. A name is a path from the root, or for a personal file one that starts with ~/.
// It is safe for concurrent use, and follows no link.
type Snapshot interface {
	// Names lists, in order, at least every file that is an agent file by its name or its folder.
	Names() []string
	// Read answers for any name, listed or not, since a hook or an import can name any file.
	Read(name string) File
}

// Kind is what sort of entry a File is.
type Kind int

// The kinds of File.
const (
	Regular Kind = iota
	Executable
	Link      // its text is where it leads
	Submodule // its text is the id of its commit
)

// File is an entry of a Snapshot. The zero File is not there.
type File struct {
	model.Content
	Kind Kind
	// Problem says why a file that exists has no text: it is too large, unreadable or binary. ID then tells its versions apart.
	Problem string
	ID      model.Hash
}

// Hash changes whenever anything of the file does.
func (f File) Hash() model.Hash {
	if f.Kind == Regular && f.Problem == "" {
		return f.Content.Hash()
	}
	return model.HashOf(string(rune('0'+f.Kind)) + string(f.ID) + string(f.Content.Hash()))
}

// Map is a Snapshot in memory.
type Map map[string]File

// Names implements Snapshot.
func (m Map) Names() []string { return slices.Sorted(maps.Keys(m)) }

// Read implements Snapshot.
func (m Map) Read(name string) File { return m[name] }
