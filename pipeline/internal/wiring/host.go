// Package wiring wires refine-tui into an agent host's settings, and takes it out again.
package wiring

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Program is our name in PATH.
const Program = "refine-tui"

// ServerName is what hosts call our MCP server.
const ServerName = "refine"

// Host is how one host is wired up. It is zero for a host that we cannot wire up.
type Host struct {
	// Program is the host's name in PATH, and to init.
	Program string
	// PerProject is set if what we write serves one project, and not all of the user's.
	PerProject bool
	Needs      func(Installation) ([]Need, error)
	// Unreadable, if set, says why the host would ignore a file that we can edit.
	Unreadable func(Installation) error
	// LeftToUser, if set, returns the steps that only the user can take. longestCall is how long one call of
	// run_shell may last, or 0 if no channel has that tool.
	LeftToUser func(in Installation, longestCall time.Duration) []string
}

// Installation is this refine-tui as a host starts it in one project.
type Installation struct {
	Host Host
	Root string
	Env  settings.Env
	// Receipts is the folder in which we note what we added.
	Receipts string
	// Command is the program that the host starts, and Flags follow its subcommand.
	Command string
	Flags   []string
}

// Unreadable says why the host would ignore a file that we can edit.
func (in Installation) Unreadable() error {
	if in.Host.Unreadable == nil {
		return nil
	}
	return in.Host.Unreadable(in)
}

// LeftToUser returns the steps that a wired-up host still needs, and that only the user can take.
func (in Installation) LeftToUser(longestCall time.Duration) []string {
	if in.Host.LeftToUser == nil {
		return nil
	}
	return in.Host.LeftToUser(in, longestCall)
}

// Finder looks for one entry of ours in a host's file. The text that it gets has no byte-order mark.
type Finder interface {
	fmt.Stringer
	// Find returns the program that an entry like ours starts, whoever wrote it, or "".
	Find(text string) (string, error)
}

// Part is an entry that we can also write.
type Part interface {
	Finder
	Add(text string) (string, Addition, error)
	// Remove takes out what Add put in, unless that has been edited since.
	Remove(text string, a Addition) (string, error)
}

// Need is a part that a host must have: in the file where we would put it, or in another place that it reads.
type Need struct {
	Path      string
	Part      Part
	Elsewhere []Place
}

// Place is where an entry may be.
type Place struct {
	Path string
	Part Finder
}

// Invocation is a program and its arguments, of which the first is the subcommand.
type Invocation struct {
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args"    toml:"args"`
}

// Invocation returns how the host starts one of our subcommands.
func (in Installation) Invocation(subcommand string) Invocation {
	return Invocation{in.Command, append([]string{subcommand}, in.Flags...)}
}

// Serves reports whether other is refine-tui doing what i does, wherever it is installed and whatever its flags.
func (i Invocation) Serves(other Invocation) bool {
	return (other.Command == i.Command || filepath.Base(other.Command) == Program) && slices.Contains(other.Args, i.Args[0])
}

// Wire says whether a host has one part.
type Wire struct {
	Part string
	// Path is the file that has it, and Command the program that it starts. Both are "" if none has.
	Path, Command string
}

// Wires returns the state of each part that the host needs.
func (in Installation) Wires() ([]Wire, error) {
	needs, err := in.Host.Needs(in)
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

func (n Need) wire() (Wire, error) {
	wire, err := Place{n.Path, n.Part}.look()
	for _, p := range n.Elsewhere {
		if err == nil && wire.Command == "" {
			wire, _ = p.look() // the host takes nothing from a broken file, and we do not write this one
		}
	}
	return wire, err
}

func (p Place) look() (Wire, error) {
	wire := Wire{Part: p.Part.String()}
	content, err := store.Read(p.Path, store.MaxFile)
	if err != nil {
		return wire, err
	}
	if wire.Command, err = p.Part.Find(store.Decode(content.Text)); err != nil {
		return wire, inFile(p.Path, err)
	}
	if wire.Command != "" {
		wire.Path = p.Path
	}
	return wire, nil
}

// LineError is something wrong at a line of a host's file.
type LineError struct {
	Line  int
	Cause string
}

func (f LineError) Error() string { return fmt.Sprintf("%d: %s", f.Line, f.Cause) }

// ByHandError says why a part cannot be added, which keeps no other from it, and what to do.
type ByHandError string

func (b ByHandError) Error() string { return string(b) }

func inFile(path string, fault error) error { return fmt.Errorf("%s:%w", path, fault) }

// LineAt returns the number of the line that holds an offset.
func LineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
