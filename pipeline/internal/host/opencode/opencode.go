// Package opencode is the record of OpenCode.
package opencode

import (
	"cmp"

	def "github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// Host returns the record.
func Host() host.Host {
	return host.Host{
		ID: "opencode", Name: "OpenCode",
		Home: "~/.config/opencode",
		FindHome: func(env settings.Env) string {
			return host.Dir(env, cmp.Or(env("XDG_CONFIG_HOME"), "~/.config"), "opencode")
		},
		Logins: []string{"~/.local/share/opencode/auth.json"},

		Folders: []string{".opencode/skills", host.SharedSkills},
		Surface: []string{".opencode/skills"},
		// Its own folders, even the user's, come before those that it shares.
		SkillOrder: []string{
			".opencode/skills", "~/.config/opencode/skills",
			host.SharedSkills, ".claude/skills", host.SharedPersonalSkills, "~/.claude/skills",
		},
		IfInstalled: []string{".claude/skills", "~/.claude/skills"},
		Formats: []def.Format{{
			Kind: def.Skill, Paths: []string{"{.opencode,~/.config/opencode}/skills/*.md"},
			Fields: []def.Field{def.As(def.Trigger, "description")},
		}},

		Prompts: []string{"AGENTS.md", "~/.config/opencode/AGENTS.md"},
		Opaque:  []string{"{opencode.json,opencode.jsonc}", ".opencode/{agent,agents,command,commands,plugin,plugins,tool,tools}"},
		Guarded: []string{"**/{.opencode,opencode.json,opencode.jsonc}"},
	}
}
