package hosts

import (
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// InstalledPlugins lists the plugins that the user's hosts load in a project.
func InstalledPlugins(root string, env settings.Env) (installed []host.Installed) {
	for _, h := range all {
		if h.Plugin.Installed != nil {
			installed = append(installed, h.Plugin.Installed(root, env)...)
		}
	}
	return installed
}

// PluginRecords lists the files and folders that change when a plugin is installed or updated.
func PluginRecords(env settings.Env) (paths []string) {
	for _, h := range all {
		if h.Plugin.Record != nil && h.Plugin.Record(env) != "" {
			paths = append(paths, h.Plugin.Record(env))
		}
	}
	return paths
}
