package gate

import (
	"io/fs"
	"maps"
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

// hosted is what hosts find in the root and in the user's own folders.
type hosted struct {
	files []hostedFile
	// links lists for a real file or folder, which need not exist yet, the links by which a host gets there.
	links map[string][]string
}

// hostedFile is a file by the name that a host finds it under, and by its resolved path.
// That is a path from the root, unless the file lies outside it.
type hostedFile struct{ name, resolved string }

// loaded is a definition that its host loads.
type loaded struct {
	definition.Definition
	resolved string
}

// shown returns the path by which a reviewer finds the file.
func (l loaded) shown() string {
	if definition.IsPersonal(l.Path) {
		return "your own " + l.resolved
	}
	return l.Path
}

// findHosted walks the folders that hosts read. Like them it follows links, but never into a folder that it is in.
func (t *Tree) findHosted() hosted {
	const deepest = 8
	h := hosted{links: map[string][]string{}}
	seen := map[string]bool{}
	var visit func(file hostedFile, kind fs.FileMode, inside []string)
	visit = func(file hostedFile, kind fs.FileMode, inside []string) {
		if seen[file.name] {
			return
		}
		seen[file.name] = true
		if kind&fs.ModeSymlink != 0 {
			file.resolved = t.relative(store.Destination(t.absolute(file.resolved)))
			if file.resolved != file.name {
				h.links[file.resolved] = append(h.links[file.resolved], file.name)
			}
			info, err := os.Stat(t.absolute(file.resolved))
			if err != nil {
				return
			}
			kind = info.Mode()
		}
		switch {
		case !kind.IsDir():
			h.files = append(h.files, file)
		case t.Hasty && path.Base(path.Dir(file.name)) == "skills":
		case len(inside) > deepest || slices.Contains(inside, file.resolved):
		case path.Base(file.name) != "node_modules" && path.Base(file.name) != ".git":
			entries, _ := os.ReadDir(t.absolute(file.resolved)) // a host cannot read it either
			if isElsewhere(file.resolved) && slices.ContainsFunc(entries, isSkill) {
				entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !isSkill(e) }) // the rest has no name to take
			}
			for _, e := range entries {
				child := hostedFile{path.Join(file.name, e.Name()), filepath.Join(file.resolved, e.Name())}
				visit(child, e.Type(), append(inside, file.resolved))
			}
		}
	}
	for _, glob := range slices.Concat(hosts.Folders(), t.surface, []string{definition.PluginFolders}) {
		dirs, _ := doublestar.Glob(os.DirFS(t.root), glob) // the settings have checked the pattern
		for _, dir := range dirs {
			visit(hostedFile{dir, dir}, fs.ModeSymlink, nil)
		}
	}
	personal := hosts.PersonalFolders(t.Getenv)
	for _, name := range slices.Sorted(maps.Keys(personal)) {
		visit(hostedFile{name, personal[name]}, fs.ModeSymlink, nil)
	}
	return h
}

func isElsewhere(name string) bool { return filepath.IsAbs(name) || definition.IsPersonal(name) }

func isSkill(e fs.DirEntry) bool { return e.Name() == "SKILL.md" }

// namesOf returns every name under which a host may read the real file.
func (t *Tree) namesOf(resolved, asked string) []string {
	names := []string{resolved, asked}
	for above := resolved; above != path.Dir(above); above = path.Dir(above) {
		for _, link := range t.hosted().links[above] {
			names = append(names, link+resolved[len(above):])
		}
	}
	for _, link := range t.hosted().links["."] { // a root that is one skill, linked into a host's folder
		names = append(names, link+"/"+resolved)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// load returns the definitions of these kinds that load today.
func (t *Tree) load(kinds ...definition.Kind) (found []loaded) {
	for _, file := range t.hosted().files {
		for _, format := range t.project().FormatsOf(file.name) {
			if !slices.Contains(kinds, format.Kind) {
				continue
			}
			content, _ := t.read(file.resolved) // an unreadable file does not load
			if d := t.project().Read(format, file.name, content); d.Loads() && d.Misplaced == "" {
				found = append(found, loaded{d, file.resolved})
			}
		}
	}
	return found
}

// readAgents returns the agents that load today, by identity.
func (t *Tree) readAgents() map[string][]loaded {
	agents := map[string][]loaded{}
	for _, a := range t.load(definition.Agent) {
		agents[a.Identity()] = append(agents[a.Identity()], a)
	}
	return agents
}

// with returns the definition as it is once the changes are made.
func (t *Tree) with(changes map[string]model.Content, l loaded) loaded {
	if content, changed := changes[l.resolved]; changed {
		l.Definition = t.project().Read(l.Format, l.Path, content)
	}
	return l
}
