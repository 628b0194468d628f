package diagnose

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// No code in a process can see every crash of it: a panic on another goroutine, or a full stack, ends it at once.
// So the runtime is told to write its report to a second process. That is a shell, which costs next to nothing
// until the first line comes, and then becomes this program.
const watcher = `trap '' HUP INT QUIT; IFS= read -r ` + firstLine + ` && export ` + firstLine + ` && exec "$@"`

const firstLine = "REFINE_TUI_CRASH"

// Watch has this program run again with args if the process crashes before stop is called. That run is to call Report.
// The process does not end until then, so the terminal is still ours.
func Watch(args ...string) (stop func(), err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ours, theirs, err := narrowPipe()
	if err != nil {
		return nil, err
	}
	defer ours.Close()
	defer theirs.Close()
	shell := exec.Command("/bin/sh", append([]string{"-c", watcher, "sh", program}, args...)...)
	shell.Stdin, shell.Stdout, shell.Stderr = theirs, os.Stderr, os.Stderr
	shell.ExtraFiles = []*os.File{os.Stdout}
	if err := shell.Start(); err != nil {
		return nil, err
	}
	return func() {
		_ = debug.SetCrashOutput(nil, debug.CrashOptions{}) // it cannot fail, and ends the shell's input
		_ = shell.Wait()                                    // which exits 1 for want of a line
	}, debug.SetCrashOutput(ours, debug.CrashOptions{})
}

// WatchedOutput is, in the run that Watch starts, the standard output of the process that crashed.
func WatchedOutput() *os.File { return os.NewFile(3, "output") }

// narrowPipe holds far less than a report, so its writer waits for its reader.
func narrowPipe() (w, r *os.File, err error) {
	const size = 256
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	err = errors.Join(
		unix.SetsockoptInt(ends[0], unix.SOL_SOCKET, unix.SO_SNDBUF, size),
		unix.SetsockoptInt(ends[1], unix.SOL_SOCKET, unix.SO_RCVBUF, size),
	)
	return os.NewFile(uintptr(ends[0]), "crash"), os.NewFile(uintptr(ends[1]), "crash"), err
}

// Silence drops what is written to standard error until restore is called, since the runtime would print its report there too.
func Silence() (restore func(), err error) {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	usual, err := unix.FcntlInt(uintptr(unix.Stderr), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return func() {
		_ = unix.Dup2(usual, unix.Stderr) // both are open
		_ = unix.Close(usual)
	}, unix.Dup2(int(null.Fd()), unix.Stderr)
}

// Report writes the runtime's report to the log as it comes, which lets the process that crashed end.
func (l *Log) Report() error {
	return l.copy(io.MultiReader(strings.NewReader(os.Getenv(firstLine)+"\n"), os.Stdin))
}

// copy masks a paragraph at a time, since a secret can span lines.
func (l *Log) copy(report io.Reader) error {
	l.Logger().Debug("crash")
	lines, paragraph := bufio.NewReader(report), ""
	for {
		line, readErr := lines.ReadString('\n')
		if paragraph += line; line != "\n" && readErr == nil {
			continue
		}
		if _, err := fmt.Fprint(l.file, l.masked(paragraph)); err != nil || readErr != nil {
			return err
		}
		paragraph = ""
	}
}
