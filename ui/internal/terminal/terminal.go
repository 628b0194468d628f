// Package terminal is the console's own end of the terminal: its modes, its keyboard, and the painting of frames.
//
// Bubble Tea's renderer wakes many times a second even when idle, and does not say which frames it dropped.
// The console must rest, and must know what was shown, so it paints for itself.
package terminal

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
)

// Terminal is the process's terminal.
type Terminal struct {
	*Painter
	Keyboard *Keyboard

	out   *os.File
	mouse bool
	// lent is set while another program has the terminal. A Ctrl-C is then meant for that one.
	lent atomic.Bool

	mu sync.Mutex
	// usual is the state to go back to, and is nil while the terminal is not ours.
	usual *term.State
}

// New returns the terminal, untouched.
func New(in, out *os.File, mouse bool) *Terminal {
	return &Terminal{Painter: NewPainter(), Keyboard: &Keyboard{File: in}, out: out, mouse: mouse}
}

// Take puts the terminal in the console's modes, until Release. Without wrapping, a character that it draws wider
// than we measured cannot shift the rows below.
func (t *Terminal) Take() (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.usual, err = term.MakeRaw(t.Keyboard.Fd()); err != nil {
		return err
	}
	modes := ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap + ansi.SetModeBracketedPaste
	if t.mouse {
		modes += ansi.SetModeMouseNormal + ansi.SetModeMouseExtSgr
	}
	_, err = t.out.WriteString(modes)
	t.Attach(t.out)
	return err
}

// Release gives the terminal back as it was.
func (t *Terminal) Release() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.usual == nil {
		return nil
	}
	t.Attach(nil)
	modes := usualModes
	if t.mouse {
		modes = noMouse + modes
	}
	_, err := t.out.WriteString(modes)
	err = errors.Join(err, term.Restore(t.Keyboard.Fd(), t.usual))
	t.usual = nil
	return err
}

// Listen sends the terminal's size, now and as it changes, and an interrupt as the key Ctrl-C, until ctx ends.
func (t *Terminal) Listen(ctx context.Context, send func(tea.Msg)) (stop func()) {
	signals := make(chan os.Signal, 4)
	signals <- syscall.SIGWINCH
	signal.Notify(signals, syscall.SIGWINCH, os.Interrupt)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case s := <-signals:
				if s == syscall.SIGWINCH {
					send(t.Size())
				} else if !t.lent.Load() {
					send(tea.KeyMsg{Type: tea.KeyCtrlC})
				}
			}
		}
	}()
	return func() { signal.Stop(signals) }
}

// Size returns the terminal's size. One that does not know it, such as a serial line, is taken to have the usual one.
func (t *Terminal) Size() tea.WindowSizeMsg {
	width, height, err := term.GetSize(t.out.Fd())
	if err != nil || width == 0 {
		return tea.WindowSizeMsg{Width: 80, Height: 24}
	}
	return tea.WindowSizeMsg{Width: width, Height: height}
}

// Lend returns the command that gives the terminal up while use runs, and then sends the message that ended returns.
func (t *Terminal) Lend(use func() error, ended func(error) tea.Msg) tea.Cmd {
	resize := func() tea.Msg { return t.Size() }
	return tea.Exec(loan{t, use}, func(err error) tea.Msg {
		return tea.BatchMsg{resize, func() tea.Msg { return ended(err) }}
	})
}

type loan struct {
	terminal *Terminal
	use      func() error
}

func (l loan) Run() error {
	l.terminal.lent.Store(true)
	defer l.terminal.lent.Store(false)
	return errors.Join(l.terminal.Release(), l.use(), l.terminal.Take())
}

// The borrower gets the terminal itself, not Bubble Tea's streams.
func (loan) SetStdin(io.Reader)  {}
func (loan) SetStdout(io.Writer) {}
func (loan) SetStderr(io.Writer) {}

// Suspend stops the process until its shell lets it go on.
func Suspend() error {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	if err := syscall.Kill(0, syscall.SIGTSTP); err != nil {
		return err
	}
	select {
	case <-continued:
	case <-time.After(time.Second): // with no shell to go back to, the signal is ignored
	}
	return nil
}
