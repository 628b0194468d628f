package gate

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// AgentFiles lists, in order, the files of a snapshot that a host loads or runs.
func AgentFiles(s snapshot.Snapshot) []string {
	inv := inventoried(s).inventory()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(inv.names)), func(name string) bool { return !inv.files.Read(name).Exists })
}

// inventory is the agent files of a snapshot, and how a host comes to each.
type inventory struct {
	files   snapshot.Snapshot
	project *definition.Project
	// names has, for each file, every name that a host finds it under.
	names map[string][]string
	// plugins are the folders that have a manifest, and parts the files and folders that they and skills consist of.
	plugins, parts map[string]bool
	// roles has, for a plugin's file of settings, the usual name of a file that is read in the same way.
	roles map[string]string
	// importers has the file that imports each, and runners the file by which each runs unasked. They need not exist.
	importers, runners map[string]string
}

func takeInventory(files snapshot.Snapshot) *inventory {
	inv := &inventory{
		files: files, names: map[string][]string{}, plugins: map[string]bool{}, parts: map[string]bool{},
		roles: map[string]string{}, importers: map[string]string{}, runners: map[string]string{},
	}
	inv.project = hosts.Project(inv, hosts.Nobody)
	inv.findParts()
	hostFolders := hosts.HostFolders()
	mayHold := func(name string) bool {
		return slices.Contains(hostFolders, path.Base(name)) || inv.plugins[name] || definition.PluginByName(name) == name
	}
	lastDir, isHeld, nearBasePrompt := "", false, false // names come in order, so each folder is looked up about once
	for _, name := range files.Names() {
		if dir, _ := path.Split(name); dir != lastDir {
			lastDir, isHeld, nearBasePrompt = dir, inv.holds(strings.TrimSuffix(dir, "/")), mayHoldBasePrompt(dir)
		}
		if isHeld || inv.isPart(name) || nearBasePrompt && isBasePrompt(name) {
			inv.add(name, name, nil)
		} else if mayHold(name) && files.Read(name).IsWay() {
			inv.add(name, name, nil)
		}
	}
	inv.followImports()
	inv.followCommands()
	return inv
}

func mayHoldBasePrompt(dir string) bool {
	return slices.ContainsFunc(basePrompts, func(glob string) bool {
		folder, _, _ := strings.Cut(glob, "{")
		return folder != "" && strings.HasPrefix(dir, folder)
	})
}

// findParts finds the skills and plugins, which may be in any folder.
func (inv *inventory) findParts() {
	pluginParts := hosts.PluginParts()
	for _, name := range inv.files.Names() {
		dir, base := path.Split(name)
		dir = strings.TrimSuffix(dir, "/")
		if strings.EqualFold(base, "SKILL.md") {
			inv.addSkill(dir, name)
		}
		if parts, isManifest := pluginParts[path.Base(dir)]; isManifest {
			manifest := gjson.Parse(store.Decode(inv.files.Read(name).Text))
			inv.addPlugin(path.Dir(dir), manifest, parts)
			for _, entry := range manifest.Get("plugins").Array() {
				if source := entry.Get("source"); source.Type == gjson.String {
					inv.addPlugin(path.Join(path.Dir(dir), manifest.Get("metadata.pluginRoot").Str, source.Str), entry, parts)
				}
			}
		} else if plugin := definition.PluginByName(dir); plugin != "" && !inv.plugins[plugin] {
			if definition.IsPersonal(plugin) || hosts.InPlace(name) || strings.HasSuffix(name, "/hooks/hooks.json") {
				inv.addPlugin(plugin, gjson.Result{}, pluginParts[definition.ManifestFolder])
			}
		}
	}
}

func (inv *inventory) addSkill(dir, file string) {
	if dir != "" {
		inv.parts[dir] = true
		return
	}
	// A repository that is one skill has other things beside it.
	for _, part := range []string{file, "scripts", "references", "assets"} {
		inv.parts[part] = true
	}
}

func (inv *inventory) addPlugin(dir string, manifest gjson.Result, parts []string) {
	inv.plugins[dir] = true
	inv.roles[path.Join(dir, "settings.json")] = "plugins/p/settings.json"
	if definition.IsPersonal(dir) { // the host installs what it lists
		inv.parts[dir+"/package.json"] = true
		inv.roles[dir+"/package.json"] = "~/.claude/plugins/cache/m/p/v/package.json"
	}
	for _, part := range parts {
		inv.parts[path.Join(dir, part)] = true
	}
	for key, value := range manifest.Map() {
		if key == "commands" && value.IsObject() {
			value = value.Get("@values.#.source")
		}
		for _, place := range value.Array() {
			if key != "source" && place.Type == gjson.String && (strings.HasPrefix(place.Str, "./") || path.Ext(place.Str) == ".json") {
				inv.parts[path.Join(dir, place.Str)] = true
				inv.roles[path.Join(dir, place.Str)] = usualPlace(key)
			}
		}
	}
}

