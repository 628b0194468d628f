// Package ptytest drives a program in a pseudo-terminal, and reads its screen as a person would see it.
package ptytest

import (
	"cmp"
	"image/color"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// The keys that have no letter.
const (
	Enter = "\r"
	Tab   = "\t"
	Esc   = "\x1b"
	Up    = "\x1b[A"
	Down  = "\x1b[B"
	CtrlC = "\x03"
	CtrlD = "\x04"
	CtrlU = "\x15"
)

// patience ends a wait that would never end. It is not a measure of speed.
const patience = time.Minute

// TB is the part of testing.TB that a Terminal needs.
type TB interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Options describes a terminal. The zero Options are a dark one of 80x24.
type Options struct {
	Cols, Rows int
	Background color.Color
	// Silent makes a terminal that answers no query.
	Silent bool
}

// Terminal is a terminal in which one program runs.
type Terminal struct {
	t      TB
	cmd    *exec.Cmd
	master *os.File
	// painted is signalled when there has been output, and ended is closed after the program's exit and last output.
	painted, ended chan struct{}

	mu     sync.Mutex
	screen *vt.Emulator
	raw    strings.Builder
}

// Start runs cmd in a new terminal, and kills it if it outlives the test.
func Start(t TB, cmd *exec.Cmd, o Options) *Terminal {
	t.Helper()
	if cmd.Env == nil {
		t.Fatalf("give %s an environment of its own", cmd.Path)
	}
	cols, rows := cmp.Or(o.Cols, 80), cmp.Or(o.Rows, 24)
	term := &Terminal{t: t, cmd: cmd, screen: vt.NewEmulator(cols, rows), painted: make(chan struct{}, 1), ended: make(chan struct{})}
	if o.Background != nil {
		term.screen.SetBackgroundColor(o.Background)
	}
	master, err := pty.StartWithSize(cmd, size(cols, rows))
	if err == nil {
		term.master, err = interruptible(master)
	}
	if err != nil {
		t.Fatalf("cannot start %s in a terminal: %v", cmd.Path, err)
	}

	go term.answer(o.Silent)
	go term.paint()
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it has usually exited
		term.HangUp()
		<-term.ended
	})
	return term
}

func size(cols, rows int) *pty.Winsize { return &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)} }

// interruptible trades f for a file that can be closed during a read, which a hang-up needs.
func interruptible(f *os.File) (*os.File, error) {
	defer f.Close()
	fd, err := unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	err = unix.SetNonblock(fd, true)
	return os.NewFile(uintptr(fd), f.Name()), err
}

// answer carries the emulator's replies to the program. The emulator blocks until they have been taken.
func (term *Terminal) answer(silent bool) {
	if !silent {
		_, _ = io.Copy(term.master, term.screen) // fails at a hang-up
	}
	_, _ = io.Copy(io.Discard, term.screen)
}

func (term *Terminal) paint() {
	defer close(term.ended)
	buffer := make([]byte, 64<<10)
	for {
		n, err := term.master.Read(buffer)
		term.mu.Lock()
		term.raw.Write(buffer[:n])
		_, _ = term.screen.Write(buffer[:n]) // fails only once closed
		term.mu.Unlock()
		select {
		case term.painted <- struct{}{}:
		default:
		}
		if err != nil {
			break
		}
	}
	_ = term.cmd.Wait() // the outcome is in ProcessState
	_ = term.screen.Close()
}

// Send types keys. Those of one call, and of calls with no wait between them, may reach the program as one read.
func (term *Terminal) Send(keys string) {
	term.t.Helper()
	if _, err := term.master.WriteString(keys); err != nil {
		term.t.Fatalf("cannot send %q: %v\n%s", keys, err, term.Screen())
	}
}

// Paste sends text as a bracketed paste.
func (term *Terminal) Paste(text string) {
	term.t.Helper()
	term.Send("\x1b[200~" + text + "\x1b[201~")
}

// Resize changes the terminal's size.
func (term *Terminal) Resize(cols, rows int) {
	term.t.Helper()
	term.mu.Lock()
	term.screen.Resize(cols, rows)
	term.mu.Unlock()
	if err := pty.Setsize(term.master, size(cols, rows)); err != nil {
		term.t.Fatalf("cannot resize the terminal: %v", err)
	}
}

// Signal sends the program a signal.
func (term *Terminal) Signal(signal os.Signal) {
	term.t.Helper()
	if err := term.cmd.Process.Signal(signal); err != nil {
		term.t.Fatalf("cannot send %v: %v\n%s", signal, err, term.Screen())
	}
}

// Pid returns the id of the program's process.
func (term *Terminal) Pid() int { return term.cmd.Process.Pid }

// HangUp closes the terminal, as closing its window would.
func (term *Terminal) HangUp() { _ = term.master.Close() }

// Screen returns the text on the screen.
func (term *Terminal) Screen() string { return term.read(term.screen.String) }

// Styled returns the screen with the escape sequences for its colours.
func (term *Terminal) Styled() string { return term.read(term.screen.Render) }

// Raw returns every byte that the program has written.
func (term *Terminal) Raw() string { return term.read(term.raw.String) }

func (term *Terminal) read(view func() string) string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return view()
}

// WaitFor waits until the screen shows text.
func (term *Terminal) WaitFor(text string) {
	term.t.Helper()
	term.WaitUntil("“"+text+"”", func(screen string) bool { return strings.Contains(screen, text) })
}

// WaitGone waits until the screen no longer shows text.
func (term *Terminal) WaitGone(text string) {
	term.t.Helper()
	term.WaitUntil("“"+text+"” to go", func(screen string) bool { return !strings.Contains(screen, text) })
}

// WaitUntil waits until the screen meets a condition, which a failure calls what.
func (term *Terminal) WaitUntil(what string, met func(screen string) bool) {
	term.t.Helper()
	timeout := time.After(patience)
	for !met(term.Screen()) {
		select {
		case <-term.painted:
		case <-term.ended:
			if !met(term.Screen()) {
				term.t.Fatalf("the program ended (%v) while waiting for %s:\n%s", term.cmd.ProcessState, what, term.Screen())
			}
		case <-timeout:
			term.giveUp(what)
		}
	}
}

// WaitStill waits until the program has written nothing for a moment. It is for pictures and benchmarks: a test waits
// for what it expects.
func (term *Terminal) WaitStill() {
	term.t.Helper()
	const moment = 500 * time.Millisecond
	timeout := time.After(patience)
	for {
		select {
		case <-term.painted:
		case <-time.After(moment):
			return
		case <-timeout:
			term.giveUp("the screen to be still")
		}
	}
}

// Wait waits for the program to end, and returns its exit code, which is -1 if a signal killed it.
func (term *Terminal) Wait() int {
	term.t.Helper()
	select {
	case <-term.ended:
	case <-time.After(patience):
		term.giveUp("the program to end")
	}
	return term.cmd.ProcessState.ExitCode()
}

// giveUp fails with all that explains a hang: the screen, the last output, and the stacks of a Go program.
func (term *Terminal) giveUp(what string) {
	term.t.Helper()
	screen, raw := term.Screen(), term.Raw()
	_ = unix.Kill(-term.cmd.Process.Pid, unix.SIGQUIT) // its own process group, which may have ended
	select {
	case <-term.ended:
	case <-time.After(patience / 10):
	}
	term.t.Fatalf("gave up waiting for %s:\n%s\nThe last output: %q\n%s", what, screen, raw[max(len(raw)-300, 0):], term.Raw()[len(raw):])
}
