package hosts

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

var (
	places = listPlaces()
	// placesByEnd has their patterns by the last part, in lower case, so that most paths of a tree cost one look-up.
	placesByEnd = indexPlaces()
)

// listPlaces lists the files and folders that hosts load, without braces.
func listPlaces() []string {
	return gather(func(h host.Host) (found []string) {
		for _, glob := range slices.Concat(h.Folders, h.SkillOrder, h.Surface, h.Prompts, h.Rules, h.Loads, h.Opaque) {
			found = append(found, alternatives(glob)...)
		}
		return found
	})
}

func indexPlaces() map[string][]string {
	index := map[string][]string{}
	anywhere := slices.Concat(Prompts(), gather(func(h host.Host) []string { return alternatives(slices.Concat(h.Loads, h.Opaque)...) }))
	for _, place := range places {
		glob := strings.ToLower(place)
		if !definition.IsPersonal(place) && (place[0] == '.' || slices.Contains(anywhere, place)) {
			glob = "**/" + glob
		}
		index[path.Base(glob)] = append(index[path.Base(glob)], glob)
	}
	return index
}

// alternatives writes out the braces of patterns.
func alternatives(globs ...string) (found []string) {
	for _, glob := range globs {
		before, rest, opens := strings.Cut(glob, "{")
		if !opens {
			found = append(found, glob)
			continue
		}
		choices, after, _ := strings.Cut(rest, "}")
		for choice := range strings.SplitSeq(choices, ",") {
			found = append(found, alternatives(before+choice+after)...)
		}
	}
	return found
}

// IsPlace reports whether a host loads the file, or what is in the folder, that has this very name.
func IsPlace(name string) bool {
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, strings.ToLower(name)) }
	return slices.ContainsFunc(placesByEnd[strings.ToLower(path.Base(name))], matches)
}

// InPlace reports whether name is such a place, or lies in one.
func InPlace(name string) bool {
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
		if IsPlace(name[:end]) {
			return true
		}
	}
	return false
}

// IsOpaque reports whether a host may run or allow things by the file, in ways that the gate cannot read.
func IsOpaque(name string) bool {
	holds := func(glob string) bool { return doublestar.MatchUnvalidated("**/"+glob+"{,/**}", strings.ToLower(name)) }
	return slices.ContainsFunc(gather(func(h host.Host) []string { return h.Opaque }), holds)
}

// HostFolders lists the hidden folders, such as .claude, that hold a project's places.
func HostFolders() (folders []string) {
	for _, place := range places {
		if folder, _, ok := strings.Cut(place, "/"); ok && place[0] == '.' && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// Places lists the files and folders that hosts load, in a project and under ~. Some are patterns.
func Places() []string { return slices.Clone(places) }

// PersonalPlaces lists the user's own places by their usual names.
func PersonalPlaces() []string {
	return slices.DeleteFunc(slices.Clone(places), func(name string) bool { return !definition.IsPersonal(name) })
}

// PersonalSurface lists the user's own folders whose Markdown files a proposal may change.
func PersonalSurface() []string {
	return slices.DeleteFunc(gather(func(h host.Host) []string { return slices.Concat(h.Folders, h.SkillOrder) }), func(name string) bool {
		return !definition.IsPersonal(name) || !slices.Contains([]string{"skills", "agents", "commands"}, path.Base(name))
	})
}

// PersonalPath returns where the user has the file or folder whose usual name starts with ~/, or "".
func PersonalPath(env settings.Env, name string) string { return locate(env, name) }

// PluginParts returns, for each folder that makes the one around it a plugin, what a host then loads from that one.
func PluginParts() map[string][]string {
	parts := map[string][]string{}
	for _, h := range all {
		if h.Plugin.Manifest != "" {
			parts[h.Plugin.Manifest] = append(alternatives(h.Plugin.Guarded), h.Plugin.Manifest)
		}
	}
	return parts
}
