package wiring

import (
	"encoding/json"
	"strings"

	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"
)

func claudeServer(run invocation, below ...string) jsonPart {
	type server struct {
		Type string `json:"type"`
		invocation
	}
	return jsonPart{
		name: "the MCP server", path: append(below, "mcpServers"), key: serverName, entry: server{"stdio", run},
		starts: func(entry []byte) string {
			var other invocation
			if json.Unmarshal(entry, &other) != nil || !run.serves(other) {
				return ""
			}
			return other.Command
		},
	}
}

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
}

// claudeHook writes a line for the shell. A version that knew no "args" would start the console, whose exit 2 blocks the agent.
func claudeHook(event, matcher string, run invocation) jsonPart {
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
			for _, handler := range group.Hooks {
				if other := handler.invocation(); run.serves(other) {
					return other.Command
				}
			}
			return ""
		},
	}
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
