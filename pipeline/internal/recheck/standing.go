package recheck

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/deadpath"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Instructions is the kind of a Skill that is a file of standing instructions. Only its encoding and its paths are checked.
const Instructions = "instructions"

// Standing returns the root's standing instructions. Those outside it are left out, since they speak of other projects too.
func Standing(root string, env settings.Env) (found []Skill) {
	for _, file := range standing.Files(root, env) {
		name, inside := store.PathIn(root, file.Path)
		if !inside || file.Folder || file.Imported && !strings.EqualFold(filepath.Ext(name), ".md") {
			continue
		}
		content, _ := store.Read(file.Path, store.MaxFile) // a host cannot read it either
		s := Skill{Trees: []string{root, filepath.Dir(file.Via)}}
		s.Text = store.Decode(content.Text)
		s.Skill = model.Skill{Name: name, Kind: Instructions, Path: file.Path, Revision: model.HashOf(s.Text)}
		s.Skill.Host = "every session"
		if definition.IsUTF16(content.Text) {
			s.Skill.Fault = "it is saved as UTF-16, and hosts read UTF-8"
		}
		for dir := filepath.Dir(file.Path); len(dir) > len(root); dir = filepath.Dir(dir) {
			s.Trees = append(s.Trees, dir)
		}
		found = append(found, s)
	}
	return found
}

func (s Skill) findDeadPaths() []model.Finding {
	place := deadpath.OnDisk(s.Skill.Path, s.Trees, s.exists)
	if s.Skill.Kind == Instructions {
		return deadpath.FindInStanding(s.Text, place)
	}
	found := deadpath.Find(s.Text, place)
	if len(found) == 0 || !s.Skill.Personal {
		return found
	}
	// What a personal skill expects of a project may be there in the others.
	place.Trees = nil
	everywhere := deadpath.Find(s.Text, place)
	return slices.DeleteFunc(found, func(f model.Finding) bool { return !slices.Contains(everywhere, f) })
}
