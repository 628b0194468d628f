package power

import "strings"

const swapsInstructions = "swaps, hides or adds standing instructions"

// claudeSettings is Claude Code's settings.json and settings.local.json.
func claudeSettings() meaning {
	return object(claudeCommands(), claudePreferences(), fields{
		"permissions": all(permissionRules, hiddenRules, object(fields{
			"allow ask deny":               ruleList,
			"additionalDirectories":        grants("the agent may now work in %s"),
			"defaultMode":                  defaultMode,
			"disableBypassPermissionsMode": disables("the agent may now be started with no permission checks"),
			"disableAutoMode":              disables("the agent may now be put in auto mode"),
		})),
		"disableAutoMode": disables("the agent may now be put in auto mode"),
		"sandbox":         all(sandboxEndsPrompts, claudeSandbox()),
		"hooks":           each(groupedHooks),
		"disableAllHooks": disableAllHooks,
		"env":             each(anyChange("reaches the agent and every command that it runs")),

		"enableAllProjectMcpServers": enables("now starts every server in .mcp.json without asking"),
		"enabledMcpjsonServers":      grants("now starts the MCP server %s without asking"),

		"disabledMcpjsonServers deniedMcpServers": bars("the agent may now start the MCP server %s"),

		"allowedMcpServers":      allowlist("the agent may now start the MCP server %s"),
		"allowedHttpHookUrls":    allowlist("a hook may now send to %s"),
		"httpHookAllowedEnvVars": allowlist("a hook may now send the variable %s"),
		"enabledPlugins":         each(enabledPlugin),
		"extraKnownMarketplaces": each(whenSet("is a source of plugins")),

		"disableSkillShellExecution": restrains(true, "skills may now run commands as they load"),
		"disableClaudeAiConnectors":  restrains(true, "the agent may now use the connectors of claude.ai"),
		"disableRemoteControl":       restrains(true, "the agent may now be controlled from another device"),
		"disableWorkflows":           restrains(true, "the agent may now run workflows"),
		"isolatePeerMachines":        restrains(true, "the agent may now reach sessions on other machines without asking"),

		"agent outputStyle autoMemoryDirectory": all(typed(aString), anyChange(swapsInstructions)),
		"skillOverrides":                        each(anyChange(swapsInstructions)),
		"claudeMdExcludes": all(typed(aList), func(c *comparison, key string, was, now *node) {
			if len(beyond(was, now))+len(beyond(now, was)) > 0 {
				anyChange(swapsInstructions)(c, key, was, now)
			}
		}),

		"skipDangerousModePermissionPrompt": onlyFrom(local, enables("no longer warns before it drops all permission checks")),

		"autoMode":       onlyFrom(personal, anyChange("decides what auto mode approves")),
		"pluginConfigs":  onlyFrom(personal, each(whenSet("a plugin's hooks and servers are given"))),
		"processWrapper": onlyFrom(personal, command("around its own processes")),

		// Only an administrator's file can set these.
		"policyHelper strictKnownMarketplaces blockedMarketplaces allowManagedHooksOnly": ignored,
		"allowManagedPermissionRulesOnly allowManagedMcpServersOnly":                     ignored,
	})
}

func claudeCommands() fields {
	return fields{
		"apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh": all(typed(aString), command("to get credentials")),

		"otelHeadersHelper":             all(typed(aString), command("to make headers for telemetry")),
		"statusLine subagentStatusLine": all(typed(aTable), command("to draw the status line")),
		"fileSuggestion":                all(typed(aTable), command("to suggest files")),
	}
}

func claudePreferences() fields {
	return fields{
		"$schema model language theme effortLevel plansDirectory autoUpdatesChannel editorMode": typed(aString),
		"includeCoAuthoredBy alwaysThinkingEnabled spinnerTipsEnabled respectGitignore verbose": typed(aSwitch),
		"cleanupPeriodDays": typed(aNumber),

		"attribution companyAnnouncements spinnerVerbs spinnerTipsOverride showTurnDuration":       harmless,
		"terminalProgressBarEnabled prefersReducedMotion feedbackSurveyRate feedbackSurveyState":   harmless,
		"availableModels fallbackModel fastMode autoCompactEnabled autoMemoryEnabled voiceEnabled": harmless,
		"includeGitInstructions showThinkingSummaries preferredNotifChannel teammateMode tui":      harmless,
		"forceLoginMethod forceLoginOrgUUID minimumVersion viewMode":                               harmless,
	}
}

