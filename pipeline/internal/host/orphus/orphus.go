// Package orphus is the record of Orphus, a fork of pi that also reads the folders of its earlier names.
package orphus

import (
	"cmp"

	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	def "github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/pi"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

const (
	usualHome     = "~/.orphus/agent"
	folders       = "{.orphus,.atomic,.pi}"
	builtInAgents = "packages/subagents/agents"
	basePrompt    = "packages/coding-agent/src/core/{system-prompt,prompt-templates,agent-session-prompt}*"
)

// Host returns the record.
func Host() host.Host {
	layout := pi.Layout{Prefix: "ORPHUS", Folders: []string{".orphus", ".atomic"}}
	return host.Host{
		ID: "orphus", Name: "Orphus",
		Home:     usualHome,
		FindHome: func(env settings.Env) string { return host.Dir(env, cmp.Or(env("ORPHUS_CODING_AGENT_DIR"), usualHome)) },
		Logins:   []string{"~/.orphus/agent/auth.json"},

		Folders: []string{
			folders + "/{skills,agents}", builtInAgents, ".agents",
			"~/.orphus/agent/agents", "~/.atomic/agent/agents", "~/.agents",
		},
		SkillOrder: []string{
			".orphus/skills", ".atomic/skills", ".pi/skills", host.SharedSkills,
			"~/.orphus/agent/skills", "~/.atomic/agent/skills", "~/.pi/agent/skills", host.SharedPersonalSkills,
		},
		Surface: []string{"{.orphus,.atomic}/{skills,agents}", builtInAgents, "packages/*/skills"},
		Formats: formats(),

		BasePrompts: []string{basePrompt + "{,/**}"},
		Guarded:     []string{"**/{.orphus,.atomic}", basePrompt},

		Sessions: layout.Sessions,
		Logs: host.Logs{
			Places: layout.Places, As: pi.ID, ShowsSkills: true,
			Starts:    []string{"~/.orphus/agent/sessions/*/*.jsonl", "~/.atomic/agent/sessions/*/*.jsonl"},
			Subagents: func(log string) collect.Subagents { return &session{path: log} },
		},
	}
}

func formats() []def.Format {
	return []def.Format{
		agents(def.Format{Rank: def.ProjectRank, Paths: []string{folders + "/agents/**/*.md"}}),
		agents(def.Format{Rank: def.PersonalRank, Paths: []string{"~/" + folders + "/agent/agents/**/*.md"}}),
		agents(def.Format{Paths: []string{builtInAgents + "/**/*.md"}}),
		agents(def.Format{Rank: def.ProjectRank, Paths: []string{".agents/**/*.md"}, Incidental: true}),
		agents(def.Format{Rank: def.PersonalRank, Paths: []string{"~/.agents/**/*.md"}, Incidental: true}),
		{
			Kind: def.Skill, Paths: []string{folders + "/skills/*.md", "~/" + folders + "/agent/skills/*.md"},
			Required: []string{"description"},
			Fields:   []def.Field{def.As(def.Trigger, "description"), def.As(def.Switch(-1), "disable-model-invocation")},
		},
	}
}

// agents completes the format of the agents in one place.
func agents(f def.Format) def.Format {
	f.Kind, f.Syntax, f.Required = def.Agent, def.KeyLines, []string{"name", "description"}
	f.Fields = []def.Field{
		def.As(def.Allowlist{
			Absent:   []string{"read", "bash", "edit", "write", "find", "search", "ask_user_question", "todo"},
			AddsOnly: "mcp:",
		}, "tools"),
		def.As(def.Ceiling{Least: 0}, "maxSubagentDepth"),
		def.As(def.Names{}, "extensions"),
		def.As(def.Confines{}, "extensions"), // without the key it gets them all
		def.As(def.Entries{}, "output"),
		def.As(def.Trigger, "description"),
		def.As(def.ModelChoice, "model", "fallbackModels"),
		def.As(def.Setting, "name", "package", "defaultReads", "skill", "skills", "inheritSkills",
			"inheritProjectContext", "defaultContext", "systemPromptMode"),
	}
	return f
}
