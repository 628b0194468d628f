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
	unconfirmed := false
	o.OnUnconfirmed = func() { unconfirmed = true } // messages are silenced until the console has ended
	err := a.watched(func() error { return ui.Run(o) })
	if unconfirmed {
		a.out.Notef("nothing is kept or put back yet, though your decisions are saved.\n" +
			"To finish, run refine-tui, decide on every change on disk, and press A")
	}
	return err
}

func (a *app) consoleAtOldest(w *pipeline.Workspace, _ []string) error {
	return a.console(w, model.RunRef{})
}