func claudeSandbox() meaning {
	weakens := enables("weakens the sandbox")
	return object(fields{
		"enabled":                  restrains(true, "commands now run outside the sandbox"),
		"failIfUnavailable":        restrains(true, "commands now run even where the sandbox cannot start"),
		"allowUnsandboxedCommands": restrains(false, "a command may now ask to leave the sandbox"),
		"autoAllowBashIfSandboxed": restrains(false, "the agent may now run any command in the sandbox without asking"),
		"excludedCommands":         grants("%s now runs outside the sandbox"),
		"ripgrep":                  onlyFrom(personal, command("to search")),
		"ignoreViolations":         harmless,

		"enableWeakerNestedSandbox enableWeakerNetworkIsolation": weakens,

		"filesystem": object(fields{
			"allowWrite":                grants("commands may now write to %s"),
			"allowRead":                 grants("commands may now read %s"),
			"denyWrite":                 bars("commands are no longer kept from writing to %s"),
			"denyRead":                  bars("commands are no longer kept from reading %s"),
			"disabled":                  onlyFrom(personal, enables("commands may now reach every file")),
			"allowManagedReadPathsOnly": ignored,
		}),
		"network": object(fields{
			"allowedDomains allowUnixSockets allowMachLookup": grants("commands may now reach %s"),
			"allowAllUnixSockets allowLocalBinding":           weakens,

			"deniedDomains":                bars("commands are no longer kept from %s"),
			"httpProxyPort socksProxyPort": whenSet("sends the sandbox's traffic through another proxy"),
			"allowManagedDomainsOnly":      ignored,
		}),
		"credentials": object(fields{"files envVars": bars("commands may now see the credential %s")}),
	})
}

// sandboxEndsPrompts names what is easy to miss: by default, a command in the sandbox is not asked about.
func sandboxEndsPrompts(c *comparison, key string, was, now *node) {
	turnedOn := now.get("enabled").scalar() == "true" && was.get("enabled").scalar() != "true"
	if turnedOn && now.get("autoAllowBashIfSandboxed").scalar() != "false" {
		c.gain(at(nil, now.get("enabled")),
			"the agent may now run any command in the sandbox without asking, unless %s.autoAllowBashIfSandboxed is false", key)
	}
}

func defaultMode(c *comparison, key string, was, now *node) {
	rungs := map[string]rung{
		"plan":              {rank: -2},
		"dontAsk":           {-1, "the agent may now do what the rules allow, and not only plan"},
		"":                  {0, "the agent may now ask to do what no rule allows"},
		"default":           {},
		"manual":            {},
		"acceptEdits":       {1, "the agent may now edit files without asking"},
		"auto":              {2, "a model now approves in the person's place"},
		"bypassPermissions": {3, "the agent may now do anything without asking"},
	}
	if c.scope != personal {
		rungs["auto"] = rung{}
		if now.scalar() == "auto" && !same(was, now) {
			c.warn(noEffect, at(was, now), "%s: `auto` has no effect in a project's settings", key)
		}
	}
	ladder(rungs)(c, key, was, now)
}

// disables is a key that holds something back while it is "disable".
func disables(words string) meaning {
	return ladder(map[string]rung{"disable": {rank: -1}, "": {0, words}})
}

// disableAllHooks gains either way, since a hook both runs and guards.
func disableAllHooks(c *comparison, key string, was, now *node) {
	if now.scalar() == "true" && !same(was, now) {
		c.gain(at(was, now), "it turns off every hook, so guards may be lost (%s)", key)
		c.expect(key, now, aSwitch)
		return
	}
	restrains(true, "hooks now run")(c, key, was, now)
}

// enabledPlugin is true, false, or a list of the versions that may load.
func enabledPlugin(c *comparison, key string, was, now *node) {
	name := strings.TrimPrefix(key, "enabledPlugins.")
	isOn := func(n *node) bool { return n != nil && n.text != "false" }
	switch {
	case same(was, now):
	case isOn(now):
		c.gain(at(was, now), "it turns on the plugin `%s`, with its hooks and servers", name)
	case isOn(was):
		c.lose("the plugin `%s`", name)
	}
}

// claudeState is ~/.claude.json, most of which is the host's own bookkeeping.
func claudeState() meaning {
	servers := fields{"mcpServers": mcpServers(), "*": harmless}
	return object(servers, fields{"projects": each(object(servers))})
}
