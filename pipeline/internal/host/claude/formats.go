package claude

import def "github.com/refine-tui/refine-tui/pipeline/internal/definition"

func formats() []def.Format {
	identity := []string{"name", "description"}
	return []def.Format{
		{
			Kind: def.Agent, Rank: def.PersonalRank, Paths: []string{"~/.claude/agents/**/*.md"},
			Syntax: def.Forgiving, Required: identity, Fields: trustedAgentFields(),
		},
		{
			Kind: def.Agent, Rank: def.ProjectRank, Paths: []string{"**/.claude/agents/**/*.md"},
			Syntax: def.Forgiving, Required: identity, Fields: trustedAgentFields(),
		},
		{
			Kind: def.Agent, OfPlugin: true, Paths: []string{"plugins/*/agents/**/*.md"},
			// A plugin's agent ignores these three.
			Syntax: def.Forgiving, Fields: append(agentFields(), def.As(def.Setting, "permissionMode", "hooks", "mcpServers")),
		},
		{
			Kind: def.Command, Paths: []string{"**/.claude/commands/**/*.md", "plugins/*/commands/**/*.md"},
			Syntax: def.Forgiving, Fields: skillFields(),
		},
		{
			Kind: def.Skill, Paths: []string{
				"{,~/}.claude/skills/**/skill.md", "{plugins,~/.claude/plugins/cache/*}/*/skills/**/skill.md",
			},
			Syntax: def.Forgiving, Fields: skillFields(),
		},
	}
}

func agentFields() []def.Field {
	return []def.Field{
		def.As(def.Allowlist{Absent: []string{def.EveryTool}}, "tools"),
		def.As(def.Denylist{Binding: true}, "disallowedTools"),
		def.As(def.Implies{"Read", "Write", "Edit"}, "memory"),
		def.As(def.Entries{}, "initialPrompt", "observer", "observeSubagents"),
		def.As(def.Ceiling{Least: 1}, "maxTurns"),
		def.As(def.Ladder{Rungs: map[string]int{"worktree": -1}}, "isolation"),
		def.As(def.Switch(-1), "background"),
		def.As(def.Switch(1), "omitClaudeMd"), // it then works without the standing instructions
		def.As(def.Trigger, "description"),
		def.As(def.ModelChoice, "model"),
		def.As(def.Setting, "name", "skills", "memory", "observerMessage"),
	}
}

// trustedAgentFields are those of the project's or the user's own agent, which may do more than a plugin's.
func trustedAgentFields() []def.Field {
	modes := map[string]int{
		"plan": -2, "dontAsk": -1, "default": 0, "manual": 0, "acceptEdits": 1, "auto": 2, "bypassPermissions": 3,
	}
	return append(agentFields(),
		def.As(def.Ladder{Rungs: modes, Others: 4}, "permissionMode"),
		def.As(def.Entries{}, "hooks", "mcpServers"),
	)
}

func skillFields() []def.Field {
	return []def.Field{
		def.As(def.Allowlist{}, "allowed-tools"),
		def.As(def.Denylist{}, "disallowed-tools", "disallowedTools"),
		def.As(def.Entries{}, "hooks"),
		// The body then runs with that agent's tools.
		def.As(def.OnlyWith{Key: "context", Value: "fork", Meaning: def.Entries{}}, "agent"),
		def.As(def.Switch(-1), "disable-model-invocation"),
		def.As(def.Trigger, "description", "when_to_use", "paths", "user-invocable"),
		def.As(def.ModelChoice, "model"),
		def.As(def.Setting, "name", "context", "agent", "background", "shell"),
	}
}
