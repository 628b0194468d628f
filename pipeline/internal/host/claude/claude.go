// Package claude is the record of Claude Code.
package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/wiring"
)

// ID is the host's id.
const ID = "claude-code"

const (
	usualHome   = "~/.claude"
	pluginParts = "{skills,agents,commands,hooks,bin,monitors,output-styles,workflows,settings.json,.lsp.json}"
)

// Host returns the record.
func Host() host.Host {
	return host.Host{
		ID: ID, Name: "Claude Code",
		Home: usualHome, FindHome: Home,
		Logins: []string{"~/.claude/.credentials.json"},

		Folders:    []string{".claude/skills", ".claude/{agents,commands}", "~/.claude/agents"},
		SkillOrder: []string{"~/.claude/skills", ".claude/skills", "~/.claude/commands", ".claude/commands"},
		Surface:    []string{".claude/{skills,agents,commands}", "plugins/*/{skills,agents,commands}"},
		Drafts:     ".claude/skills",
		Plugin: host.Plugin{
			Manifest: ".claude-plugin", Guarded: pluginParts,
			Folders:   []string{"plugins/*/skills", "plugins/*/{agents,commands}"},
			Installed: installedPlugins, Record: pluginRecord,
		},
		Formats: formats(), SkillFields: skillFields(),

		Prompts: []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "~/.claude/CLAUDE.md"},
		Rules:   []string{".claude/rules", "~/.claude/rules"},
		Loads: []string{
			".claude/{settings.json,settings.local.json,hooks,output-styles,workflows}", ".mcp.json",
			"~/.claude/{settings.json,hooks,output-styles}",
		},
		Remembered: rememberedRules,
		Limits:     host.Limits{File: ".claude/settings.json", Deny: denyRule, Allow: allowRule, Hook: stoppingHook},
		Guarded:    []string{"**/{.claude,.claude-plugin,.mcp.json,MEMORY.md}", "plugins/*/" + pluginParts},

		Logs: host.Logs{
			Places: logPlaces, Folders: []string{"~/.claude/projects"}, Starts: []string{"~/.claude/projects/*/*.jsonl"},
			Read: readLine, Envelope: []string{"sessionId", "uuid"}, ShowsSkills: true,
			Subagents: func(log string) collect.Subagents { return &subagents{path: log} },
			Tools: logline.Tools{
				"Bash": logline.RunsShell, "PowerShell": logline.RunsShell, "Read": logline.ReadsFile, "Skill": logline.LoadsSkill,
				"Edit": logline.EditsFile, "MultiEdit": logline.EditsFile, "Write": logline.EditsFile, "NotebookEdit": logline.EditsFile,
				"Task": logline.StartsAgent, "Agent": logline.StartsAgent,
			},
		},
		Wiring: wiring.Host{Program: "claude", PerProject: true, Needs: needs, Unreadable: unreadable},
	}
}

// Home returns the folder of the user's own settings, or "".
func Home(env settings.Env) string { return host.Dir(env, cmp.Or(env("CLAUDE_CONFIG_DIR"), usualHome)) }

// LogFolder names the folder that holds the logs of a root.
func LogFolder(root string) string {
	const longestName = 200
	name := host.Dashed(root)
	return name[:min(len(name), longestName)]
}

// logPlaces returns the root's own folder, and those that may be of folders inside the root.
func logPlaces(root string, env settings.Env) []host.Place {
	projects := host.Dir(env, Home(env), "projects")
	if projects == "" {
		return nil
	}
	name := LogFolder(root)
	places := []host.Place{{Path: filepath.Join(projects, name), ByName: true}}
	entries, _ := os.ReadDir(projects) // Claude Code need not be installed
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), name+"-") {
			places = append(places, host.Place{Path: filepath.Join(projects, e.Name()), Shared: true, Unlisted: true})
		}
	}
	return places
}
