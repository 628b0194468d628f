// Package copilot is the record of GitHub Copilot.
package copilot

import (
	"cmp"

	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

const usualHome = "~/.copilot"

// Host returns the record.
func Host() host.Host {
	return host.Host{
		ID: "copilot", Name: "Copilot",
		Home:     usualHome,
		FindHome: func(env settings.Env) string { return host.Dir(env, cmp.Or(env("COPILOT_HOME"), usualHome)) },

		Folders: []string{".github/skills", host.SharedSkills},
		Surface: []string{".github/skills"},
		SkillOrder: []string{
			".github/skills", host.SharedSkills, ".claude/skills", "~/.copilot/skills", host.SharedPersonalSkills,
			".claude/commands",
		},
		IfInstalled: []string{".claude/skills", ".claude/commands"},

		Prompts: []string{".github/copilot-instructions.md", "AGENTS.md", "~/.copilot/copilot-instructions.md"},
		Rules:   []string{".github/instructions"},
		Opaque:  []string{".github/{agents,hooks,prompts,mcp.json}", ".github/copilot/settings{,.local}.json", ".vscode/mcp.json"},
		Guarded: []string{"**/.github/{skills,agents,hooks,prompts}"},
	}
}
