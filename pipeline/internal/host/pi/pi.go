// Package pi is the record of the pi coding agent. Orphus, a fork of it, keeps its logs in the same way.
package pi

import (
	"cmp"

	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// ID is the host's id, and that of Orphus's turns.
const ID = "pi"

const usualHome = "~/.pi/agent"

// Host returns the record. Orphus reads all of pi's folders, so its record has their formats and their order.
func Host() host.Host {
	layout := Layout{Prefix: "PI", Folders: []string{".pi"}}
	return host.Host{
		ID: ID, Name: "pi",
		Home:     usualHome,
		FindHome: func(env settings.Env) string { return host.Dir(env, cmp.Or(env("PI_CODING_AGENT_DIR"), usualHome)) },
		Logins:   []string{"~/.pi/agent/auth.json"},

		Folders: []string{".pi/{skills,agents}", host.SharedSkills, "~/.pi/agent/skills", "~/.pi/agent/agents"},
		Surface: []string{".pi/{skills,agents}"},
		Drafts:  ".pi/skills", // Orphus would take a skill in .agents for an agent
		Opaque:  []string{".pi/{settings.json,extensions,prompts}"},
		Guarded: []string{"**/.pi"},

		Sessions: layout.Sessions,
		Logs: host.Logs{
			Places: layout.Places, Read: readLine, Envelope: []string{"parentId"}, ShowsSkills: true,
			Starts: []string{"~/.pi/agent/sessions/*/*.jsonl"},
			Tools: logline.Tools{
				"bash": logline.RunsShell, "read": logline.ReadsFile, "edit": logline.EditsFile, "write": logline.EditsFile,
				"subagent": logline.StartsAgent,
			},
		},
	}
}
