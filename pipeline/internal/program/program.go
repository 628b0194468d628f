// Package program runs another program to its end, away from our terminal and for a bounded time.
package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// ErrMissing is wrapped by the error for a program that cannot be found.
var ErrMissing = errors.New("is not installed, or not in PATH")

// Call is one run of a program.
type Call struct {
	Name  string
	Args  []string
	Input io.Reader
	// Env is all of the program's environment.
	Env []string
	// Patience is how long it may take, if not the usual minute.
	Patience time.Duration
}

// ExitError is a program that ran and failed.
type ExitError struct {
	Code   int
	Stderr string
}

func (e *ExitError) Error() string {
	return cmp.Or(strings.Join(strings.Fields(e.Stderr), " "), fmt.Sprint("exit status ", e.Code))
}

// ExitedWith reports whether err is that of a program that ended with this status.
func ExitedWith(err error, code int) bool {
	exit, ok := errors.AsType[*ExitError](err)
	return ok && exit.Code == code
}

// Run finds the program in the PATH of env, and writes what it prints to out.
func (c Call) Run(ctx context.Context, env settings.Env, out io.Writer) error {
	path, found := env.LookPath(c.Name)
	if !found {
		return fmt.Errorf("%s %w", c.Name, ErrMissing)
	}
	patience := cmp.Or(c.Patience, time.Minute)
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("%s did not finish within %v", c.Name, patience))
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, path, c.Args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = c.Input, out, &stderr, c.Env
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // so that it cannot prompt on our terminal
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	began := time.Now()
	err := cmd.Run()
	slog.Debug("ran", "program", c.Name, "args", c.Args, "took", time.Since(began), "error", err)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &ExitError{exit.ExitCode(), stderr.String()}
	}
	return err
}
