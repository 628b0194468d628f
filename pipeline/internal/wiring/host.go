// Package wiring wires refine-tui into an agent host's settings, and takes it out again.
package wiring

import (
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

// Installation is this refine-tui as the hosts of one project start it.
type Installation struct {
	Root string
	Env  settings.Env
	// Receipts is the folder in which we note what we added.
	Receipts string
	// Command is the program that the host starts, and Flags follow its subcommand.
	Command string
	Flags   []string
}

// finder looks for one entry of ours in a host's file. The text that it gets has no byte-order mark.
type finder interface {
	fmt.Stringer
	// find returns the program that an entry like ours starts, whoever wrote it, or "".
	find(text string) (string, error)
}

// part is an entry that we can also write.
type part interface {
	finder
	add(text string) (string, addition, error)
	// remove takes out what add put in, unless that has been edited since.
	remove(text string, a addition) (string, error)
}

// need is a part that a host must have: in the file where we would put it, or in another place that it reads.
type need struct {
	path      string
	part      part
	elsewhere []place
}

// place is where an entry may be.
type place struct {
	path string
	part finder
}

func (in Installation) needs(host string) ([]need, error) {
	switch host {
	case "claude":
		return in.claude(), nil
	case "codex":
		return in.codex()
	}
	return nil, fmt.Errorf("there is no host “%s”; choose %s", host, strings.Join(Hosts(), " or "))
}

// invocation is a program and its arguments, of which the first is the subcommand.
type invocation struct {
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args"    toml:"args"`
}

func (in Installation) invocation(subcommand string) invocation {
	return invocation{in.Command, append([]string{subcommand}, in.Flags...)}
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
func (in Installation) Wires(host string) ([]Wire, error) {
	needs, err := in.needs(host)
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

func (n need) wire() (Wire, error) {
	wire, err := place{n.path, n.part}.look()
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

// byHand says why a part cannot be added, which keeps no other from it, and what to do.
type byHand string

func (b byHand) Error() string { return string(b) }

func inFile(path string, fault error) error { return fmt.Errorf("%s:%w", path, fault) }

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
