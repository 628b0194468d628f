package codex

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
	"github.com/refine-tui/refine-tui/pipeline/internal/wiring"
)

func files(in wiring.Installation) (config, hooks string, err error) {
	dir := in.Env.Expand(cmp.Or(in.Env("CODEX_HOME"), "~/.codex"))
	if !filepath.IsAbs(dir) || in.Env("CODEX_HOME")+in.Env("HOME") == "" {
		return "", "", errors.New("set HOME, or CODEX_HOME to an absolute path, so that Codex's config.toml can be found")
	}
	return filepath.Join(dir, "config.toml"), filepath.Join(dir, "hooks.json"), nil
}

func needs(in wiring.Installation) ([]wiring.Need, error) {
	config, hooks, err := files(in)
	server, hook := serverTable{in.Invocation("mcp")}, in.Invocation("hook")
	setting := func(name, key, value string) wiring.Need {
		return wiring.Need{Path: config, Part: serverSetting{server, name, key, value}}
	}
	return []wiring.Need{
		{Path: config, Part: server},
		// A command may wait long for a person. The server ends each call by its own limits, which can change.
		setting("the tool timeout", "tool_timeout_sec", "86400"),
		// The server judges each command itself, and codex exec cancels a call that it would have to ask about.
		setting("the approval of run_shell", "tools.run_shell.approval_mode", `"approve"`),
		// Of a server whose tools are deferred, the model gets only the first line of the instructions.
		setting("the listing of skills", "omit_tools_from", `["deferred"]`),
		{Path: hooks, Part: wiring.JSONHook("Stop", "", hook), Elsewhere: []wiring.Place{{Path: config, Part: inlineHook{hook}}}},
	}, err
}

// configFile is what we read of config.toml.
type configFile struct {
	Servers map[string]struct {
		wiring.Invocation

		Enabled *bool
		Timeout float64 `toml:"tool_timeout_sec"`
	} `toml:"mcp_servers"`
	Features struct{ Hooks *bool }
	Hooks    struct {
		Stop []wiring.HookGroup
		// State has what the user has said of each hook, by its file, event and place.
		State map[string]struct {
			Enabled     *bool
			TrustedHash string `toml:"trusted_hash"`
		}
	}
}

// serverFor returns the name of the server that does what run does, or "".
func (c configFile) serverFor(run wiring.Invocation) string {
	for _, name := range slices.Sorted(maps.Keys(c.Servers)) {
		if run.Serves(c.Servers[name].Invocation) {
			return name
		}
	}
	return ""
}

// serverTable is our table at the end of config.toml.
type serverTable struct{ run wiring.Invocation }

func (serverTable) String() string { return "the MCP server" }

func (s serverTable) Find(text string) (string, error) {
	var config configFile
	err := wiring.ParseTOML(text, &config)
	return config.Servers[config.serverFor(s.run)].Command, err
}

func (s serverTable) Add(text string) (string, wiring.Addition, error) {
	const header = "mcp_servers." + wiring.ServerName
	// JSON's strings and arrays are also TOML's. Codex hands a server few variables unless it names more.
	after, a := wiring.AppendTable(text, "["+header+"]\n"+
		"command = "+store.Compact(s.run.Command)+
		"args = "+store.Compact(s.run.Args)+
		`env_vars = ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"]`+"\n")
	if wiring.ParseTOML(after, new(any)) == nil {
		return after, a, nil
	}
	lineOf := func(key string) int { return wiring.LineAt(text, max(0, strings.Index(text, key))) }
	var config configFile
	_ = wiring.ParseTOML(text, &config) // Find has parsed it
	if _, taken := config.Servers[wiring.ServerName]; taken {
		return "", a, wiring.LineError{Line: max(lineOf(header), lineOf("mcp_servers")), Cause: wiring.NameTaken}
	}
	const inline = "mcp_servers is an inline table, which nothing can add to; write each server as [mcp_servers.NAME]"
	return "", a, wiring.LineError{Line: lineOf("mcp_servers"), Cause: inline}
}

func (serverTable) Remove(text string, a wiring.Addition) (string, error) {
	return wiring.RemoveTOML(text, a), wiring.ParseTOML(text, new(any))
}

// serverSetting is a key of our server's table, whoever wrote that. A value that the user chose stays.
type serverSetting struct {
	serverTable

	name, key, value string
}

func (s serverSetting) String() string { return s.name }

func (s serverSetting) Find(text string) (string, error) {
	var config configFile
	var value any
	err := cmp.Or(wiring.ParseTOML(text, &config), wiring.ParseTOML(text, &value))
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

func (s serverSetting) Add(text string) (string, wiring.Addition, error) {
	var config configFile
	_ = wiring.ParseTOML(text, &config) // Find has parsed it
	server, line := config.serverFor(s.run), s.key+" = "+s.value
	after, ok := wiring.InsertKey(text, []string{"mcp_servers", server}, line)
	if !ok {
		return "", wiring.Addition{}, wiring.ByHandError(fmt.Sprintf("set %s for the server “%s” by hand", line, server))
	}
	return after, wiring.Addition{Entry: fmt.Sprintf("mcp_servers.%q.%s", server, line)}, nil
}

// inlineHook is a Stop hook that the user wrote in config.toml.
type inlineHook struct{ run wiring.Invocation }

func (inlineHook) String() string { return "the Stop hook" }

func (h inlineHook) Find(text string) (program string, err error) {
	var config configFile
	err = wiring.ParseTOML(text, &config)
	for _, group := range config.Hooks.Stop {
		program = cmp.Or(program, group.Starts(h.run))
	}
	return program, err
}

func leftToUser(in wiring.Installation, longestCall time.Duration) (steps []string) {
	configPath, hooksPath, err := files(in)
	if err != nil {
		return nil
	}
	// Wires reports a file that cannot be read.
	var config configFile
	var hooks struct {
		Hooks struct{ Stop []wiring.HookGroup }
	}
	content, _ := store.Read(configPath, store.MaxFile)
	_ = wiring.ParseTOML(store.Decode(content.Text), &config)
	content, _ = store.Read(hooksPath, store.MaxFile)
	_ = store.ParseJSON(content.Text, &hooks)

	name := config.serverFor(in.Invocation("mcp"))
	server := config.Servers[name]
	if isOff(server.Enabled) {
		steps = append(steps, fmt.Sprintf("take enabled = false out of the server “%s” in %s", name, configPath))
	}
	if server.Timeout > 0 && server.Timeout < longestCall.Seconds() {
		const raise = "raise tool_timeout_sec in %s to %.0f, which a command may need"
		steps = append(steps, fmt.Sprintf(raise, configPath, longestCall.Seconds()))
	}
	hook := in.Invocation("hook")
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
func stateKeys(path string, groups []wiring.HookGroup, run wiring.Invocation) (keys []string) {
	dir, _ := store.Resolve(filepath.Dir(path)) // Codex resolves CODEX_HOME, but not HOME
	for g, group := range groups {
		for h, handler := range group.Hooks {
			if run.Serves(handler.Invocation()) {
				place := fmt.Sprintf(":stop:%d:%d", g, h)
				keys = append(keys, path+place, filepath.Join(dir, filepath.Base(path))+place)
			}
		}
	}
	return keys
}

func (c configFile) trusts(key string) bool {
	state := c.Hooks.State[key]
	return state.TrustedHash != "" && !isOff(state.Enabled)
}

func isOff(setting *bool) bool { return setting != nil && !*setting }
