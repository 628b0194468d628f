// Package notify runs the command that tells people of a new card or run.
package notify

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Patience is how long the command may take.
const Patience = 10 * time.Second

// ErrTooSlow marks a command that ran out of Patience.
var ErrTooSlow = errors.New("did not finish")

// Message is what the command reads. It has a Card or a Run, as Event says.
type Message struct {
	Version      int               `json:"version"`
	Event        string            `json:"event"`
	Root         string            `json:"root"`
	TrustedUsers []string          `json:"trustedUsers"`
	Card         *model.Card       `json:"card,omitempty"`
	Run          *model.RunSummary `json:"run,omitempty"`
}

// Send runs a program and its arguments, with no shell, and gives it the message as a line on standard input.
func Send(ctx context.Context, command []string, m Message) error {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	m.Version = store.Version
	var complaint head
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(store.Compact(m)), &complaint
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // off the console's terminal, and ended with its children
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 200 * time.Millisecond // a child left in the background may keep standard error open

	switch err := cmd.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("the notify command %s %w within %s", command[0], ErrTooSlow, Patience)
	default:
		said := scrub.Cut(strings.TrimSpace(string(complaint)), 300)
		return errors.New(strings.TrimSuffix(fmt.Sprintf("the notify command %s failed: %v: %s", command[0], err, said), ": "))
	}
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), 2*scrub.Lookahead-len(*h))]...)
	return len(p), nil
}
