package gate

import (
	"errors"
	"maps"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
)

// at returns the file that name leads to.
func (inv *inventory) at(name string) snapshot.File {
	way := snapshot.Follow(inv.files, name)
	if way.Outside {
		return snapshot.File{}
	}
	return inv.files.Read(way.End)
}

// Read implements definition.Files.
func (inv *inventory) Read(name string) (model.Content, error) {
	file := inv.at(name)
	if file.Problem != "" {
		return model.Content{}, errors.New(file.Problem)
	}
	return textOf(file), nil
}

// Exists implements definition.Files.
func (inv *inventory) Exists(name string) bool {
	way := snapshot.Follow(inv.files, name)
	return !way.Outside && (inv.files.Read(way.End).Exists || len(inv.below(way.End)) > 0)
}

// Outside implements definition.Files.
func (inv *inventory) Outside(name string) bool {
	return definition.IsPersonal(name) || snapshot.Follow(inv.files, name).Outside
}

func (inv *inventory) hosted() (h hosted) {
	for _, file := range slices.Sorted(maps.Keys(inv.names)) {
		for _, name := range inv.names[file] {
			if isMarkdown(name) && textOf(inv.files.Read(file)).Exists {
				h.files = append(h.files, hostedFile{name, file})
			}
		}
	}
	return h
}

// textOf returns a file's text. A link, a submodule and a file that cannot be read have none.
func textOf(file snapshot.File) model.Content {
	if file.Problem != "" || file.IsWay() {
		return model.Content{}
	}
	return file.Content
}
