package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/wiring"
)

func needs(in wiring.Installation) ([]wiring.Need, error) {
	hook := func(event, matcher string) wiring.Need {
		p := wiring.JSONHook(event, matcher, in.Invocation("hook"))
		return wiring.Need{Path: filepath.Join(in.Root, ".claude/settings.local.json"), Part: p, Elsewhere: []wiring.Place{
			{Path: filepath.Join(in.Root, ".claude/settings.json"), Part: p},
			{Path: host.Dir(in.Env, Home(in.Env), "settings.json"), Part: p},
		}}
	}
	mcp := in.Invocation("mcp")
	server := wiring.JSONServer(mcp, "mcpServers")
	user := host.Dir(in.Env, cmp.Or(in.Env("CLAUDE_CONFIG_DIR"), "~"), ".claude.json")
	return []wiring.Need{
		hook("Stop", ""),
		hook("PreToolUse", "Edit|Write|MultiEdit|NotebookEdit"),
		{Path: filepath.Join(in.Root, ".mcp.json"), Part: server, Elsewhere: []wiring.Place{
			{Path: user, Part: wiring.JSONServer(mcp, "projects", in.Root, "mcpServers")},
			{Path: user, Part: server},
		}},
	}, nil
}

// unreadable finds a comment or a trailing comma in .mcp.json, which we can edit and Claude Code cannot read.
func unreadable(in wiring.Installation) error {
	path := filepath.Join(in.Root, ".mcp.json")
	content, _ := store.Read(path, store.MaxFile) // Wires and Plan report a file that cannot be read
	if strings.TrimSpace(store.Decode(content.Text)) == "" {
		return nil
	}
	if err := store.ParseJSON(content.Text, new(any)); err != nil {
		return fmt.Errorf("claude ignores %s while it has a comment or a trailing comma: %w", path, err)
	}
	return nil
}
