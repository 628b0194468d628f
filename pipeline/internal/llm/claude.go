package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// claude is Claude Code.
type claude struct{}

func (claude) Weakness() string { return "" }

// claudeProvider is the keys of Claude Code's settings that say whom it asks, and with which login.
var claudeProvider = []string{"env", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "forceLoginMethod"}

// providerSettings saves those keys of the user's settings, so that a gateway which they chose is not passed by.
func (claude) providerSettings(l launch) (path string, err error) {
	own := filepath.Join(l.env.Expand(cmp.Or(l.env("CLAUDE_CONFIG_DIR"), "~/.claude")), "settings.json")
	text, err := userSettings(own)
	if err != nil {
		return "", err
	}
	if text = cmp.Or(strings.TrimSpace(text), "{}"); !gjson.Valid(text) {
		return "", fmt.Errorf("cannot tell which provider you chose: %s is not valid JSON", own)
	}
	provider := map[string]any{}
	for _, key := range claudeProvider {
		if value := gjson.Get(text, key); value.Exists() {
			provider[key] = value.Value()
		}
	}
	// The variables of the settings beat those of the process, so ours go in there, last.
	env := map[string]any{}
	users, _ := provider["env"].(map[string]any)
	maps.Copy(env, users)
	maps.Copy(env, map[string]any{
		"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", // or "@path" in a prompt sends that file, even with no tools
		"CLAUDE_CODE_DISABLE_CLAUDE_MDS":  "1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
		"CLAUDE_CODE_MAX_RETRIES": fmt.Sprint(maxRetries),
	})
	provider["env"] = env
	return l.write("settings.json", []byte(store.Compact(provider)))
}

func (c claude) command(ctx context.Context, l launch) (*exec.Cmd, error) {
	provider, err := c.providerSettings(l)
	if err != nil {
		return nil, err
	}
	// claude expands the variable itself. Without alwaysLoad it may hide the tools behind a search.
	servers := fmt.Sprintf(`{"mcpServers":{%q:{"type":"http","url":%q,"alwaysLoad":true,"headers":{"Authorization":"Bearer ${%s}"}}}}`,
		serverName, l.toolsURL, tokenVariable)
	cmd := l.command(ctx, "--print", "--no-session-persistence",
		// --safe-mode would drop our server too, and --bare a subscription's login.
		"--restricted", "--disable-slash-commands", "--tools", "",
		"--strict-mcp-config", "--mcp-config", servers,
		"--permission-mode", "dontAsk", "--allowedTools", "mcp__"+serverName,
		"--settings", provider, "--system-prompt-file", l.instructions,
		"--output-format", "stream-json", "--verbose", "--include-partial-messages")
	if l.model != "" {
		cmd.Args = append(cmd.Args, "--model="+l.model)
	}
	return cmd, nil
}

func (c claude) read(line gjson.Result) (event, error) {
	switch line.Get("type").Str {
	case "system":
		if line.Get("subtype").Str == "init" && line.Get(`mcp_servers.#(name=="`+serverName+`").status`).Str != "connected" {
			return event{}, errors.New("claude did not connect to the tools of refine-tui; a managed policy may forbid MCP servers")
		}
	case "stream_event":
		return c.readStream(line.Get("event"))
	case "result":
		said := cmp.Or(line.Get("result").Str, line.Get("errors.0").Str, line.Get("subtype").Str)
		switch {
		case !line.Get("is_error").Bool():
			return event{answer: line.Get("result").Str, done: true}, nil
		case line.Get("api_error").Str == "no_credential", line.Get("api_error_status").Int() == http.StatusUnauthorized:
			return event{}, fmt.Errorf("claude is not logged in; run claude auth login: %.300q", said)
		default:
			return event{}, fmt.Errorf("claude failed: %.300q", said)
		}
	}
	return event{}, nil
}

// readStream reads an event of the Messages API. Only these tell of tokens as they are spent, and of an
// answer that is cut off, which claude would otherwise continue and then report the last piece of.
func (claude) readStream(e gjson.Result) (event, error) {
	switch e.Get("type").Str {
	case "message_start":
		usage := e.Get("message.usage")
		input := usage.Get("input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int() + usage.Get("cache_read_input_tokens").Int()
		return event{input: int(input)}, nil
	case "content_block_start":
		if e.Get("content_block.type").Str == "tool_use" {
			return event{calls: 1}, nil
		}
	case "message_delta":
		spent := event{output: int(e.Get("usage.output_tokens").Int())}
		switch e.Get("delta.stop_reason").Str {
		case "max_tokens", "model_context_window_exceeded":
			return spent, errCutOff
		case "refusal":
			return spent, errRefused
		}
		return spent, nil
	}
	return event{}, nil
}
