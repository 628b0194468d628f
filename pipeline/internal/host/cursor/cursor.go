// Package cursor is the record of Cursor.
package cursor

import "github.com/refine-tui/refine-tui/pipeline/internal/host"

// Host returns the record.
func Host() host.Host {
	return host.Host{
		ID: "cursor", Name: "Cursor",
		Home: "~/.cursor",

		Folders: []string{".cursor/skills", host.SharedSkills},
		Surface: []string{".cursor/skills"},
		// Its manual gives no order. With the project's first, the gate judges what deleting one of them may uncover.
		SkillOrder: []string{
			host.SharedSkills, ".cursor/skills", ".claude/skills", ".codex/skills",
			host.SharedPersonalSkills, "~/.cursor/skills", "~/.claude/skills", "~/.codex/skills",
		},
		IfInstalled: []string{".claude/skills", "~/.claude/skills"},

		Prompts: []string{".cursorrules", "AGENTS.md"},
		Rules:   []string{".cursor/rules"},
		Opaque:  []string{".cursor/{mcp.json,hooks.json,hooks,cli.json,commands,agents}"},
		Guarded: []string{"**/.cursor"},
	}
}
