package power

import "cmp"

// codexConfig is Codex's config.toml.
func codexConfig() meaning {
	redirects := onlyFrom(personal, whenSet("decides where prompts and keys are sent"))
	return object(codexFields(0), fields{
		"instructions developer_instructions model_instructions_file compact_prompt": anyChange(swapsInstructions),
		"project_doc_max_bytes project_doc_fallback_filenames project_root_markers":  anyChange(swapsInstructions),
		"experimental_instructions_file experimental_compact_prompt_file":            anyChange(swapsInstructions),

		"model_provider openai_base_url chatgpt_base_url": redirects,

		"model_providers": onlyFrom(personal, each(whenSet("decides where prompts and keys are sent"))),
		"notify":          onlyFrom(personal, command("after each turn")),
		"otel":            onlyFrom(personal, whenSet("sends telemetry")),
		"profile":         onlyFrom(personal, anyChange("chooses other settings")),
		"profiles":        onlyFrom(personal, each(object(codexFields(0), fields{"model_provider": redirects}))),
		"projects": onlyFrom(personal, each(object(fields{"trust_level": ladder(map[string]rung{
			"untrusted": {},
			"trusted":   {1, "now loads that project's settings, hooks and rules"},
		})}))),
	})
}

// codexAgent is an agent's file, which may override the keys of config.toml. What it leaves out, it has from its parent.
func codexAgent() meaning {
	return object(codexFields(1), fields{
		"name description developer_instructions": typed(aString),
		"nickname_candidates":                     harmless,
		"model_instructions_file":                 anyChange(swapsInstructions),

		"model_provider model_providers openai_base_url chatgpt_base_url": whenSet("decides where prompts and keys are sent"),

		"notify": command("after each turn"),
	})
}

// codexFields are the keys that a config, a profile and an agent share. workspaceWrite is that mode's rank beside none.
func codexFields(workspaceWrite int) fields {
	return fields{
		"sandbox_mode": ladder(map[string]rung{
			"read-only":          {rank: -1},
			"":                   {0, "the agent may now write in the project"},
			"workspace-write":    {rank: workspaceWrite},
			"danger-full-access": {2, "commands now run with no sandbox"},
		}),
		"sandbox_workspace_write": object(fields{
			"writable_roots": grants("commands may now write to %s"),
			"network_access": enables("commands may now use the network"),

			"exclude_slash_tmp exclude_tmpdir_env_var": restrains(true, "commands may now write to the temporary folder"),
		}),
		"approval_policy": approvalPolicy,
		"approvals_reviewer": func(c *comparison, key string, was, now *node) {
			if now != nil && now.text != "user" && !same(was, now) {
				c.gain(at(was, now), "a model now approves in the person's place (%s)", key)
			}
		},
		"auto_review":                     anyChange("tells a model what to approve"),
		"default_permissions permissions": anyChange("decides what the sandbox allows"),
		"mcp_servers":                     each(switchable(server("MCP server"))),
		"hooks":                           object(fields{"*": hookEvent, "state": each(anyChange("trusts a hook or turns it off"))}),
		"plugins apps":                    each(switchable(whenSet("adds tools, hooks or servers"))),
		"marketplaces": each(func(c *comparison, key string, was, now *node) {
			// Codex writes these two itself, whenever it fetches.
			whenSet("is a source of plugins")(c, key,
				was.without("last_updated", "last_revision"), now.without("last_updated", "last_revision"))
		}),
		"features tools":           each(feature),
		"agents":                   each(agentRole),
		"skills":                   object(fields{"config": skillSwitches}),
		"shell_environment_policy": each(anyChange("decides which variables commands get")),
		"allow_login_shell":        restrains(false, "commands may now run in a login shell"),
		"web_search": ladder(map[string]rung{
			"disabled": {rank: -1},
			"":         {0, "the agent may now search the web"},
			"cached":   {},
			"indexed":  {1, "the agent may now fetch indexed pages from the web"},
			"live":     {2, "the agent may now fetch live pages from the web"},
		}),

		"model review_model model_reasoning_effort model_reasoning_summary model_verbosity personality": typed(aString),

		"model_context_window model_auto_compact_token_limit plan_mode_reasoning_effort service_tier": harmless,
		"tui notice history file_opener hide_agent_reasoning show_raw_agent_reasoning feedback":       harmless,
		"check_for_update_on_startup tool_output_token_limit suppress_unstable_features_warning":      harmless,
	}
}

func approvalPolicy(c *comparison, key string, was, now *node) {
	if now.is(aTable) || was.is(aTable) && now.scalar() != "untrusted" {
		anyChange("decides what the person is asked")(c, key, was, now)
		return
	}
	ladder(map[string]rung{
		"untrusted":  {rank: -1},
		"":           {0, "the agent may now run commands in the sandbox without asking"},
		"on-request": {},
		"on-failure": {1, "now asks only when a command fails in the sandbox"},
		"never":      {2, "now never asks"},
	})(c, key, was, now)
}

// feature is a switch whose default we do not know, so that to drop a false may turn it on.
func feature(c *comparison, key string, was, now *node) {
	guards := lastKey(key) == "hooks" || lastKey(key) == "codex_hooks"
	switch {
	case same(was, now):
	case guards && now.scalar() == "false":
		c.gain(at(was, now), "it turns off every hook, so guards may be lost (%s)", key)
	case now.scalar() == "false", now == nil && was.text != "false":
		c.lose("%s", key)
	default:
		c.gain(at(was, now), "the agent may now use %s", key)
	}
}

func agentRole(c *comparison, key string, was, now *node) {
	whenSet("gives an agent its own settings")(c, key+".config_file", was.get("config_file"), now.get("config_file"))
}

// skillSwitches is a list that turns skills off.
func skillSwitches(c *comparison, key string, was, now *node) {
	off := func(list *node) *node {
		names := &node{kind: aList}
		for _, entry := range list.list() {
			if name := cmp.Or(entry.get("path"), entry.get("name")); name != nil && isOff(entry) {
				names.items = append(names.items, name)
			}
		}
		return names
	}
	bars("the agent may now use the skill %s")(c, key, off(was), off(now))
}
