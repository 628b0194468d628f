package hosts

import (
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// All returns every host. The caller must not change them.
func All() []host.Host { return all }

// Get returns the host that has the id, or the zero Host.
func Get(id string) host.Host {
	if i := slices.IndexFunc(all, func(h host.Host) bool { return h.ID == id }); i >= 0 {
		return all[i]
	}
	return host.Host{}
}

// Nobody is the environment of a user who has no folders.
func Nobody(string) string { return "" }

// gather joins one list of every host, and leaves out what is repeated.
func gather(list func(host.Host) []string) (found []string) {
	for _, h := range all {
		for _, item := range list(h) {
			if !slices.Contains(found, item) {
				found = append(found, item)
			}
		}
	}
	return found
}

// inProject leaves out the user's own paths.
func inProject(names []string) []string { return slices.DeleteFunc(names, definition.IsPersonal) }

// locate returns where the user has the file or folder whose usual name starts with ~/, or "".
func locate(env settings.Env, name string) string {
	if !definition.IsPersonal(name) {
		return ""
	}
	for _, h := range all {
		if h.FindHome != nil && host.Holds(h.Home, name) {
			return host.Dir(env, h.FindHome(env), name[len(h.Home):])
		}
	}
	return host.Dir(env, name)
}

// locateAll is locate for each name. It leaves out those that are nowhere.
func locateAll(env settings.Env, names []string) (paths []string) {
	for _, name := range names {
		if path := locate(env, name); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// oneOf lists names as alternatives.
func oneOf(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}
