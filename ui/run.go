// Package ui is the console: its size, its tabs and what lies above them.
package ui

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/terminal"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Options says what the console opens on.
type Options struct {
	Workspace *pipeline.Workspace
	// Theme names a theme. Without one, the settings choose.
	Theme string
	// Run is the run to open. Without one, it is the oldest that needs a decision, and with none Inbox opens.
	Run model.RunRef
	// Screen is the title of the screen to start on, if not Review.
	Screen string
	// Logs are the logs to browse, if not the root's, and Filter the query to start with.
	Logs   []string
	Filter string
	// OnUnconfirmed is called at the end if decisions on changes on disk have yet to be carried out. It may be nil.
	OnUnconfirmed func()
}

// Run runs the console on the process's terminal until the user quits, hangs up or signals.
// It never returns in the middle of a write.
func Run(o Options) error {
	if o.Theme == "" {
		o.Theme = o.Workspace.Project.Settings.Theme
	}
	if err := themes.Check(o.Theme); err != nil {
		return err
	}
	signalled, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, end := context.WithCancel(signalled)
	defer end()
	tty := terminal.New(os.Stdin, os.Stdout, o.Workspace.Project.Settings.Mouse)
	theme := themes.New(o.Theme, themes.Terminal{
		Profile:  termenv.NewOutput(os.Stdout, termenv.WithTTY(true)).ColorProfile(),
		NoColour: os.Getenv("NO_COLOR") != "",
		IsDark:   tty.HasDarkBackground,
	})

	var program *tea.Program
	win := newWindow(ctx, theme, tty, func(done work.Done) { program.Send(done) })
	win.watches = true
	program = tea.NewProgram(win.open(o),
		tea.WithContext(ctx), tea.WithInput(tty.Keyboard),
		tea.WithoutRenderer(), tea.WithoutSignalHandler(), tea.WithoutCatchPanics())
	go tty.Run(ctx, func() { win.post(func() {}) })
	defer tty.Listen(ctx, program.Send)()

	err := runOn(tty, program)
	end()
	win.close()
	if o.OnUnconfirmed != nil && win.current.review.HasUnconfirmed() {
		o.OnUnconfirmed()
	}
	switch {
	case signalled.Err() != nil:
		return nil
	case win.current.quitting:
		return errors.Join(err, win.current.footer.failure)
	}
	return err
}

// runOn gives the terminal back however the program ends.
func runOn(tty *terminal.Terminal, program *tea.Program) (err error) {
	defer func() { err = errors.Join(err, tty.Release()) }()
	if err := tty.Take(); err != nil {
		return err
	}
	_, err = program.Run()
	return err
}

// TerminalModes returns the terminal's settings, for RestoreTerminal.
func TerminalModes() (string, error) { return terminal.Modes(os.Stdin) }

// RestoreTerminal puts a terminal back that a console left as it crashed.
func RestoreTerminal(tty *os.File, modes string) error { return terminal.Restore(tty, modes) }
