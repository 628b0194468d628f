// Command refine-tui is a console in which a person reviews, applies and rolls back the changes that AI agents propose
// to their own skills. Each command has a file: flags in, a pipeline call, text or JSON out.
package main

import (
	"cmp"
	"errors"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	_ "github.com/refine-tui/refine-tui/cmd/refine-tui/internal/heap" // sets the collector
	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/quiet"
	"github.com/refine-tui/refine-tui/model"
)

// The exit codes.
const (
	exitFine    = 0
	exitRefused = 1
	exitFailed  = 2
)

// errRefused ends a command that has already reported what was refused or found.
var errRefused = errors.New("refused")

func main() { os.Exit(runCommand()) }

func runCommand() int {
	quiet.Restore()
	cobra.EnableCommandSorting = false // each group of the help has the most used first
	out := output.New(os.Stdout, os.Stderr)
	cmd, err := (&app{out: out}).rootCommand().ExecuteC()
	code := conclude(out, cmp.Or(out.Flush(), err))
	if code == exitFailed && isHook(cmd, os.Args[1:]) {
		code = exitRefused // to Claude Code, 2 means that the agent must not go on
	}
	slog.Debug("exit", "code", code)
	return code
}

// conclude reports how a command ended, and returns its exit code.
func conclude(out *output.Printer, err error) int {
	switch {
	case err == nil:
		return exitFine
	case errors.Is(err, errRefused):
		return exitRefused
	case model.IsRefusal(err):
		out.Notef("%v", err)
		return exitRefused
	}
	out.Notef("%v", err)
	return exitFailed
}
