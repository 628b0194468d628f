package wiring

import (
	"encoding/json"
	"strings"

	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"
)

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
}

// jsonHook is a hook in the form that Claude Code and Codex share. It is a line for the shell: a host that
// knew no "args" would start the console, whose exit 2 blocks the agent.
func jsonHook(event, matcher string, run invocation) jsonPart {
	words := append([]string{run.Command}, run.Args...)
	for i, word := range words {
		words[i], _ = syntax.Quote(word, syntax.LangBash) // fails only on a NUL, which no path has
	}
	return jsonPart{
		name: "the " + event + " hook", path: []string{"hooks", event},
		entry: hookGroup{matcher, []hookHandler{{Type: "command", Command: strings.Join(words, " ")}}},
		starts: func(entry []byte) string {
			var group hookGroup
			_ = json.Unmarshal(entry, &group) // what has another shape is not ours
			return group.starts(run)
		},
	}
}

// starts returns the program that the group starts to do what run does, or "".
func (g hookGroup) starts(run invocation) string {
	for _, handler := range g.Hooks {
		if other := handler.invocation(); run.serves(other) {
			return other.Command
		}
	}
	return ""
}

// invocation leaves variables as they are written, since only the host knows their values.
func (h hookHandler) invocation() invocation {
	words, _ := shell.Fields(h.Command, func(name string) string { // a line that is more than words is not ours
		if name == "IFS" || !strings.Contains(h.Command, name) {
			return ""
		}
		return "$" + name
	})
	if h.Args != nil || len(words) == 0 {
		return invocation{h.Command, h.Args}
	}
	return invocation{words[0], words[1:]}
}
