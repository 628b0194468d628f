// Package wiring wires refine-tui into an agent host's settings, and takes it out again.
package wiring

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Program is our name in PATH.
const Program = "refine-tui"

// serverName is what hosts call our MCP server.
const serverName = "refine"

// Hosts returns the names of the hosts that can be wired up, which are also those of their programs.
func Hosts() []string { return []string{"claude", "codex"} }

// Site is where a host is wired up, and to what.
type Site struct {
	Root string
	Env  settings.Env
	// Receipts is the folder in which we note what we added.
	Receipts string
	// Command is the program that the host starts, and Flags follow its subcommand.
	Command string
	Flags   []string
}

// part is one entry of ours in a host's file. The text that it gets has no byte-order mark.
type part interface {
	fmt.Stringer
	// find returns the program that an entry like ours starts, whoever wrote it, or "".
	find(text string) (string, error)
	add(text string) (string, addition, error)
	// remove takes out what add put in, unless that has been edited since.
	remove(text string, a addition) (string, error)
}

// place is a part in a file.
type place struct {
	path string
	part part
}

// need is a part that a host must have: in the place where we would put it, or in another that it reads.
type need struct {
	place
	elsewhere []place
}

func (s Site) needs(host string) ([]need, error) {
	switch host {
	case "claude":
		return s.claude(), nil
	case "codex":
		dir := s.Env.Expand(cmp.Or(s.Env("CODEX_HOME"), "~/.codex"))
		if !filepath.IsAbs(dir) || s.Env("CODEX_HOME")+s.Env("HOME") == "" {
			return nil, errors.New("set HOME, or CODEX_HOME to an absolute path, so that Codex's config.toml can be found")
		}
		return []need{{place: place{filepath.Join(dir, "config.toml"), codexServer{s.invocation("mcp")}}}}, nil
	}
	return nil, fmt.Errorf("there is no host “%s”; choose %s", host, strings.Join(Hosts(), " or "))
}

func (s Site) claude() []need {
	hook := func(event, matcher string) need {
		p := claudeHook(event, matcher, s.invocation("hook"))
		return need{place{filepath.Join(s.Root, ".claude/settings.local.json"), p}, []place{
			{filepath.Join(s.Root, ".claude/settings.json"), p},
			{filepath.Join(s.Env.Expand(cmp.Or(s.Env("CLAUDE_CONFIG_DIR"), "~/.claude")), "settings.json"), p},
		}}
	}
	mcp, user := s.invocation("mcp"), filepath.Join(s.Env.Expand(cmp.Or(s.Env("CLAUDE_CONFIG_DIR"), "~")), ".claude.json")
	return []need{
		hook("Stop", ""),
		hook("PreToolUse", "Edit|Write|MultiEdit|NotebookEdit"),
		{place{filepath.Join(s.Root, ".mcp.json"), claudeServer(mcp)}, []place{
			{user, claudeServer(mcp, "projects", s.Root)},
			{user, claudeServer(mcp)},
		}},
	}
}

// invocation is a program and its arguments, of which the first is the subcommand.
type invocation struct {
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args"    toml:"args"`
}

func (s Site) invocation(subcommand string) invocation {
	return invocation{s.Command, append([]string{subcommand}, s.Flags...)}
}

// serves reports whether other is refine-tui doing what i does, wherever it is installed and whatever its flags.
func (i invocation) serves(other invocation) bool {
	return (other.Command == i.Command || filepath.Base(other.Command) == Program) && slices.Contains(other.Args, i.Args[0])
}

// Wire says whether a host has one part.
type Wire struct {
	Part string
	// Path is the file that has it, and Command the program that it starts. Both are "" if none has.
	Path, Command string
}

// Wires returns the state of each part that host needs.
func (s Site) Wires(host string) ([]Wire, error) {
	needs, err := s.needs(host)
	if err != nil {
		return nil, err
	}
	wires := make([]Wire, len(needs))
	for i, n := range needs {
		if wires[i], err = n.wire(); err != nil {
			return nil, err
		}
	}
	return wires, nil
}

// Unreadable says why host would ignore a file that we can edit: Claude Code takes no comment or trailing comma in .mcp.json.
func (s Site) Unreadable(host string) error {
	path := filepath.Join(s.Root, ".mcp.json")
	content, _ := store.Read(path, store.MaxFile) // Wires and Plan report a file that cannot be read
	if host != "claude" || strings.TrimSpace(store.Decode(content.Text)) == "" {
		return nil
	}
	if err := store.ParseJSON(content.Text, new(any)); err != nil {
		return fmt.Errorf("claude ignores %s while it has a comment or a trailing comma: %w", path, err)
	}
	return nil
}

func (n need) wire() (Wire, error) {
	wire, err := n.look()
	for _, p := range n.elsewhere {
		if err == nil && wire.Command == "" {
			wire, _ = p.look() // the host takes nothing from a broken file, and we do not write this one
		}
	}
	return wire, err
}

func (p place) look() (Wire, error) {
	wire := Wire{Part: p.part.String()}
	content, err := store.Read(p.path, store.MaxFile)
	if err != nil {
		return wire, err
	}
	if wire.Command, err = p.part.find(store.Decode(content.Text)); err != nil {
		return wire, inFile(p.path, err)
	}
	if wire.Command != "" {
		wire.Path = p.path
	}
	return wire, nil
}

// fault is something wrong at a line of a host's file.
type fault struct {
	line  int
	cause string
}

func (f fault) Error() string { return fmt.Sprintf("%d: %s", f.line, f.cause) }

func inFile(path string, fault error) error { return fmt.Errorf("%s:%w", path, fault) }

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
