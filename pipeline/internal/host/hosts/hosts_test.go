package hosts

import (
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
)

func TestEveryRecordIsSound(t *testing.T) {
	for i, h := range all {
		if h.ID == "" || h.Name == "" || slices.ContainsFunc(all[:i], func(o host.Host) bool { return o.ID == h.ID }) {
			t.Errorf("host %d needs a name, and an id of its own", i)
		}
		for _, glob := range slices.Concat(h.Folders, h.Surface, h.Guarded, h.BasePrompts, h.Plugin.Folders) {
			if !doublestar.ValidatePattern(glob) || definition.IsPersonal(glob) && strings.ContainsAny(glob, "*{") {
				t.Errorf("%s: %s is not valid", h.ID, glob)
			}
		}
		for _, folder := range h.IfInstalled {
			if !slices.Contains(h.SkillOrder, folder) || h.Home == "" {
				t.Errorf("%s: %s needs a place in SkillOrder, and a Home", h.ID, folder)
			}
		}
		for tool, purpose := range h.Logs.Tools {
			if tools[tool] != purpose {
				t.Errorf("%s: another host has %s for something else", h.ID, tool)
			}
		}
	}
}

func TestWhoLoadsAFile(t *testing.T) {
	for name, want := range map[string]struct{ host, logs string }{
		".claude/skills/a/SKILL.md":    {"Claude Code", "claude-code"},
		"plugins/p/skills/a/SKILL.md":  {"Claude Code (as a plugin)", ""},
		".orphus/skills/a.md":          {"Orphus", "pi"},
		".pi/skills/a.md":              {"Orphus or pi", "pi"},
		".agents/skills/a/SKILL.md":    {"Codex or another agent", "pi gemini-cli"},
		".gemini/skills/a/SKILL.md":    {"Gemini CLI", "gemini-cli"},
		".github/skills/a/SKILL.md":    {"Copilot", ""},
		"skills/a/SKILL.md":            {},
		"packages/p/skills/a/SKILL.md": {},
	} {
		skill := model.Skill{Kind: "skill", Hosting: Loading(name)}
		if logs := strings.Join(ShowingUseOf(skill), " "); skill.Host != want.host || logs != want.logs {
			t.Errorf("%s is loaded by %q, with its uses in the logs of %q", name, skill.Host, logs)
		}
	}
}

func TestAVariableMovesAHostsOwnFiles(t *testing.T) {
	values := map[string]string{"HOME": "/ana", "CODEX_HOME": "~/cx", "XDG_CONFIG_HOME": "/xdg", "GEMINI_CLI_HOME": "/g"}
	env := func(name string) string { return values[name] }
	for name, want := range map[string]string{
		"~/.codex/skills": "/ana/cx/skills", "~/.config/opencode/skills": "/xdg/opencode/skills",
		"~/.gemini/skills": "/g/.gemini/skills", "~/.claude/agents": "/ana/.claude/agents", "~/.agents": "/ana/.agents",
	} {
		if got := PersonalFolders(env)[name]; got != want {
			t.Errorf("%s is at %q", name, got)
		}
	}
	if !IsLogin(env, "/ana/cx/auth.json") || !IsLogin(env, "/ana/.codex/auth.json") || IsLogin(env, "/ana/shop/auth.json") {
		t.Error("Codex's login is not told from a project's file")
	}
	if folders := PersonalFolders(Nobody); len(folders) > 0 {
		t.Errorf("nobody has %v", folders)
	}
}
