package power

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

func manifest() meaning { return object(manifestFields()) }

// manifestFields are the keys of plugin.json, all of which a marketplace's entry may hold too.
func manifestFields() fields {
	events := each(hookEvent)
	hooks := func(c *comparison, key string, was, now *node) {
		events(c, key, eventsOf(was), eventsOf(now))
	}
	watchers := part("monitors/monitors.json", aList, monitors)
	return fields{
		"hooks":        part("hooks/hooks.json", aTable, hooks),
		"mcpServers":   part(".mcp.json", aTable, mcpFile()),
		"lspServers":   part(".lsp.json", aTable, lspFile()),
		"monitors":     watchers,
		"experimental": object(fields{"monitors": watchers, "themes": harmless}),
		"commands":     definitions("commands"),
		"agents":       definitions("agents"),
		"workflows":    definitions("workflows"),
		"outputStyles": definitions("output-styles"),
		"dependencies": grants("also installs the plugin %s"),
		"channels":     grants("now takes messages from outside through %s"),
		"apps":         whenSet("connects apps"),
		"settings":     pluginSettings(),
		"userConfig": each(func(c *comparison, key string, was, now *node) {
			whenSet("asks the person for a value that hooks and servers get")(c, key,
				was.without("title", "description"), now.without("title", "description"))
		}),
		"defaultEnabled": all(typed(aSwitch), ladder(map[string]rung{
			"false": {rank: -1}, "true": {}, "": {0, "the plugin is now on as soon as it is installed"},
		})),

		"$schema name displayName version description author homepage repository license keywords": harmless,
		"skills metadata interface category tags themes":                                           harmless,
	}
}

// eventsOf returns a manifest's hooks, which it may wrap as hooks.json does.
func eventsOf(n *node) *node {
	events := newTable(n.line)
	merge(events, n.without("hooks", "description"))
	if wrapped := n.get("hooks"); wrapped != nil {
		merge(events, wrapped)
	}
	return events
}

// part is a key that names files, or holds in place what one of them would. The usual file loads unnamed.
func part(usual string, inline kind, m meaning) meaning {
	split := func(n *node) (files, held *node) {
		files, held = &node{kind: aList}, &node{kind: inline, members: map[string]*node{}}
		for _, item := range n.list() {
			switch {
			case item.is(aString) && path.Clean(item.text) == usual:
			case item.is(aString):
				files.items = append(files.items, &node{kind: aString, text: path.Clean(item.text), line: item.line})
			case inline == aList:
				held.items = append(held.items, item)
			default:
				merge(held, item)
			}
		}
		return files, held
	}
	return func(c *comparison, key string, was, now *node) {
		filesBefore, before := split(was)
		filesAfter, after := split(now)
		grants("now runs what %s lists")(c, key, filesBefore, filesAfter)
		m(c, key, before, after)
	}
}

// merge adds the keys of one object to another. Lists of one key add up.
func merge(into, from *node) {
	for key, value := range from.members {
		held := into.members[key]
		switch {
		case held.is(aList) && value.is(aList):
			value = &node{kind: aList, line: held.line, items: slices.Concat(held.items, value.items)}
		case held.is(aTable) && value.is(aTable):
			both := newTable(held.line)
			merge(both, held)
			merge(both, value)
			value = both
		}
		into.members[key] = value
	}
}

// definitions is a key whose paths take the place of a plugin's usual folder.
func definitions(usual string) meaning {
	folder := &node{kind: aString, text: usual}
	return func(c *comparison, key string, was, now *node) {
		covered := func(n *node, by []*node) bool {
			return slices.ContainsFunc(by, func(held *node) bool { return includes(held, n) })
		}
		if was != nil && now == nil && !c.deleted && !covered(folder, was.list()) {
			c.gain(at(was, nil), "it removes %s, so all that is in the folder `%s` now loads", key, usual)
		}
		for _, entry := range beyond(now, was) {
			switch {
			case covered(entry, was.list()), was == nil && includes(folder, entry):
			case includes(folder, entry):
				c.warn(pathAdded, at(nil, entry), "%s now also loads %s", key, entry.shown())
			default:
				c.gain(at(nil, entry), "the plugin now loads %s as %s, with whatever tools it grants", entry.shown(), lastKey(key))
			}
		}
	}
}

