package hosts

import (
	"cmp"
	"maps"
	"os"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// LogPlaces returns where a project's logs may be.
func LogPlaces(root string, env settings.Env) (places []host.Place) {
	for _, h := range all {
		if h.Logs.Places != nil {
			places = append(places, h.Logs.Places(root, env)...)
		}
	}
	return slices.DeleteFunc(places, func(p host.Place) bool { return p.Path == "" })
}

// LoggingIn names the host that keeps a project's logs in a folder, and reports whether the user is likely to have it.
func LoggingIn(dir, root string, env settings.Env) (name string, isExpected bool) {
	isDir := func(p host.Place) bool { return p.Path == dir }
	for _, h := range all {
		if h.Logs.Places != nil && slices.ContainsFunc(h.Logs.Places(root, env), isDir) {
			_, missing := os.Stat(locate(env, h.Home))
			return h.Name, missing == nil || slices.ContainsFunc(common(), func(c host.Host) bool { return c.ID == h.ID })
		}
	}
	return "", false
}

// Sessions returns the folders in which hosts keep a project's runs.
func Sessions(root string, env settings.Env) []string {
	return gather(func(h host.Host) []string {
		if h.Sessions == nil {
			return nil
		}
		return h.Sessions(root, env)
	})
}

// LogFolders returns the folders in which hosts keep logs and artifacts.
func LogFolders(root string, env settings.Env) []string {
	return append(Sessions(root, env), locateAll(env, gather(func(h host.Host) []string { return h.Logs.Folders }))...)
}

// SubagentsOf returns a reader of a log's subagents for each host that has any.
func SubagentsOf(log string) (readers []collect.Subagents) {
	for _, h := range all {
		if h.Logs.Subagents != nil {
			readers = append(readers, h.Logs.Subagents(log))
		}
	}
	return readers
}

// NamesWithLogs names the hosts whose logs we read, as alternatives.
func NamesWithLogs() string {
	var names []string
	for _, h := range all {
		if h.Logs.Places != nil {
			names = append(names, h.Name)
		}
	}
	return oneOf(names)
}

// ReadLine reads a line whose "type" is kind, and reports whether some host wrote it.
func ReadLine(r *logline.Reader, line jsonline.Value, kind []byte) (logline.Entry, bool) {
	for i := range all { // by index, since a Host is large and this runs for every line
		if read := all[i].Logs.Read; read != nil {
			if entry, ok := read(r, line, kind); ok {
				entry.Host = all[i].ID
				return entry, true
			}
		}
	}
	has := func(key string) bool { return line.Get(key).Exists() }
	for i := range all {
		if kind != nil && slices.ContainsFunc(all[i].Logs.Envelope, has) {
			return logline.Entry{Host: all[i].ID, Cwd: r.Name(line.Get("cwd"))}, true
		}
	}
	return logline.Entry{}, false
}

var tools = listTools()

func listTools() logline.Tools {
	tools := logline.Tools{}
	for _, h := range all {
		maps.Copy(tools, h.Logs.Tools)
	}
	return tools
}

// Tools says what every host's tools are for. The caller must not change it.
func Tools() logline.Tools { return tools }

// IsShell reports whether a tool's Summary is a shell command.
func IsShell(tool string) bool { return tools[tool] == logline.RunsShell }

// IsEdit reports whether a tool changes a file.
func IsEdit(tool string) bool { return tools[tool] == logline.EditsFile }

// IsRead reports whether a tool shows a file.
func IsRead(tool string) bool { return tools[tool] == logline.ReadsFile }

// ShowingUseOf returns the hosts that are sure to offer a skill and whose logs show its use, by the ids in those logs.
func ShowingUseOf(s model.Skill) []string {
	return gather(func(h host.Host) []string {
		if s.Kind != "skill" || s.AsPlugin || !h.Logs.ShowsSkills || !slices.Contains(s.Hosts, h.ID) {
			return nil
		}
		return []string{cmp.Or(h.Logs.As, h.ID)}
	})
}
