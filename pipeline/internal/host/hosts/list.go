// Package hosts lists the hosts that we know, and answers for all of them at once.
package hosts

import (
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/claude"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/codex"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/gemini"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hermes"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/orphus"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/pi"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/shmobster"
)

var all = []host.Host{
	claude.Host(),
	codex.Host(),
	orphus.Host(),
	pi.Host(),
	hermes.Host(),
	shmobster.Host(),
	gemini.Host(),
	{ID: "opencode", Guarded: []string{"**/{.opencode,opencode.json,opencode.jsonc}"}, SkillOrder: []string{host.SharedSkills, "~/.config/opencode/skills"}},
	{ID: "copilot", Prompts: []string{".github/copilot-instructions.md"}, Rules: []string{".github/instructions"}, SkillOrder: []string{host.SharedSkills, "~/.copilot/skills"}},
	{ID: "cursor", Prompts: []string{".cursorrules"}, Rules: []string{".cursor/rules"}, Guarded: []string{"**/.cursor"}, SkillOrder: []string{host.SharedSkills, "~/.cursor/skills", "~/.codex/skills"}},
}
