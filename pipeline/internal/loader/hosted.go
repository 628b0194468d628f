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
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// InRoot lists the definitions in the root's usual folders and in those that the globs name, as they are on the disk.
func InRoot(root string, globs []string) []model.Skill {
	l := listing{root: root, project: hosts.Project(hosts.Disk(root, hosts.Nobody), hosts.Nobody), seen: map[string]bool{}}
	folders := hosts.Folders()
	l.isPlugin = hosts.Formats().PluginOf(filepath.Join(root, "agents")) == root
	if l.isPlugin {
		folders = append(folders, definition.PluginFolders)
	}
	for _, glob := range slices.Concat(folders, globs) {
		dirs, _ := doublestar.Glob(os.DirFS(root), glob) // the settings have checked the pattern
		for _, dir := range dirs {
			l.walk(dir, nil)
		}
	}
	return l.found
}

type listing struct {
	root     string
	isPlugin bool
	project  *definition.Project
	seen     map[string]bool
	found    []model.Skill
}

// walk follows links, as hosts do, but never into a folder that it is in.
func (l *listing) walk(name string, inside []fs.FileInfo) {
	const deepest = 8
	file := filepath.Join(l.root, name)
	info, err := os.Stat(file)
	if err != nil || l.seen[name] || len(inside) > deepest || path.Base(name) == "node_modules" ||
		slices.ContainsFunc(inside, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }) {
		return
	}
	l.seen[name] = true
	if info.IsDir() {
		entries, _ := os.ReadDir(file) // a host cannot read it either
		for _, e := range entries {
			l.walk(path.Join(name, e.Name()), append(inside, info))
		}
		return
	}
	formats := l.project.FormatsOf(name)
	if len(formats) == 0 {
		return
	}
	content, err := store.Read(file, maxSkill)
	if d := l.project.Read(formats[0], name, content); !d.IsReadme() && !d.IsNotes() {
		skill := describe(d)
		skill.Path, skill.Hosting = file, l.hosting(name)
		if err != nil {
			skill.Fault = "cannot be read: " + store.Cause(err).Error()
		}
		l.found = append(l.found, skill)
	}
}

func (l *listing) hosting(name string) model.Hosting {
	if l.isPlugin && doublestar.MatchUnvalidated(definition.PluginFolders+"/**", name) {
		name = "plugins/root/" + name
	}
	return hosts.Loading(name)
}
