// Package codex is the record of Codex.
package codex

import (
	"cmp"

	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/wiring"
)

// ID is the host's id.
const ID = "codex"

const usualHome = "~/.codex"

// Host returns the record. It has no SkillOrder, since Codex offers both of two skills of one name.
func Host() host.Host {
	return host.Host{
		ID: ID, Name: "Codex",
		Home: usualHome, FindHome: Home,
		Logins: []string{"~/.codex/auth.json"},

		Folders: []string{host.SharedSkills, ".codex/skills", host.SharedPersonalSkills, "~/.codex/skills"},
		Surface: []string{host.SharedSkills, ".codex/skills"},
		Plugin:  host.Plugin{Manifest: ".codex-plugin", Guarded: "{skills,hooks}", Installed: installedPlugins, Record: pluginCache},

		Prompts: []string{"AGENTS.md", "AGENTS.override.md", "~/.codex/AGENTS.md", "~/.codex/AGENTS.override.md"},
		Loads: []string{
			".codex/{config.toml,hooks.json,hooks,rules,agents}", ".agents/plugins/marketplace.json",
			"~/.codex/{config.toml,hooks.json,hooks,rules,agents,prompts}",
		},
		Remembered: rememberedRules,
		Limits:     host.Limits{File: ".codex/rules/default.rules", Deny: denyRule, Allow: allowRule},
		Guarded:    []string{"**/{.agents,.codex,.codex-plugin}"},

		Logs: host.Logs{
			Places: logPlaces, Folders: []string{"~/.codex/sessions", "~/.codex/archived_sessions"},
			Starts: []string{"~/.codex/sessions/**/*.jsonl*", "~/.codex/archived_sessions/**/*.jsonl*"},
			Read:   readLine, Envelope: []string{"payload"}, RepeatsPrompts: true, Rewinds: true,
			Subagents: func(log string) collect.Subagents { return &subagents{path: log} },
			Tools: logline.Tools{
				"shell": logline.RunsShell, "shell_command": logline.RunsShell, "exec_command": logline.RunsShell,
				"local_shell": logline.RunsShell, "apply_patch": logline.EditsFile, "spawn_agent": logline.StartsAgent,
			},
		},
		Wiring: wiring.Host{Program: "codex", Needs: needs, LeftToUser: leftToUser},
	}
}

// Home returns the folder of the user's own settings, or "".
func Home(env settings.Env) string { return host.Dir(env, cmp.Or(env("CODEX_HOME"), usualHome)) }

func logPlaces(_ string, env settings.Env) []host.Place {
	return []host.Place{
		{Path: host.Dir(env, Home(env), "sessions"), Shared: true},
		{Path: host.Dir(env, Home(env), "archived_sessions"), Shared: true},
	}
}
