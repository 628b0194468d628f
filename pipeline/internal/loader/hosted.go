package loader

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// InRoot lists the definitions in the root's usual folders and in those that the globs name, as they are on the disk.
func InRoot(root string, globs []string) []model.Skill {
	folders := definition.Folders()
	if definition.PluginOf(filepath.Join(root, "agents")) == root {
		folders = append(folders, definition.Folder{Glob: "{agents,commands}", Host: "Claude Code (as a plugin)"})
	}
	for _, glob := range globs {
		folders = append(folders, definition.Folder{Glob: glob})
	}
	s := survey{root: root, project: definition.NewProject(root, definition.Nobody), seen: map[string]bool{}}
	for _, folder := range folders {
		dirs, _ := doublestar.Glob(os.DirFS(root), folder.Glob) // the settings have checked the pattern
		for _, dir := range dirs {
			s.walk(dir, folder.Host, nil)
		}
	}
	return s.found
}

// HostOf names the host that loads the file at name, a path from the root, or returns "".
func HostOf(name string) string {
	for _, folder := range definition.Folders() {
		if doublestar.MatchUnvalidated(folder.Glob+"/**", name) {
			return folder.Host
		}
	}
	return ""
}

type survey struct {
	root    string
	project *definition.Project
	seen    map[string]bool
	found   []model.Skill
}

// walk follows links, as hosts do, but never into a folder that it is in.
func (s *survey) walk(name, host string, inside []fs.FileInfo) {
	const deepest = 8
	file := filepath.Join(s.root, name)
	info, err := os.Stat(file)
	if err != nil || s.seen[name] || len(inside) > deepest || path.Base(name) == "node_modules" ||
		slices.ContainsFunc(inside, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }) {
		return
	}
	if s.seen[name] = true; info.IsDir() {
		entries, _ := os.ReadDir(file) // a host cannot read it either
		for _, e := range entries {
			s.walk(path.Join(name, e.Name()), host, append(inside, info))
		}
		return
	}
	formats := s.project.FormatsOf(name)
	if len(formats) == 0 {
		return
	}
	content, err := store.Read(file, maxSkill)
	if d := s.project.Read(formats[0], name, content); !d.IsReadme() && !d.IsNotes() {
		skill := describe(d)
		if skill.Path, skill.Host = file, host; err != nil {
			skill.Fault = "cannot be read: " + store.Cause(err).Error()
		}
		s.found = append(s.found, skill)
	}
}