// usualPlace returns where a plugin has what a key of its manifest may put elsewhere, or "".
func usualPlace(key string) string {
	return map[string]string{
		"hooks": "hooks/hooks.json", "mcpServers": ".mcp.json", "lspServers": ".lsp.json", "monitors": "monitors/monitors.json",
	}[key]
}

// asSettings returns the name by which package power knows the file at name.
func (inv *inventory) asSettings(name string) string { return cmp.Or(inv.roles[name], name) }

// holds reports whether name is an agent file by its name or its folder.
func (inv *inventory) holds(name string) bool {
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
		if inv.isPart(name[:end]) {
			return true
		}
	}
	return false
}

// isPart is holds for the very name, whatever folder it is in.
func (inv *inventory) isPart(name string) bool {
	return inv.parts[name] || hosts.IsPlace(name) || name == "MEMORY.md" || isMarkdown(name) && inv.parts["."]
}

// add notes that a host finds file under name, and follows it if it is a link that is not among those passed on the way.
func (inv *inventory) add(file, name string, passed []string) {
	const deepest = 3 // links to folders of links multiply
	if slices.Contains(inv.names[file], name) {
		return
	}
	inv.names[file] = append(inv.names[file], name)
	if inv.files.Read(file).Kind != snapshot.Link || len(passed) == deepest || slices.Contains(passed, file) {
		return
	}
	target, inside := inv.resolve(file)
	if !inside {
		return
	}
	passed = append(passed, file)
	below := inv.below(target)
	if len(below) == 0 {
		inv.add(target, name, passed)
	}
	for _, child := range below {
		if alias := path.Join(name, strings.TrimPrefix(child, target+"/")); inv.holds(alias) {
			inv.add(child, alias, passed)
		}
	}
}

// resolve follows links. Each link on the way becomes an agent file, since it decides what a host gets.
func (inv *inventory) resolve(name string) (string, bool) {
	way := snapshot.Follow(inv.files, name)
	for _, link := range way.Links {
		if inv.names[link] == nil {
			inv.names[link] = []string{link}
		}
	}
	return way.End, !way.Outside
}

// below lists the files in a folder.
func (inv *inventory) below(dir string) []string {
	names := inv.files.Names()
	if dir == "." {
		return names
	}
	first, _ := slices.BinarySearch(names, dir+"/")
	end, _ := slices.BinarySearch(names, dir+"0") // the character after the slash
	return names[first:end]
}

func (inv *inventory) followImports() {
	importers := slices.DeleteFunc(slices.Sorted(maps.Keys(inv.names)), func(file string) bool {
		return !slices.ContainsFunc(inv.names[file], standing.Named)
	})
	for range standing.MaxHops {
		var next []string
		for _, importer := range importers {
			for _, written := range standing.Imports(inv.files.Read(importer).Text) {
				// Hosts differ on whether the import of a linked file starts at the link.
				for _, from := range slices.Concat([]string{importer}, inv.names[importer]) {
					file, inside := inv.resolve(beside(from, written))
					isPrivate := definition.IsPersonal(file) && !isMarkdown(file) // such as a key, which we must not copy
					if inside && !isPrivate && !inGit(file) && inv.importers[file] == "" && file != importer {
						inv.importers[file] = importer
						inv.add(file, file, nil)
						next = append(next, file)
					}
				}
			}
		}
		importers = next
	}
}

// beside returns the name of a path that is written in the file from.
func beside(from, written string) string {
	if path.IsAbs(written) || definition.IsPersonal(written) {
		return written
	}
	return path.Dir(from) + "/" + written
}

// defines reports whether name is a skill, an agent or a command, or lies among them.
func (inv *inventory) defines(name string) bool {
	for part := name; part != "."; part = path.Dir(part) {
		isFolder := slices.Contains([]string{"skills", "agents", "commands", "references", "assets", "scripts"}, path.Base(part))
		if isFolder && inv.holds(part) || inv.files.Read(part+"/SKILL.md").Exists {
			return true
		}
	}
	return len(inv.project.FormatsOf(name)) > 0
}
