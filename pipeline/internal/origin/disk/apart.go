package disk

import (
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
)

// Waiting is a file whose change waits.
type Waiting struct {
	Change
	// Plugin names the version of the plugin that the file belongs to, if it does.
	Plugin string
}

// InPlugin returns the plugin that a file belongs to, and the file's path in that. Both are "" for another file.
func InPlugin(name string) (plugin, file string) {
	dir, file := pluginOf(name)
	return dir[strings.LastIndexByte(dir, '/')+1:], file
}

// Personal lists the changes that wait under ~ and in the plugins that this project loads.
func (b *Baselines) Personal() ([]Waiting, error) {
	k, err := b.look()
	return slices.DeleteFunc(k.waiting(), func(w Waiting) bool { return !definition.IsPersonal(w.Name) }), err
}

// Apart lists the changes that wait here, less those that first.Personal lists. It leaves those files unread, so that
// a look at many projects reads them once.
func (b *Baselines) Apart(first *Baselines) ([]Waiting, error) {
	ls, err := b.loadWith(&first.loaded)
	if err != nil || !ls.project.isPinned() {
		return nil, err
	}
	disk := b.live()
	disk.personal = unlisted{disk.personal}
	for _, shared := range hosts.InstalledPlugins(first.project.Root, first.project.Env) {
		if disk.plugins[shared.Name].Dir == shared.Dir {
			delete(disk.plugins, shared.Name)
		}
	}
	files := snapshot.Cached(disk)
	s := scan{disk, files, agentFiles(files)}
	isFollowed := lazySet(func() []string { return s.followed })
	return b.compare(ls, s, func(name string) bool {
		if !definition.IsPersonal(name) {
			return true
		}
		if dir, _ := pluginOf(name); dir != "" {
			return disk.plugins[dir].Installed != host.Installed{}
		}
		return b != first && isFollowed(name) && !hosts.InPlace(name) // the project imports or runs it
	}).waiting(), nil
}

// unlisted has only the files that are asked for by name.
type unlisted struct{ snapshot.Snapshot }

func (unlisted) Names() []string { return nil }

func (k *look) waiting() []Waiting {
	all := make([]Waiting, len(k.changes))
	for i, c := range k.changes {
		dir, _ := pluginOf(c.Name)
		all[i] = Waiting{c, k.disk.plugins[dir].Title}
	}
	return all
}
