package codex

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// installedPlugins takes the newest folder of each plugin in the cache.
func installedPlugins(_ string, env settings.Env) (installed []host.Installed) {
	for _, marketplace := range store.Entries(pluginCache(env)) {
		for _, plugin := range store.Entries(marketplace) {
			var dir string
			var newest time.Time
			for _, version := range store.Entries(plugin) {
				if info, err := os.Stat(version); err == nil && info.IsDir() && !info.ModTime().Before(newest) {
					dir, newest = version, info.ModTime()
				}
			}
			if dir == "" {
				continue
			}
			id := filepath.Base(plugin) + "@" + filepath.Base(marketplace)
			installed = append(installed, host.Installed{
				Name: path.Join("~/.codex", host.PluginCache, filepath.Base(marketplace), filepath.Base(plugin)), Dir: dir,
				Title: fmt.Sprintf("version %s of the plugin %s", filepath.Base(dir), id), Disable: "remove " + id + " under /plugins in Codex",
			})
		}
	}
	return installed
}

func pluginCache(env settings.Env) string { return host.Dir(env, Home(env), host.PluginCache) }

func rememberedRules(c model.Change) (n int) {
	added, grew := strings.CutPrefix(c.After.Text, c.Before.Text)
	if c.Path != "~/.codex/rules/default.rules" || !grew {
		return 0
	}
	for line := range strings.Lines(strings.TrimSpace(added)) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "prefix_rule(") || !strings.HasSuffix(line, `decision="allow")`) {
			return 0
		}
		n++
	}
	return n
}
