package llm

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// launch is how to start a program for one task.
type launch struct {
	path    string
	env     settings.Env
	environ []string
	// dir is a temporary folder with none of the project's hooks, settings, skills or instructions.
	dir string
	// instructions is the path of the task's instructions.
	instructions            string
	prompt, model, toolsURL string
}

// command prepares the program, in a session of its own: it cannot reach our terminal, and ctx ends all its processes.
func (l launch) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, l.path, args...)
	cmd.Dir, cmd.Env = l.dir, slices.Concat(l.environ, []string{"PWD=" + l.dir})
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	return cmd
}

// write saves a file for the program, and returns its path.
func (l launch) write(name string, content []byte) (string, error) {
	path := filepath.Join(l.dir, name)
	return path, os.WriteFile(path, content, 0o600)
}

// userSettings returns a file of the program's own settings, as text. It is "" if there is none.
func userSettings(path string) (string, error) {
	content, err := store.Read(path, store.MaxFile)
	if err != nil {
		return "", fmt.Errorf("cannot tell which provider you chose: %w", err)
	}
	return store.Decode(content.Text), nil
}

// failure describes a program that ended without its result.
func (l launch) failure(exit error, stderr *tail) error {
	how := "ended without an answer"
	if exit != nil {
		how = fmt.Sprintf("failed (%v)", exit)
	}
	return fmt.Errorf("%s %s; check that it is up to date: %q", filepath.Base(l.path), how, strings.TrimSpace(string(*stderr)))
}

// environ is the user's environment, with what the program needs to reach our tools.
func environ(env settings.Env, token string) []string {
	direct := strings.TrimPrefix(cmp.Or(env("no_proxy"), env("NO_PROXY"))+",127.0.0.1", ",")
	if direct == "*,127.0.0.1" { // a star counts only on its own
		direct = "*"
	}
	return append(env.Environ(), "no_proxy="+direct, "NO_PROXY="+direct, tokenVariable+"="+token)
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const keep = 300
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-keep):]
	return len(p), nil
}
