package gate

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Tree is the root as one judging sees it. Each file is read once, so all proposals meet the same bytes.
type Tree struct {
	// Refusals says, by target, why a proposal that we made from a host's request has no result.
	Refusals map[string]model.Finding
	// Caveat, if it has a Rule, is a warning that holds for every proposal.
	Caveat model.Finding
	// Hasty keeps the search for links out of each skill's own folder. It is only for a verdict that nothing rests on.
	Hasty bool
	// Getenv leads to the user's own folders. A new tree has none.
	Getenv func(string) string

	root    string
	surface []string

	mu    sync.Mutex
	files map[string]model.Content
	// held maps a text to the copy of it that somebody keeps anyway.
	held map[model.Content]model.Content

	instructionLinks func() map[string]string
	hosted           func() hosted
	agents           func() map[string][]agent
}

// hosted is what hosts find in the root.
type hosted struct {
	agents []hostedFile
	// links lists for a real file or folder, which need not exist yet, the links by which a host gets there.
	links map[string][]string
}

// hostedFile is a file by the name that a host finds it under, and by its resolved path.
type hostedFile struct{ name, resolved string }

// agent is an agent that its host loads.
type agent struct {
	definition.Definition
	resolved string
}

// NewTree returns the tree at the resolved path root. The surface is the default one plus extraSurface.
// Files in earlier are taken to hold that content, as they did before a run was applied.
func NewTree(root string, extraSurface []string, earlier map[string]model.Content) *Tree {
	return NewSkillsTree(root, slices.Concat(defaultSurface, extraSurface), earlier)
}

// NewSkillsTree is NewTree for a root that is no project, such as a catalog: it has no surface but the given one.
func NewSkillsTree(root string, surface []string, earlier map[string]model.Content) *Tree {
	t := &Tree{root: root, surface: surface, files: map[string]model.Content{}}
	t.Getenv = func(string) string { return "" }
	maps.Copy(t.files, earlier)
	t.instructionLinks = sync.OnceValue(t.findInstructionLinks)
	t.hosted = sync.OnceValue(t.findHosted)
	t.agents = sync.OnceValue(t.readAgents)
	return t
}

func (t *Tree) read(name string) (model.Content, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if content, ok := t.files[name]; ok {
		return content, nil
	}
	content, err := store.Read(filepath.Join(t.root, name), store.MaxFile)
	if err != nil {
		return content, store.Cause(err)
	}
	t.files[name] = t.shared(content)
	return t.files[name], nil
}

// Share makes texts that equal one of these items' take no memory of their own.
func (t *Tree) Share(items []model.Item) {
	t.held = make(map[model.Content]model.Content, 2*len(items))
	for _, item := range items {
		t.held[item.Change.Before], t.held[item.Change.After] = item.Change.Before, item.Change.After
	}
}

func (t *Tree) shared(c model.Content) model.Content { return cmp.Or(t.held[c], c) }

// follow resolves name in the root, even if it is a link to a file that a proposal has yet to create.
func (t *Tree) follow(name string) (string, bool) {
	resolved, err := store.Within(t.root, name)
	if to, linkErr := os.Readlink(filepath.Join(t.root, name)); err != nil && linkErr == nil {
		if !filepath.IsAbs(to) {
			to = filepath.Join(t.root, path.Dir(name), to)
		}
		resolved, err = store.Within(t.root, strings.TrimPrefix(to, t.root+"/"))
	}
	return resolved, err == nil
}

func (t *Tree) findInstructionLinks() map[string]string {
	links := map[string]string{}
	for _, name := range linkedInstructions {
		if resolved, ok := t.follow(name); ok && resolved != name {
			links[resolved] = name
		}
	}
	return links
}

// findHosted walks the folders that hosts read. Like them it follows links, but never into a folder that it is in.
func (t *Tree) findHosted() hosted {
	h := hosted{links: map[string][]string{}}
	var walk func(dir hostedFile, inside []string)
	visit := func(file hostedFile, kind fs.FileMode, inside []string) {
		if kind&fs.ModeSymlink != 0 {
			resolved, ok := t.follow(file.resolved)
			if ok && resolved != file.name {
				h.links[resolved] = append(h.links[resolved], file.name)
			}
			info, err := os.Stat(filepath.Join(t.root, resolved))
			if !ok || err != nil {
				return
			}
			file.resolved, kind = resolved, info.Mode()
		}
		if kind.IsDir() && t.Hasty && path.Base(path.Dir(file.name)) == "skills" {
			return
		}
		if kind.IsDir() {
			walk(file, inside)
		} else if format := definition.FormatOf(file.name); format != nil && format.Kind == definition.Agent {
			h.agents = append(h.agents, file)
		}
	}
	walk = func(dir hostedFile, inside []string) {
		const deepest = 8
		if len(inside) > deepest || slices.Contains(inside, dir.resolved) || path.Base(dir.name) == "node_modules" {
			return
		}
		entries, _ := os.ReadDir(filepath.Join(t.root, dir.resolved)) // a host cannot read it either
		for _, e := range entries {
			visit(hostedFile{path.Join(dir.name, e.Name()), path.Join(dir.resolved, e.Name())}, e.Type(), append(inside, dir.resolved))
		}
	}
	for _, glob := range defaultSurface {
		dirs, _ := doublestar.Glob(os.DirFS(t.root), glob) // the patterns are ours, and valid
		for _, dir := range dirs {
			visit(hostedFile{dir, dir}, fs.ModeSymlink, nil)
		}
	}
	return h
}

// namesOf returns every name under which a host may read the real file.
func (t *Tree) namesOf(resolved, asked string) []string {
	names := []string{resolved, asked}
	for above := resolved; above != path.Dir(above); above = path.Dir(above) {
		for _, link := range t.hosted().links[above] {
			names = append(names, link+resolved[len(above):])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// readAgents returns the agents that load today, by identity.
func (t *Tree) readAgents() map[string][]agent {
	agents := map[string][]agent{}
	for _, file := range t.hosted().agents {
		content, _ := t.read(file.resolved) // an unreadable file does not load
		if d := definition.FormatOf(file.name).Read(file.name, content); d.Loads() {
			agents[d.Identity()] = append(agents[d.Identity()], agent{d, file.resolved})
		}
	}
	return agents
}
