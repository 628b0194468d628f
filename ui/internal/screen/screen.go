// Package screen is the contract between the console and its screens.
package screen

import (
	"context"
	"os/exec"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Screen is a tab of the console. Its methods run on the event loop, and do no I/O.
type Screen interface {
	Pane
	// Refresh is called when the screen comes into view, and while it is there whenever the disk may have changed.
	Refresh()
}

// Pane is whatever has the keyboard: a screen, or a dialog above it.
type Pane interface {
	Keys() keys.Table
	// Draw returns a screen at exactly that size, and a dialog at no more.
	Draw(width, height int) Frame
}

// Frame is what a pane has drawn.
type Frame struct {
	Rows []string
	// Status stands at the right of the footer.
	Status draw.Spans
	// Painted is called if the frame reaches the terminal, with nothing above it. It may be nil.
	Painted func()
}

// Env is what every screen works with. Each is also handed the services that it alone uses.
type Env struct {
	Console
	Footer
	// Context ends when the console does, or changes to another project.
	Context context.Context
	Project *project.Project
	Theme   *themes.Theme
	Queue   work.Queue
	Edits   *Edits
}

// Footer is how a screen speaks with the user.
type Footer interface {
	// Say, Warn and Fail put a message in the footer until the next key.
	Say(text string)
	Warn(text string)
	Fail(err error)
	// Announce adds news to whatever the footer says.
	Announce(text string)
	// Ask takes a line of text. Esc drops it, and answered is then not called.
	Ask(label, initial string, answered func(string))
}

// Console is what a screen may ask of the console.
type Console interface {
	// Open puts a dialog above the screen, and Close takes it away.
	Open(dialog Pane)
	Close(dialog Pane)
	// After calls do on the event loop, later.
	After(delay time.Duration, do func())
	// Copy asks the terminal to put text on the clipboard.
	Copy(text string)
	// Run gives the terminal to a program until it ends.
	Run(program *exec.Cmd, ended func(error))
	// Changed says that the console itself has written something.
	Changed()
	// Follow watches the files of a run, in place of the last one's.
	Follow(run model.Run)
	// ShowRun opens a run in Review.
	ShowRun(ref model.RunRef)
	// ShowLog opens in Logs the turn that holds a line.
	ShowLog(at model.TurnRef)
}

// Dismisser is a dialog that goes away at any key which it does not bind.
type Dismisser interface {
	Dismiss()
}

// Edits is what the console remembers of the user's editor.
type Edits struct {
	Open bool
	// Unsaved holds the files that the editor was given and whose text we have not taken,
	// by the hash of what each began as.
	Unsaved map[model.Hash]string
}

// HowToReviewABranch stands below the lists of what waits, since no branch shows in them unasked.
const HowToReviewABranch = "to review a branch, run refine-tui review --head BRANCH"
