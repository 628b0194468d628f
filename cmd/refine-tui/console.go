package main

import (
	"errors"
	"os"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/ui"
)

var errNoTerminal = errors.New("the console needs a terminal, because only a person applies. " +
	"In a script, use status, gate, show, history or rollback")

func hasTerminal() bool { return isTerminal(os.Stdin) && isTerminal(os.Stdout) }

// console opens the console at a run. The zero run is the oldest that needs a decision, or else Inbox.
func (a *app) console(w *pipeline.Workspace, run model.RunRef) error {
	if !hasTerminal() {
		return errNoTerminal
	}
	return a.openConsole(ui.Options{Workspace: w, Run: run})
}

func (a *app) openConsole(o ui.Options) error {
	o.Theme = a.theme
	return a.watched(func() error { return ui.Run(o) })
}

func (a *app) consoleAtOldest(w *pipeline.Workspace, _ []string) error {
	return a.console(w, model.RunRef{})
}
