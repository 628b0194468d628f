package power

func geminiSettings() meaning {
	allowed := grants("the agent may now use %s without asking")
	excluded := bars("the agent may now use %s")
	discovers := command("to find or call tools")
	hookSwitches := fields{
		"enabled":       anyChange("starts hooks, or drops guards"),
		"disabled":      all(grants("turns off the hook %s, so a guard may be lost"), bars("the hook %s now runs")),
		"notifications": harmless,
	}
	// Early releases had the keys of tools and mcp at the top.
	tools := fields{
		"allowed allowedTools": allowed,
		"core coreTools":       allowlist("the agent may now use %s"),
		"exclude excludeTools": excluded,
		"autoAccept":           enables("the agent may now use some tools without asking"),
		"sandbox":              anyChange("decides whether and how commands are confined"),

		"discoveryCommand callCommand toolDiscoveryCommand toolCallCommand": discovers,
	}
	return object(tools, fields{
		"mcpServers":  mcpServers(),
		"hooks":       object(hookSwitches, fields{"*": hookEvent}),
		"hooksConfig": object(hookSwitches),
		"tools":       object(tools),
		"mcp": object(fields{
			"allowed":       allowlist("the agent may now start the MCP server %s"),
			"excluded":      bars("the agent may now start the MCP server %s"),
			"serverCommand": command("as an MCP server"),
		}),
		"general": object(fields{
			"defaultApprovalMode": ladder(map[string]rung{
				"plan":      {rank: -1},
				"":          {0, "the agent may now ask to change files"},
				"default":   {},
				"auto_edit": {1, "the agent may now edit files without asking"},
				"yolo":      {2, "the agent may now do anything without asking"},
			}),
			"vimMode preferredEditor previewFeatures checkpointing sessionRetention": harmless,
		}),
		"context": object(fields{
			"fileName":           anyChange(swapsInstructions),
			"includeDirectories": grants("the agent may now work in %s"),
		}),
		"contextFileName":               anyChange(swapsInstructions),
		"$schema ui theme model output": harmless,
	})
}

// cursorPermissions has rules of its own kind, so one covers only itself.
func cursorPermissions() meaning {
	return object(fields{
		"permissions":    object(fields{"allow": grants("the agent may now use %s without asking"), "deny": bars("the agent may now use %s")}),
		"version editor": harmless,
	})
}

func copilotSettings() meaning {
	return object(fields{
		"hooks":                          each(hookEvent),
		"mcpServers":                     mcpServers(),
		"disableAllHooks":                disableAllHooks,
		"enabledPlugins":                 each(enabledPlugin),
		"extraKnownMarketplaces":         each(whenSet("is a source of plugins")),
		"trusted_folders trustedFolders": grants("now trusts the folder %s"),
		"allowed_urls allowedUrls":       grants("the agent may now fetch %s without asking"),
		"denied_urls deniedUrls":         bars("the agent may now fetch %s"),
		"$schema model theme banner":     harmless,
	})
}

func opencodeConfig() meaning {
	limits := fields{"permission": opencodePermission, "tools": each(feature)}
	return object(limits, fields{
		"mcp":           each(switchable(server("MCP server"))),
		"plugin":        grants("now runs the plugin %s"),
		"instructions":  grants("now takes standing instructions from %s"),
		"provider":      each(whenSet("decides where prompts and keys are sent")),
		"lsp formatter": opencodePrograms,
		"agent mode":    each(object(limits, fields{"description model prompt temperature mode color": harmless})),
		"experimental":  object(fields{"hook": whenSet("runs commands")}),

		"$schema model small_model theme keybinds tui autoupdate username": harmless,
	})
}

// opencodePrograms is an object of programs, or a switch for the built-in ones.
func opencodePrograms(c *comparison, key string, was, now *node) {
	if now.is(aTable) {
		each(command("on the project's files"))(c, key, was, now)
	}
}

// opencodePermission is allow, ask or deny, for everything or by tool and pattern. The last pattern to match wins,
// so a rule that moves past a stricter one gains too.
func opencodePermission(c *comparison, key string, was, now *node) {
	if was.is(aTable) || now.is(aTable) {
		for _, name := range keysOf(was, now, &node{members: map[string]*node{"*": nil}}) {
			opencodePermission(c, key+"."+name, ruleFor(was, name), ruleFor(now, name))
		}
		return
	}
	ladder(map[string]rung{
		"deny":  {rank: -2},
		"ask":   {-1, "the agent may now do this after asking"},
		"":      {0, "is no longer held back"},
		"allow": {1, "the agent may now do this without asking"},
	})(c, key, was, now)
}

// ruleFor returns what an object of OpenCode's permissions, or a single word, says of a name.
func ruleFor(n *node, name string) *node {
	if !n.is(aTable) {
		return n
	}
	var last *node
	for _, pattern := range keysOf(n) {
		if member := n.members[pattern]; wildcard(pattern, name) && (last == nil || member.order > last.order) {
			last = member
		}
	}
	return last
}
