package gate

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Tree is the root as one judging sees it. Each file is read once, so all proposals meet the same bytes.
type Tree struct {
	// Hasty keeps the search out of each skill's own folder, and looks for no imports. It is only for a verdict that nothing rests on.
	Hasty bool
	// Getenv leads to the user's own folders. A new tree has none.
	Getenv func(string) string
	// Finder looks for standing instructions. One that outlives the tree makes the next judging quicker.
	Finder *standing.Finder

	// around is the disk for proposals, and a snapshot for changes that have been made. Only the first has a root.
	around  definition.Files
	root    string
	surface []string

	mu    sync.Mutex
	files map[string]model.Content
	// held maps a text to the copy of it that somebody keeps anyway.
	held map[model.Content]model.Content

	// applied has the files that are taken as they were before an apply.
	applied map[string]model.Content

	project      func() *definition.Project
	inventory    func() *inventory
	instructions func() []standing.File
	homes        func() store.Homes
	hosted       func() hosted
	agents       func() map[string][]loaded
	skills       func() []loaded
}

// NewTree returns the tree at the resolved path root. The surface is the default one plus extraSurface.
// Files in earlier are taken to hold that content, as they did before a run was applied.
func NewTree(root string, extraSurface []string, earlier map[string]model.Content) *Tree {
	return NewSkillsTree(root, slices.Concat(hosts.Surface(), hosts.PersonalSurface(), extraSurface), earlier)
}

// NewSkillsTree is NewTree for a root that is no project, such as a catalog: it has no surface but the given one.
func NewSkillsTree(root string, surface []string, earlier map[string]model.Content) *Tree {
	t := newTree()
	t.root, t.surface, t.applied = root, surface, earlier
	maps.Copy(t.files, earlier)
	t.around = hosts.Disk(root, func(key string) string { return t.Getenv(key) })
	t.homes = sync.OnceValue(func() store.Homes { return hosts.Homes(t.Getenv) })
	t.instructions = sync.OnceValue(func() []standing.File { return t.Finder.Files(root, t.Getenv) })
	t.hosted = sync.OnceValue(t.findHosted)
	t.inventory = sync.OnceValue(func() *inventory {
		return takeInventory(snapshot.Cached(snapshot.WithPersonal(snapshot.Folder(root), snapshot.Personal(t.Getenv))))
	})
	return t
}

// treeOf returns the tree that holds a snapshot's files. It never looks at the disk.
func treeOf(s snapshot.Snapshot) *Tree {
	t, inv := newTree(), inventoried(s).inventory()
	t.around, t.hosted = inv, sync.OnceValue(inv.hosted)
	t.inventory = func() *inventory { return inv }
	return t
}

func newTree() *Tree {
	t := &Tree{files: map[string]model.Content{}, Getenv: hosts.Nobody, Finder: &standing.Finder{}}
	t.project = sync.OnceValue(func() *definition.Project { return hosts.Project(t.around, t.Getenv) })
	t.agents = sync.OnceValue(t.readAgents)
	t.skills = sync.OnceValue(func() []loaded { return t.load(definition.Skill, definition.Command) })
	return t
}

func (t *Tree) read(name string) (model.Content, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if content, ok := t.files[name]; ok {
		return content, nil
	}
	content, err := t.around.Read(name)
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

// absolute returns the whole path of a file on disk.
func (t *Tree) absolute(name string) string { return hosts.Disk(t.root, t.Getenv).Path(name) }

// relative undoes absolute for a resolved path.
func (t *Tree) relative(file string) string {
	if name, err := filepath.Rel(t.root, file); err == nil && filepath.IsLocal(name) {
		return name
	}
	for _, usual := range slices.Sorted(maps.Keys(t.homes())) {
		if rest, inside := strings.CutPrefix(file, t.homes()[usual]+"/"); inside {
			return usual + "/" + rest
		}
	}
	return file
}
