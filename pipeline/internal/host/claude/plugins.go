package claude

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const localSettings = ".claude/settings.local.json"

// pluginRecord returns the file that says which version of each plugin is installed.
func pluginRecord(env settings.Env) string {
	return host.Dir(env, cmp.Or(env("CLAUDE_CODE_PLUGIN_CACHE_DIR"), host.Dir(env, Home(env), "plugins")), "installed_plugins.json")
}

// jsonAt reads a file of the host's. One that it cannot read either says nothing.
func jsonAt(file string) gjson.Result {
	content, _ := store.Read(file, store.MaxFile)
	return gjson.Parse(store.Decode(content.Text))
}

func installedPlugins(root string, env settings.Env) (installed []host.Installed) {
	plugins := jsonAt(pluginRecord(env)).Get("plugins").Map()
	if len(plugins) == 0 {
		return nil
	}
	disabled := map[string]bool{}
	for _, file := range []string{host.Dir(env, Home(env), "settings.json"), root + "/.claude/settings.json", root + "/" + localSettings} {
		for id, enabled := range jsonAt(file).Get("enabledPlugins").Map() {
			disabled[id] = enabled.Type == gjson.False
		}
	}
	for id, installs := range plugins {
		var chosen gjson.Result
		for _, install := range installs.Array() {
			if project := install.Get("projectPath").Str; store.Destination(project) == root || project == "" && !chosen.Exists() {
				chosen = install
			}
		}
		plugin, marketplace, _ := strings.Cut(id, "@")
		name := path.Join(usualHome, host.PluginCache, marketplace, plugin)
		dir := chosen.Get("installPath").Str
		if disabled[id] || !filepath.IsAbs(dir) || store.IsAbsent(dir) || strings.Contains(id, "/") || path.Base(path.Dir(name)) != marketplace {
			continue
		}
		installed = append(installed, host.Installed{
			Name: name, Dir: dir, Title: fmt.Sprintf("version %s of the plugin %s", filepath.Base(dir), id),
			Disable: "run: claude plugin disable " + id,
		})
	}
	return installed
}

func rememberedRules(c model.Change) int {
	before, after := gjson.Parse(store.Decode(c.Before.Text)), gjson.Parse(store.Decode(c.After.Text))
	if path.Join(path.Base(path.Dir(c.Path)), path.Base(c.Path)) != localSettings || !gjson.Valid(after.Raw) {
		return 0
	}
	was, is := before.Get("permissions.allow").Array(), after.Get("permissions.allow").Array()
	kept := len(is) > len(was) && slices.EqualFunc(was, is[:len(was)], func(a, b gjson.Result) bool { return a.Str == b.Str })
	if !kept || !slices.Equal(besidesAllow(before), besidesAllow(after)) {
		return 0
	}
	return len(is) - len(was)
}

// besidesAllow lists all that some settings say besides their allow rules. The host writes empty lists beside those.
func besidesAllow(file gjson.Result) (said []string) {
	for key, value := range file.Map() {
		if key != "permissions" {
			said = append(said, key+"="+value.Get("@ugly").Raw)
		}
	}
	for key, value := range file.Get("permissions").Map() {
		if text := value.Get("@ugly").Raw; key != "allow" && text != "[]" {
			said = append(said, "permissions."+key+"="+text)
		}
	}
	slices.Sort(said)
	return said
}
