package definition

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Project reads the definitions in a root, where what lies around a file can decide what it is. It is safe for
// concurrent use, and looks at each plugin's manifest once. Names are paths from the root, or from ~.
type Project struct {
	files Files
	hosts Hosts

	mu        sync.Mutex
	manifests map[string]manifest
}

// Hosts is what a Project knows of one user's hosts.
type Hosts struct {
	Formats Formats
	// RunCommandsInProse reports whether one of them is set to run an inline command at any place in a skill.
	RunCommandsInProse func() bool
}

// PluginFolders are where a plugin keeps its definitions other than skills.
const PluginFolders = "{agents,commands}"

// ManifestFolder makes the folder around it a plugin.
const ManifestFolder = ".claude-plugin"

// manifest is the JSON that describes a plugin. A plugin need not have any.
type manifest struct {
	isPlugin bool
	json     string
}

// NewProject returns the project that has these files, as a user's hosts read it.
func NewProject(files Files, hosts Hosts) *Project {
	return &Project{files: files, hosts: hosts, manifests: map[string]manifest{}}
}

// PluginOf returns the folder of the plugin that the file at an absolute path is in, or "".
func (formats Formats) PluginOf(file string) string {
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		inPlugins := filepath.Base(filepath.Dir(dir)) == "plugins" && formats.Of("plugins/p"+file[len(dir):]) != nil
		if inPlugins || (Disk{Root: dir}.Exists(ManifestFolder)) {
			return dir
		}
	}
	return ""
}

// PluginOf returns the folder of the innermost plugin that name is in, or "".
func (p *Project) PluginOf(name string) string { return cmp.Or(p.plugins(name)...) }

// PluginByName returns the folder at or above dir that its place alone makes a plugin, or "".
func PluginByName(dir string) string {
	if !strings.Contains(dir, "plugins/") {
		return "" // which is quicker, for each file of a large tree
	}
	return pluginPlace.FindString(dir)
}

var pluginPlace = regexp.MustCompile(`^(?:plugins|~/\.\w+/plugins/cache/[^/]+)/[^/]+`)

func (p *Project) readManifest(dir string) manifest {
	if !p.files.Exists(path.Join(dir, ManifestFolder)) {
		return manifest{}
	}
	content, _ := p.files.Read(path.Join(dir, ManifestFolder, "plugin.json")) // it then names no paths
	return manifest{true, store.Decode(content.Text)}
}

func (p *Project) manifestIn(dir string) manifest {
	p.mu.Lock()
	defer p.mu.Unlock()
	m, known := p.manifests[dir]
	if !known {
		m = p.readManifest(dir)
		m.isPlugin = m.isPlugin || PluginByName(dir) == dir
		p.manifests[dir] = m
	}
	return m
}

// holds reports whether the plugin takes the file at name for one of its agents, commands or skills, as kind says.
func (m manifest) holds(kind, name string) bool {
	under := func(place string) bool {
		place = strings.ToLower(path.Clean(place))
		return place == "." || strings.HasPrefix(strings.ToLower(name)+"/", place+"/")
	}
	if kind != "skills" && under(kind) {
		return true
	}
	names := func(v gjson.Result) bool { return v.Type == gjson.String && under(v.Str) }
	listed := gjson.Get(m.json, kind)
	if listed.IsObject() {
		listed = listed.Get("@values.#.source")
	}
	return slices.ContainsFunc(listed.Array(), names)
}

// plugins returns the folders of the plugins that name is in, innermost first.
func (p *Project) plugins(name string) (dirs []string) {
	for dir := name; dir != path.Dir(dir); {
		if dir = path.Dir(dir); !isAboveHosts(name, dir) && p.manifestIn(dir).isPlugin {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// isAboveHosts reports whether dir, which a personal file is in, is the home folder or lies above it.
func isAboveHosts(name, dir string) bool { return IsPersonal(name) && !IsPersonal(dir) }

// FormatsOf returns each format in which a host reads the file at name.
func (p *Project) FormatsOf(name string) (found []*Format) {
	if !strings.EqualFold(path.Ext(name), ".md") {
		return nil
	}
	for _, dir := range p.plugins(name) {
		for _, kind := range []string{"agents", "commands"} {
			format := p.hosts.Formats.Of("plugins/p/" + kind + "/any.md")
			if p.manifestIn(dir).holds(kind, strings.TrimPrefix(name, dir+"/")) && !slices.Contains(found, format) {
				found = append(found, format)
			}
		}
	}
	format := p.hosts.Formats.Of(name)
	// A plugin's command may be called skill.
	if format == nil || slices.Contains(found, format) || len(found) > 0 && path.Base(name) == "skill.md" {
		return found
	}
	return append(found, format)
}

// Read reads the file at name in one of its formats.
func (p *Project) Read(f *Format, name string, content model.Content) Definition {
	d := f.Read(name, content)
	d.plugin = p.PluginOf(name)
	if !d.Exists || f.shell() == noShell {
		return d
	}
	d.powers.grants = slices.Concat(d.powers.grants, p.attachments(d))
	if f.shell() == shellAnywhere && strings.Contains(d.text, "!`") && p.hosts.RunCommandsInProse() {
		known := d.powers.grants
		more := slices.DeleteFunc(shellEvenInProse.commands(d.text), func(g grant) bool { return slices.Contains(known, g) })
		d.powers.grants = slices.Concat(known, more)
	}
	if f.Syntax == Forgiving && f.Kind == Skill && !IsPersonal(name) {
		d.Misplaced = p.wrongDepth(d)
	}
	return d
}

// wrongDepth says so if a SKILL.md is not where Claude Code looks for it, which is one folder below skills.
func (p *Project) wrongDepth(d Definition) string {
	name := d.Path
	if d.plugin != "" && d.plugin != "." {
		name = strings.TrimPrefix(name, d.plugin+"/")
		if name == path.Base(name) || p.manifestIn(d.plugin).holds("skills", name) {
			return ""
		}
	}
	_, below, _ := strings.Cut(name, "skills/")
	if strings.Count(below, "/") == 1 || p.manifestIn(".").holds("skills", d.Path) {
		return ""
	}
	// One inside another skill is that skill's template or example.
	for dir := path.Dir(path.Dir(d.Path)); dir != "."; dir = path.Dir(dir) {
		if p.files.Exists(dir + "/SKILL.md") {
			return ""
		}
	}
	return "Claude Code looks for a SKILL.md exactly one folder below skills, as in skills/NAME/SKILL.md"
}
