package wiring

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

func (in Installation) claude() []need {
	configDir := in.Env("CLAUDE_CONFIG_DIR")
	hook := func(event, matcher string) need {
		p := jsonHook(event, matcher, in.invocation("hook"))
		return need{filepath.Join(in.Root, ".claude/settings.local.json"), p, []place{
			{filepath.Join(in.Root, ".claude/settings.json"), p},
			{filepath.Join(in.Env.Expand(cmp.Or(configDir, "~/.claude")), "settings.json"), p},
		}}
	}
	mcp := in.invocation("mcp")
	user := filepath.Join(in.Env.Expand(cmp.Or(configDir, "~")), ".claude.json")
	return []need{
		hook("Stop", ""),
		hook("PreToolUse", "Edit|Write|MultiEdit|NotebookEdit"),
		{filepath.Join(in.Root, ".mcp.json"), claudeServer(mcp), []place{
			{user, claudeServer(mcp, "projects", in.Root)},
			{user, claudeServer(mcp)},
		}},
	}
}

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

// Unreadable says why host would ignore a file that we can edit: Claude Code takes no comment or trailing comma in .mcp.json.
func (in Installation) Unreadable(host string) error {
	path := filepath.Join(in.Root, ".mcp.json")
	content, _ := store.Read(path, store.MaxFile) // Wires and Plan report a file that cannot be read
	if host != "claude" || strings.TrimSpace(store.Decode(content.Text)) == "" {
		return nil
	}
	if err := store.ParseJSON(content.Text, new(any)); err != nil {
		return fmt.Errorf("claude ignores %s while it has a comment or a trailing comma: %w", path, err)
	}
	return nil
}
