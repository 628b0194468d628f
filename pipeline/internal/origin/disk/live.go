package disk

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// live is the project, the user's own folders and the installed plugins, as they are now.
type live struct {
	project, personal snapshot.Snapshot
	// plugins are by their names, which leave out the version, so that an update is a change to the same files.
	plugins map[string]plugin
}

type plugin struct {
	host.Installed
	files snapshot.Snapshot
}

func (b *Baselines) live() live {
	p := b.project
	disk := live{snapshot.Folder(p.Root), snapshot.Personal(p.Env), map[string]plugin{}}
	if b.isHome() {
		disk.project = snapshot.Map{}
	}
	for _, installed := range hosts.InstalledPlugins(p.Root, p.Env) {
		disk.plugins[installed.Name] = plugin{installed, snapshot.Folder(installed.Dir)}
	}
	return disk
}

// isHome reports whether the root is the home folder, or above it. That holds every project, and is none itself.
func (b *Baselines) isHome() bool {
	home := b.project.Env("HOME")
	return home != "" && host.Holds(b.project.Root, store.Destination(home))
}

// scan is one reading of the disk.
type scan struct {
	disk  live
	files snapshot.Snapshot
	// followed lists the agent files, in order.
	followed []string
}

// scan may leave out the project, which can be large, unless it is needed.
func (b *Baselines) scan(needsProject bool) scan {
	if held := b.held.Load(); held != nil {
		return (*held)()
	}
	return b.scanAnew(needsProject)
}

func (b *Baselines) scanAnew(withProject bool) scan {
	s := scan{disk: b.live()}
	if !withProject {
		s.disk.project = snapshot.Map{}
	}
	s.files = snapshot.Cached(s.disk)
	parallel.Map(s.files.Names(), func(name string) bool { // most agent files, on every core
		return hosts.InPlace(name) && s.files.Read(name).Exists
	})
	s.followed = agentFiles(s.files)
	b.followed.Store(&s.followed)
	return s
}

// Hold lets all who ask share one reading of the disk until Release. It is for the console's way to its first page.
func (b *Baselines) Hold() {
	b.held.Store(new(sync.OnceValue(func() scan { return b.scanAnew(true) })))
}

// Release ends a Hold, if there is one.
func (b *Baselines) Release() { b.held.Store(nil) }

// pluginOf splits the name of a plugin's file into that of the plugin, and the rest. Both are "" for another file.
func pluginOf(name string) (plugin, rest string) {
	const depth = 6 // ~/HOME/plugins/cache/MARKETPLACE/PLUGIN
	if !definition.IsPersonal(name) {
		return "", ""
	}
	parts := strings.SplitN(name, "/", depth+1)
	if len(parts) <= depth || path.Join(parts[2:4]...) != host.PluginCache {
		return "", ""
	}
	return path.Join(parts[:depth]...), parts[depth]
}

// Names implements snapshot.Snapshot.
func (d live) Names() []string {
	names := slices.Concat(d.project.Names(), d.personal.Names())
	for dir, p := range d.plugins {
		for _, name := range p.files.Names() {
			names = append(names, dir+"/"+name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Read implements snapshot.Snapshot.
func (d live) Read(name string) snapshot.File {
	dir, rest := pluginOf(name)
	switch p, installed := d.plugins[dir]; {
	case installed:
		return p.files.Read(rest)
	case dir != "":
		return snapshot.File{}
	case definition.IsPersonal(name):
		return d.personal.Read(name)
	}
	return d.project.Read(name)
}

// agentFiles is gate.AgentFiles with the parts of installed plugins, which a host loads even without a manifest.
func agentFiles(s snapshot.Snapshot) []string {
	names, parts := gate.AgentFiles(s), slices.Concat(slices.Collect(maps.Values(hosts.PluginParts()))...)
	for _, name := range s.Names() {
		_, rest := pluginOf(name)
		if first, _, _ := strings.Cut(rest, "/"); rest != "" && slices.Contains(parts, first) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// reviewed is the files as they were last reviewed, but for those in instead.
type reviewed struct {
	ledgers ledgers
	instead snapshot.Map
}

// snapshot returns the files as instead has them now.
func (r reviewed) snapshot() snapshot.Snapshot {
	return snapshot.Cached(reviewed{r.ledgers, maps.Clone(r.instead)})
}

// Names implements snapshot.Snapshot.
func (r reviewed) Names() []string {
	names := slices.Concat(r.ledgers.names(), r.instead.Names())
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		f, replaced := r.instead[name]
		return replaced && !f.Exists
	})
}

// Read implements snapshot.Snapshot.
func (r reviewed) Read(name string) snapshot.File {
	if f, replaced := r.instead[name]; replaced {
		return f
	}
	l, _ := r.ledgers.of(name)
	return l.file(r.ledgers.latest(name))
}

// lazySet returns a test of whether a name is among some that are listed on first use, in order.
func lazySet(list func() []string) func(name string) bool {
	names := sync.OnceValue(list)
	return func(name string) bool {
		_, found := slices.BinarySearch(names(), name)
		return found
	}
}
