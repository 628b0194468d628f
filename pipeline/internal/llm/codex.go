package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"
)

// codex is the Codex CLI.
type codex struct{}

func (codex) Weakness() string {
	return "codex has no switch for all its tools, so they are turned off one by one, and a later version may add one that only " +
		"its read-only sandbox holds back"
}

// mention is how a prompt has codex attach a personal skill: $name, or [$any](path).
var mention = regexp.MustCompile(`\$([\w:-]+)(?:\]\s*\(\s*(?:skill://)?(/[^)]*?)\s*\))?`)

func (c codex) command(ctx context.Context, l launch) (*exec.Cmd, error) {
	home, err := c.bareHome(l)
	if err != nil {
		return nil, err
	}
	l.environ = append(slices.Clip(l.environ), "CODEX_HOME="+home)
	catalog, err := c.plainCatalog(ctx, l)
	if err != nil {
		return nil, err
	}
	args := []string{"exec", "--json", "--ephemeral", "--sandbox", "read-only", "--skip-git-repo-check", "--ignore-rules"}
	if l.model != "" {
		args = append(args, "--model="+l.model)
	}
	for _, setting := range []string{
		fmt.Sprintf(`mcp_servers.%s={url=%q,bearer_token_env_var=%q,required=true,default_tools_approval_mode="approve"}`,
			serverName, l.toolsURL, tokenVariable),
		"model_catalog_json=" + catalog, "model_instructions_file=" + l.instructions,
		"approval_policy=never", "web_search=disabled", "agents.enabled=false",
		"project_doc_max_bytes=0", "skills.include_instructions=false",
		"tools.experimental_request_user_input.enabled=false", "tools.update_plan.enabled=false",
	} {
		args = append(args, "--config", setting)
	}
	for _, feature := range []string{
		"shell_tool", "unified_exec", "shell_snapshot", "view_image", "image_generation", "browser_use", "computer_use",
		"apps", "plugins", "hooks", "goals", "sleep_tool", "tool_suggest",
		"unbounded_connection_retries", // or it waits out our whole time when there is no network
	} {
		args = append(args, "--disable", feature)
	}
	return l.command(ctx, append(args, "-")...), nil
}

// codexProvider is the keys of codex's settings that say whom it asks, and with which login.
var codexProvider = []string{
	"model", "model_provider", "model_providers", "openai_base_url", "chatgpt_base_url", "forced_login_method", "forced_chatgpt_workspace_id",
}

// bareHome makes a home for codex with the user's login and provider, and none of their instructions, skills or hooks.
func (codex) bareHome(l launch) (string, error) {
	own, home := l.env.Expand(cmp.Or(l.env("CODEX_HOME"), "~/.codex")), filepath.Join(l.dir, "codex")
	text, err := userSettings(filepath.Join(own, "config.toml"))
	if err != nil {
		return "", err
	}
	config := map[string]any{}
	if err := toml.Unmarshal([]byte(text), &config); err != nil {
		return "", fmt.Errorf("cannot tell which provider you chose: %s/config.toml: %w", own, err)
	}
	profiles, _ := config["profiles"].(map[string]any)
	profile, _ := profiles[fmt.Sprint(config["profile"])].(map[string]any)
	maps.Copy(config, profile)
	maps.DeleteFunc(config, func(key string, _ any) bool { return !slices.Contains(codexProvider, key) })

	var named []map[string]any
	for _, m := range mention.FindAllStringSubmatch(l.prompt, -1) {
		named = append(named, map[string]any{"name": m[1], "enabled": false})
		if m[2] != "" {
			named = append(named, map[string]any{"path": m[2], "enabled": false})
		}
	}
	config["skills"] = map[string]any{"config": named}
	bare, err := toml.Marshal(config)
	if err != nil {
		return "", err
	}
	if err := errors.Join(os.RemoveAll(home), os.Mkdir(home, 0o700)); err != nil {
		return "", err
	}
	// Codex writes through a link, so a login that it renews is renewed for the user too.
	for _, name := range []string{"auth.json", "auth.lock", ".env"} {
		if _, err := os.Stat(filepath.Join(own, name)); err != nil {
			continue
		}
		if err := os.Symlink(filepath.Join(own, name), filepath.Join(home, name)); err != nil {
			return "", err
		}
	}
	_, err = l.write("codex/config.toml", bare)
	return home, err
}

// plainCatalog saves codex's list of models without the tools that each one brings, such as apply_patch
// and a JavaScript runner. No setting turns those off.
func (codex) plainCatalog(ctx context.Context, l launch) (path string, err error) {
	var stderr tail
	cmd := l.command(ctx, "debug", "models")
	cmd.Stderr = &stderr
	listed, err := cmd.Output()
	if err != nil {
		return "", l.failure(err, &stderr)
	}
	var catalog struct {
		Models []map[string]any `json:"models"`
	}
	if err := json.Unmarshal(listed, &catalog); err != nil {
		return "", fmt.Errorf("reading the models that codex lists: %w", err)
	}
	for _, model := range catalog.Models {
		maps.Copy(model, map[string]any{
			"tool_mode": nil, "apply_patch_tool_type": nil, "multi_agent_version": nil,
			"experimental_supported_tools": []string{}, "supports_search_tool": false,
		})
	}
	plain, err := json.Marshal(catalog)
	if err != nil {
		return "", err
	}
	return l.write("models.json", plain)
}

func (codex) read(line gjson.Result) (event, error) {
	switch line.Get("type").Str {
	case "item.completed":
		switch item := line.Get("item"); item.Get("type").Str {
		case "agent_message":
			return event{answer: item.Get("text").Str}, nil
		case "mcp_tool_call":
			return event{calls: 1}, nil
		}
	case "turn.completed":
		return event{input: int(line.Get("usage.input_tokens").Int()), output: int(line.Get("usage.output_tokens").Int()), done: true}, nil
	case "turn.failed":
		switch said := line.Get("error.message").Str; {
		case strings.Contains(said, "401 Unauthorized"):
			return event{}, fmt.Errorf("codex is not logged in; run codex login: %.300q", said)
		case strings.Contains(said, "max_output_tokens"):
			return event{}, errCutOff
		case strings.Contains(said, "content_filter"):
			return event{}, errRefused
		default:
			return event{}, fmt.Errorf("codex failed: %.300q", said)
		}
	}
	return event{}, nil
}
