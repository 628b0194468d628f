package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/diagnose"
	"github.com/refine-tui/refine-tui/ui"
)

const crashedName = "crashed"

// startDebugging opens the log that --debug names, and has a crash written to it.
func (a *app) startDebugging() (err error) {
	if a.debug == "" {
		return errors.New("--debug needs a FILE")
	}
	log, err := diagnose.Open(a.debug, version())
	if err != nil {
		return fmt.Errorf("cannot write the debug log: %w", err)
	}
	slog.SetDefault(log.Logger())
	slog.Debug("start", "args", os.Args[1:])
	_, err = diagnose.Watch(crashedName, a.debug)
	return err
}

// watched runs the console. If that crashes, the terminal is put back, and the user is told where the report is.
func (a *app) watched(console func() error) error {
	modes, err := ui.TerminalModes()
	if err != nil {
		return err
	}
	debug.SetTraceback("all")
	stop, err := diagnose.Watch(crashedName, a.debug, modes)
	if err != nil {
		return err
	}
	restore, err := diagnose.Silence()
	if err != nil {
		return err
	}
	err = console()
	restore() // neither is deferred, since a panic is reported after the deferred calls
	stop()
	return err
}

// crashedCommand is what diagnose.Watch runs.
func (a *app) crashedCommand() *cobra.Command {
	return &cobra.Command{
		Use:    crashedName + " LOG [MODES]",
		Hidden: true,
		Args:   asInUse,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				if err := ui.RestoreTerminal(diagnose.WatchedOutput(), args[1]); err != nil {
					a.out.Notef("the terminal could not be put back (%v); type reset and press Enter", err)
				}
			}
			return a.reportCrash(args[0])
		},
	}
}

func (a *app) reportCrash(path string) error {
	if path == "" {
		state, err := a.options.Env().Dir("XDG_STATE_HOME", ".local/state")
		if err = cmp.Or(err, os.MkdirAll(state, 0o700)); err != nil {
			return err
		}
		path = filepath.Join(state, time.Now().Format("crash-20060102-150405.log"))
	}
	log, err := diagnose.Open(path, version())
	if err != nil {
		return fmt.Errorf("it crashed, and the report cannot be written: %w", err)
	}
	a.out.Notef("it crashed, which is a fault of its own. Your decisions are saved. If it was writing\n"+
		"files, the next start offers to put them back. The log for a bug report is in\n%s", path)
	return log.Report()
}
