package wiring

import (
	"encoding/json"
	"strings"

	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"
)

// HookGroup is the hooks that one matcher selects.
type HookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []HookHandler `json:"hooks"`
}

// HookHandler is one hook.
type HookHandler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
}

// JSONHook is a hook in the form that Claude Code and Codex share. It is a line for the shell: a host that
// knew no "args" would start the console, whose exit 2 blocks the agent.
func JSONHook(event, matcher string, run Invocation) Part {
	words := append([]string{run.Command}, run.Args...)
	for i, word := range words {
		words[i], _ = syntax.Quote(word, syntax.LangBash) // fails only on a NUL, which no path has
	}
	return jsonPart{
		name: "the " + event + " hook", path: []string{"hooks", event},
		entry: HookGroup{matcher, []HookHandler{{Type: "command", Command: strings.Join(words, " ")}}},
		starts: func(entry []byte) string {
			var group HookGroup
			_ = json.Unmarshal(entry, &group) // what has another shape is not ours
			return group.Starts(run)
		},
	}
}

// Starts returns the program that the group starts to do what run does, or "".
func (g HookGroup) Starts(run Invocation) string {
	for _, handler := range g.Hooks {
		if other := handler.Invocation(); run.Serves(other) {
			return other.Command
		}
	}
	return ""
}

// Invocation leaves variables as they are written, since only the host knows their values.
func (h HookHandler) Invocation() Invocation {
	words, _ := shell.Fields(h.Command, func(name string) string { // a line that is more than words is not ours
		if name == "IFS" || !strings.Contains(h.Command, name) {
			return ""
		}
		return "$" + name
	})
	if h.Args != nil || len(words) == 0 {
		return Invocation{h.Command, h.Args}
	}
	return Invocation{words[0], words[1:]}
}
