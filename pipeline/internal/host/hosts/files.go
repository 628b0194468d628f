package hosts

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// Surface lists the folders whose Markdown files a proposal may change. Apply has its own statement of it.
func Surface() []string { return gather(func(h host.Host) []string { return h.Surface }) }

// Folders lists the places of a project's definitions.
func Folders() []string {
	return inProject(gather(func(h host.Host) []string { return slices.Concat(h.Folders, h.Plugin.Folders, h.Surface) }))
}

// PersonalFolders returns the folders of the user's own definitions: for the usual name of each, where it is.
func PersonalFolders(env settings.Env) map[string]string {
	folders := map[string]string{}
	for _, name := range gather(func(h host.Host) []string { return slices.Concat(h.Folders, h.SkillOrder) }) {
		if dir := locate(env, name); dir != "" {
			folders[name] = dir
		}
	}
	return folders
}

// SkillOrders lists, for each host that lets one skill hide another of its name, the folders in which it looks.
// The first to have the name wins.
func SkillOrders(env settings.Env) (orders [][]string) {
	for _, h := range all {
		_, missing := os.Stat(locate(env, h.Home))
		orders = append(orders, slices.DeleteFunc(slices.Clone(h.SkillOrder), func(folder string) bool {
			return missing != nil && slices.Contains(h.IfInstalled, folder)
		}))
	}
	return orders
}

// Loading returns the hosts in whose folders a file lies, by any of its paths from the root or from ~.
func Loading(paths ...string) (hosting model.Hosting) {
	holds := func(folder string) bool {
		return slices.ContainsFunc(paths, func(name string) bool { return doublestar.MatchUnvalidated(folder+"/**", name) })
	}
	var names []string
	for _, h := range all {
		holdsAtHome := func(folder string) bool { return host.Holds(h.Home, folder) && holds(folder) }
		switch {
		case slices.ContainsFunc(h.Folders, holds), slices.ContainsFunc(h.SkillOrder, holdsAtHome):
			names = append(names, h.Name)
		case slices.ContainsFunc(h.Plugin.Folders, holds):
			names, hosting.AsPlugin = append(names, h.Name+" (as a plugin)"), true
		default:
			continue
		}
		hosting.Hosts = append(hosting.Hosts, h.ID)
	}
	if len(names) > 2 {
		names = []string{names[0], "another agent"}
	}
	hosting.Host = oneOf(names)
	return hosting
}

// WhereToPut says where a project keeps skills for the hosts that most people use.
func WhereToPut() string {
	var places []string
	for _, h := range common() {
		places = append(places, cmp.Or(h.Drafts, host.SharedSkills)+" for "+h.Name)
	}
	return oneOf(places)
}

// Prompts lists the names of the files that hold standing instructions, in any folder of a project.
func Prompts() []string { return inProject(gather(func(h host.Host) []string { return h.Prompts })) }

// RuleFolders is Prompts for folders.
func RuleFolders() []string { return inProject(gather(func(h host.Host) []string { return h.Rules })) }

// PersonalPrompts returns the files and folders of the user's own standing instructions, which need not exist.
func PersonalPrompts(env settings.Env) []string {
	return locateAll(env, gather(func(h host.Host) []string { return slices.Concat(h.Prompts, h.Rules) }))
}

// BasePrompts lists, in lower case, what hosts put in every prompt besides standing instructions.
func BasePrompts() []string { return gather(func(h host.Host) []string { return h.BasePrompts }) }

// Guarded lists all that hosts load or run from a project.
func Guarded() []string {
	globs := gather(func(h host.Host) []string { return h.Guarded })
	for _, name := range slices.Concat(Prompts(), RuleFolders()) {
		globs = append(globs, "**/"+name)
	}
	return append(globs, Folders()...)
}

var logins = gather(func(h host.Host) []string { return h.Logins })

// IsLogin reports whether one of the user's hosts keeps credentials in a file, or would by default.
func IsLogin(env settings.Env, path string) bool {
	return slices.ContainsFunc(logins, func(name string) bool {
		return filepath.Base(name) == filepath.Base(path) && (env.Expand(name) == path || locate(env, name) == path)
	})
}
