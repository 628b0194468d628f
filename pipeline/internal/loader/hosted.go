package loader

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// InRoot lists the definitions in the root's usual folders and in those that the globs name, as they are on the disk.
func InRoot(root string, globs []string) []model.Skill {
	l := newListing(root, hosts.Nobody)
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

// Personal lists the user's own definitions. One that links lead to from several hosts' folders is listed once.
func Personal(env settings.Env) (found []model.Skill) {
	homes, at, names := hosts.Homes(env), map[string]int{}, map[string][]string{}
	for _, folder := range hosts.PersonalSurface() {
		l := newListing("", env)
		l.walk(folder, nil)
		dir := l.disk.Path(folder)
		for _, s := range l.found {
			rest, file := strings.TrimPrefix(s.Path, dir), store.Destination(s.Path)
			if strings.HasPrefix(rest, "/.") {
				continue // a host keeps the skills that it ships in a hidden folder
			}
			if names[file] == nil {
				target, _, _ := homes.Within(folder + rest) // a link that leads elsewhere has only its own name
				s.Personal, s.Target, s.Path = true, cmp.Or(target, folder+rest), store.Destination(dir)+rest
				at[file], found = len(found), append(found, s)
			}
			names[file] = append(names[file], folder+rest)
			found[at[file]].Hosting = hosts.Loading(names[file]...)
		}
	}
	return found
}

func newListing(root string, env settings.Env) *listing {
	disk := hosts.Disk(root, env)
	return &listing{disk: disk, project: hosts.Project(disk, env), seen: map[string]bool{}}
}

type listing struct {
	disk     definition.Disk
	isPlugin bool
	project  *definition.Project
	seen     map[string]bool
	found    []model.Skill
}

// walk follows links, as hosts do, but never into a folder that it is in.
func (l *listing) walk(name string, inside []fs.FileInfo) {
	const deepest = 8
	file := l.disk.Path(name)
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
		if len(skill.Hosts) == 0 {
			skill.Advice = "no agent loads this folder; skills go in " + hosts.WhereToPut()
		}
		if err != nil {
			skill.Fault = "cannot be read: " + store.Cause(err).Error()
		}
		l.found = append(l.found, skill)
	}
}

func (l *listing) hosting(name string) model.Hosting {
	if l.isPlugin && (strings.HasPrefix(name, "skills/") || doublestar.MatchUnvalidated(definition.PluginFolders+"/**", name)) {
		name = "plugins/root/" + name
	}
	return hosts.Loading(name)
}
