package wiring

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

func (in Installation) codexFiles() (config, hooks string, err error) {
	dir := in.Env.Expand(cmp.Or(in.Env("CODEX_HOME"), "~/.codex"))
	if !filepath.IsAbs(dir) || in.Env("CODEX_HOME")+in.Env("HOME") == "" {
		return "", "", errors.New("set HOME, or CODEX_HOME to an absolute path, so that Codex's config.toml can be found")
	}
	return filepath.Join(dir, "config.toml"), filepath.Join(dir, "hooks.json"), nil
}

func (in Installation) codex() ([]need, error) {
	config, hooks, err := in.codexFiles()
	server, hook := codexServer{in.invocation("mcp")}, in.invocation("hook")
	setting := func(name, key, value string) need {
		return need{path: config, part: codexSetting{server, name, key, value}}
	}
	return []need{
		{path: config, part: server},
		// A command may wait long for a person. The server ends each call by its own limits, which can change.
		setting("the tool timeout", "tool_timeout_sec", "86400"),
		// The server judges each command itself, and codex exec cancels a call that it would have to ask about.
		setting("the approval of run_shell", "tools.run_shell.approval_mode", `"approve"`),
		// Of a server whose tools are deferred, the model gets only the first line of the instructions.
		setting("the listing of skills", "omit_tools_from", `["deferred"]`),
		{hooks, jsonHook("Stop", "", hook), []place{{config, codexInlineHook{hook}}}},
	}, err
}

// codexConfig is what we read of config.toml.
type codexConfig struct {
	Servers map[string]struct {
		invocation

		Enabled *bool
		Timeout float64 `toml:"tool_timeout_sec"`
	} `toml:"mcp_servers"`
	Features struct{ Hooks *bool }
	Hooks    struct {
		Stop []hookGroup
		// State has what the user has said of each hook, by its file, event and place.
		State map[string]struct {
			Enabled     *bool
			TrustedHash string `toml:"trusted_hash"`
		}
	}
}

// serverFor returns the name of the server that does what run does, or "".
func (c codexConfig) serverFor(run invocation) string {
	for _, name := range slices.Sorted(maps.Keys(c.Servers)) {
		if run.serves(c.Servers[name].invocation) {
			return name
		}
	}
	return ""
}

// codexServer is our table at the end of config.toml.
type codexServer struct{ run invocation }

func (codexServer) String() string { return "the MCP server" }

func (s codexServer) find(text string) (string, error) {
	var config codexConfig
	err := parseTOML(text, &config)
	return config.Servers[config.serverFor(s.run)].Command, err
}

func (s codexServer) add(text string) (string, addition, error) {
	const header = "mcp_servers." + serverName
	// JSON's strings and arrays are also TOML's. Codex hands a server few variables unless it names more.
	after, a := appendTable(text, "["+header+"]\n"+
		"command = "+store.Compact(s.run.Command)+
		"args = "+store.Compact(s.run.Args)+
		`env_vars = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"]`+"\n")
	if parseTOML(after, new(any)) == nil {
		return after, a, nil
	}
	lineOf := func(key string) int { return lineAt(text, max(0, strings.Index(text, key))) }
	var config codexConfig
	_ = parseTOML(text, &config) // find has parsed it
	if _, taken := config.Servers[serverName]; taken {
		return "", a, fault{max(lineOf(header), lineOf("mcp_servers")), nameTaken}
	}
	const inline = "mcp_servers is an inline table, which nothing can add to; write each server as [mcp_servers.NAME]"
	return "", a, fault{lineOf("mcp_servers"), inline}
}

func (codexServer) remove(text string, a addition) (string, error) {
	return removeTOML(text, a), parseTOML(text, new(any))
}

// codexSetting is a key of our server's table, whoever wrote that. A value that the user chose stays.
type codexSetting struct {
	codexServer

	name, key, value string
}

func (s codexSetting) String() string { return s.name }