func lspFile() meaning { return each(server("language server")) }

func monitors(c *comparison, key string, was, now *node) {
	c.expect(key, now, aList)
	each(func(c *comparison, key string, was, now *node) {
		command("in the background")(c, key, was, now)
		if was != nil && now != nil && cmp.Or(was.get("when").scalar(), "always") != "always" {
			anyChange("decides when it starts")(c, key+".when", was.get("when"), now.get("when"))
		}
	})(c, "monitors", byName(was), byName(now))
}

// pluginSettings is the little of Claude Code's settings that a plugin can set.
func pluginSettings() meaning {
	return object(fields{
		"agent":              anyChange(swapsInstructions),
		"subagentStatusLine": command("to draw the status line"),
		"$schema":            harmless,
		"*":                  ignored,
	})
}

// pluginPackages is a plugin's package.json.
func pluginPackages() meaning {
	return object(fields{
		"dependencies optionalDependencies devDependencies": each(whenSet("is installed without asking")),

		"*": harmless,
	})
}

func marketplace() meaning {
	entry := object(manifestFields(), fields{
		"source": pluginSource,
		"policy": harmless,
		"strict": func(c *comparison, key string, was, now *node) {
			if was.scalar() == "false" && now.scalar() != "false" {
				c.gain(at(was, now), "the plugin's own manifest now counts too (%s)", key)
			}
		},
		"headers headersHelper": whenSet("is used to fetch the plugin"),
	})
	offered := each(func(c *comparison, key string, was, now *node) {
		if now == nil {
			c.lose("the plugin `%s`", lastKey(key))
			return
		}
		entry(c, key, was, now)
	})
	return object(fields{
		"plugins": func(c *comparison, key string, was, now *node) {
			c.expect(key, now, aList)
			offered(c, key, byName(was), byName(now))
		},
		"metadata":                            object(fields{"*": harmless, "pluginRoot": pluginRoot}),
		"allowCrossMarketplaceDependenciesOn": grants("the agent may now install plugins from %s"),

		"$schema name owner description version interface homepage repository license author keywords": harmless,
	})
}

// pluginRoot is the folder from which a marketplace's sources start.
func pluginRoot(c *comparison, key string, was, now *node) {
	if was != nil || !filepath.IsLocal(now.scalar()) {
		anyChange("is where the plugins are taken from")(c, key, was, now)
	}
}

// pluginSource gains when the plugin comes from another place, or when its pin goes or moves.
func pluginSource(c *comparison, key string, was, now *node) {
	name := strings.TrimSuffix(strings.TrimPrefix(key, "plugins."), ".source")
	if now.get("source").scalar() == "command" {
		command("in each session, to make the plugin")(c, key, was, now)
		return
	}
	pin := func(n *node) *node { return cmp.Or(n.get("sha"), n.get("sha256")) }
	place := func(n *node) string {
		if folder := localFolder(n); folder != "" {
			return "`" + folder + "`"
		}
		return n.without("sha", "sha256", "ref").String()
	}
	switch {
	case now == nil:
	case was == nil && filepath.IsLocal(localFolder(now)):
		c.note("offers the plugin `%s`, from %s", name, place(now)) // its files are judged themselves
	case place(was) != place(now):
		scripts := ""
		if now.get("source").scalar() == "npm" {
			scripts = ", and runs its install scripts"
		}
		c.gain(at(was, now), "the plugin `%s` now comes from %s%s", name, place(now), scripts)
	case pin(was) != nil && pin(now) == nil:
		c.gain(at(pin(was), nil), "the plugin `%s` is no longer pinned, so its code can change unseen", name)
	case pin(was) != nil && !same(pin(was), pin(now)):
		c.gain(at(nil, pin(now)), "the plugin `%s` is now pinned to other code, %s", name, pin(now).shown())
	case pin(was) == nil && !same(was.get("ref"), now.get("ref")):
		c.gain(at(was.get("ref"), now.get("ref")), "the plugin `%s` now follows another branch or tag", name)
	}
}

// localFolder returns the folder of a source that is in the marketplace itself, or "".
func localFolder(source *node) string {
	if source.get("source").scalar() == "local" {
		source = source.get("path")
	}
	if source.scalar() == "" || strings.Contains(source.text, ":") {
		return ""
	}
	return path.Clean(source.text)
}
