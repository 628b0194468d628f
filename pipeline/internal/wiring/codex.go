package wiring

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// codexServer is our table at the end of Codex's config.toml.
type codexServer struct{ run invocation }

func (codexServer) String() string { return "the MCP server" }

// serversIn parses a config.toml, and returns its servers.
func serversIn[Server any](text string) (map[string]Server, error) {
	var config struct {
		Servers map[string]Server `toml:"mcp_servers"`
	}
	err := toml.Unmarshal([]byte(text), &config)
	if err == nil {
		return config.Servers, nil
	}
	f := fault{1, strings.TrimPrefix(err.Error(), "toml: ")}
	if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
		f.line, _ = wrong.Position()
	}
	return nil, f
}

func (c codexServer) find(text string) (string, error) {
	servers, err := serversIn[invocation](text)
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		if c.run.serves(servers[name]) {
			return servers[name].Command, nil
		}
	}
	return "", err
}

const codexHeader = "mcp_servers." + serverName

func (c codexServer) add(text string) (string, addition, error) {
	// JSON's strings and arrays are also TOML's. Codex hands a server few variables unless it names more.
	a := addition{Entry: "[" + codexHeader + "]\ncommand = " + store.Compact(c.run.Command) + "args = " + store.Compact(c.run.Args) +
		`env_vars = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"]` + "\n"}
	switch {
	case strings.HasSuffix(text, "\n"):
		a.Gap = "\n"
	case text != "":
		a.Gap = "\n\n"
	}
	after := text + strings.ReplaceAll(a.Gap+a.Entry, "\n", newlineOf(text))
	if _, err := serversIn[any](after); err == nil {
		return after, a, nil
	}
	lineOf := func(key string) int { return lineAt(text, max(0, strings.Index(text, key))) }
	if servers, _ := serversIn[any](text); servers[serverName] != nil { // find has parsed it
		return "", a, fault{max(lineOf(codexHeader), lineOf("mcp_servers")), nameTaken}
	}
	return "", a, fault{lineOf("mcp_servers"), "mcp_servers is an inline table, which nothing can add to; write each server as [mcp_servers.NAME]"}
}

func (codexServer) remove(text string, a addition) (string, error) {
	servers, err := serversIn[any](text)
	written, _ := serversIn[any](a.Entry) // a damaged receipt matches nothing
	if err != nil || written == nil || !reflect.DeepEqual(servers[serverName], written[serverName]) {
		return text, err
	}
	newline := newlineOf(text)
	before, after, found := strings.Cut(text, strings.ReplaceAll(strings.TrimSpace(a.Entry), "\n", newline))
	if !found {
		return text, nil
	}
	after = strings.TrimPrefix(after, newline)
	if gap := strings.ReplaceAll(a.Gap, "\n", newline); after == "" && a.Gap == "\n\n" {
		before = strings.TrimSuffix(before, gap)
	} else if gap != "" && strings.HasSuffix(before, newline+newline) {
		before = strings.TrimSuffix(before, newline)
	}
	return before + after, nil
}