func (s codexSetting) find(text string) (string, error) {
	var config codexConfig
	var value any
	err := cmp.Or(parseTOML(text, &config), parseTOML(text, &value))
	server := config.serverFor(s.run)
	for _, key := range append([]string{"mcp_servers", server}, strings.Split(s.key, ".")...) {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	if value == nil {
		return "", err
	}
	return config.Servers[server].Command, err
}

func (s codexSetting) add(text string) (string, addition, error) {
	var config codexConfig
	_ = parseTOML(text, &config) // find has parsed it
	server, line := config.serverFor(s.run), s.key+" = "+s.value
	after, ok := insertKey(text, []string{"mcp_servers", server}, line)
	if !ok {
		return "", addition{}, byHand(fmt.Sprintf("set %s for the server “%s” by hand", line, server))
	}
	return after, addition{Entry: fmt.Sprintf("mcp_servers.%q.%s", server, line)}, nil
}

// codexInlineHook is a Stop hook that the user wrote in config.toml.
type codexInlineHook struct{ run invocation }

func (codexInlineHook) String() string { return "the Stop hook" }

func (h codexInlineHook) find(text string) (program string, err error) {
	var config codexConfig
	err = parseTOML(text, &config)
	for _, group := range config.Hooks.Stop {
		program = cmp.Or(program, group.starts(h.run))
	}
	return program, err
}

// LeftToUser returns the steps that a wired-up host still needs, and that only the user can take.
// longestCall is how long one call of run_shell may last, or 0 if no channel has that tool.
func (in Installation) LeftToUser(host string, longestCall time.Duration) (steps []string) {
	configPath, hooksPath, err := in.codexFiles()
	if host != "codex" || err != nil {
		return nil
	}
	// Wires reports a file that cannot be read.
	var config codexConfig
	var hooks struct{ Hooks struct{ Stop []hookGroup } }
	content, _ := store.Read(configPath, store.MaxFile)
	_ = parseTOML(store.Decode(content.Text), &config)
	content, _ = store.Read(hooksPath, store.MaxFile)
	_ = store.ParseJSON(content.Text, &hooks)

	name := config.serverFor(in.invocation("mcp"))
	server := config.Servers[name]
	if isOff(server.Enabled) {
		steps = append(steps, fmt.Sprintf("take enabled = false out of the server “%s” in %s", name, configPath))
	}
	if server.Timeout > 0 && server.Timeout < longestCall.Seconds() {
		steps = append(steps, fmt.Sprintf("raise tool_timeout_sec in %s to %.0f, which a command may need", configPath, longestCall.Seconds()))
	}
	hook := in.invocation("hook")
	keys := slices.Concat(stateKeys(hooksPath, hooks.Hooks.Stop, hook), stateKeys(configPath, config.Hooks.Stop, hook))
	switch {
	case len(keys) == 0:
	case isOff(config.Features.Hooks):
		steps = append(steps, "take hooks = false out of [features] in "+configPath)
	case !slices.ContainsFunc(keys, config.trusts):
		steps = append(steps, "start codex, and trust and enable the Stop hook under /hooks; until then no turn is captured")
	}
	return steps
}

// stateKeys returns the names by which Codex may know our Stop hook among the groups of a file.
func stateKeys(path string, groups []hookGroup, run invocation) (keys []string) {
	dir, _ := store.Resolve(filepath.Dir(path)) // Codex resolves CODEX_HOME, but not HOME
	for g, group := range groups {
		for h, handler := range group.Hooks {
			if run.serves(handler.invocation()) {
				place := fmt.Sprintf(":stop:%d:%d", g, h)
				keys = append(keys, path+place, filepath.Join(dir, filepath.Base(path))+place)
			}
		}
	}
	return keys
}

func (c codexConfig) trusts(key string) bool {
	state := c.Hooks.State[key]
	return state.TrustedHash != "" && !isOff(state.Enabled)
}

func isOff(setting *bool) bool { return setting != nil && !*setting }
