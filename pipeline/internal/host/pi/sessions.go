package pi

import (
	"bufio"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Layout says where pi, or a fork of it, keeps its sessions.
type Layout struct {
	// Prefix starts the names of its variables.
	Prefix string
	// Folders are its own, in a project and below ~.
	Folders []string
}

// Sessions returns the folders that may hold the sessions of root.
func (l Layout) Sessions(root string, env settings.Env) (dirs []string) {
	for _, place := range l.Places(root, env) {
		if !place.Unlisted {
			dirs = append(dirs, place.Path)
		}
	}
	return dirs
}

// Places returns every folder that the variables and settings name, since earlier sessions stay where they were written.
func (l Layout) Places(root string, env settings.Env) []host.Place {
	places := []host.Place{{Path: host.Dir(env, env(l.Prefix+"_CODING_AGENT_SESSION_DIR"))}}
	homes := []string{host.Dir(env, env(l.Prefix+"_CODING_AGENT_DIR"))}
	for _, folder := range l.Folders {
		if dir := sessionDir(filepath.Join(root, folder), root, env); dir != "" && belongsTo(root, dir, env) {
			places = append(places, host.Place{Path: dir, Shared: !host.Holds(root, dir)})
		}
		home := host.Dir(env, "~", folder, "agent")
		if _, err := os.Stat(home); err == nil {
			homes = append(homes, home)
		}
	}
	name := "--" + strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(root, "/")) + "--"
	for _, home := range homes {
		dir := sessionDir(home, root, env)
		places = append(places,
			host.Place{Path: dir, Shared: !host.Holds(root, dir)},
			host.Place{Path: host.Dir(env, home, "sessions", name), ByName: true})
		for _, inner := range store.Entries(host.Dir(env, home, "sessions")) {
			if base := filepath.Base(inner); base != name && strings.HasPrefix(base, strings.TrimSuffix(name, "-")) {
				places = append(places, host.Place{Path: inner, Shared: true, Unlisted: true})
			}
		}
	}
	return slices.DeleteFunc(places, func(p host.Place) bool { return p.Path == "" })
}

// sessionDir returns the resolved folder that the settings in a folder choose for the sessions of root, or "".
func sessionDir(folder, root string, env settings.Env) string {
	if folder == "" {
		return ""
	}
	content, _ := store.Read(filepath.Join(folder, "settings.json"), store.MaxFile) // the host cannot read it either
	dir := env.Expand(gjson.Get(store.Decode(content.Text), "sessionDir").Str)
	if dir == "" {
		return ""
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(root, dir)
	}
	dir, _ = store.Resolve(dir) // nor can it write to what does not resolve
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return ""
	}
	return dir
}

// belongsTo reports whether a folder that a project's settings name is really that of its sessions. What is in a session
// folder may be cited and sent to a model, so a project must not be able to name just any of the user's.
func belongsTo(root, dir string, env settings.Env) bool {
	if host.Holds(root, dir) {
		return true
	}
	if host.Holds(dir, store.Destination(env("HOME"))) {
		return false
	}
	entries, _ := os.ReadDir(dir) // it then holds no session
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return filepath.Ext(e.Name()) == ".jsonl" && host.Holds(root, startedIn(filepath.Join(dir, e.Name())))
	})
}

// startedIn returns the folder that a session's header names, or "".
func startedIn(log string) string {
	f, _, err := store.Open(log)
	if err != nil {
		return ""
	}
	defer f.Close()
	lines := bufio.NewScanner(f)
	if !lines.Scan() || gjson.Get(lines.Text(), "type").Str != "session" {
		return ""
	}
	return gjson.Get(lines.Text(), "cwd").Str
}
