// Package sandbox runs a command inside a channel's envelope, under bubblewrap.
package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/guard"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/shell"
)

// MaxOutput is how many bytes of a command's output are kept.
const MaxOutput = 256 << 10

// Job is one command, which starts in the channel's tree.
type Job struct {
	shell.Envelope
	shell.Needs

	Command string
	Network bool
	Timeout time.Duration
	Folder  Folder
}

// Result is what came of a command that ran.
type Result struct {
	// Output is the start of standard output and error, not masked.
	Output string
	Exit   int
	// Stopped says why the command was killed, or is "".
	Stopped string
	// Discarded says why its writes were not kept, or is "".
	Discarded string
	// Notes says what else a person should know of the trees.
	Notes []string
}

// Available returns nil, or why nothing can run.
func Available(env settings.Env) error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	probe := Job{Envelope: shell.Envelope{Env: env}, Command: "true"}
	r, err := probe.launch(ctx, []string{"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"})
	if err == nil && r.Exit != 0 {
		err = fmt.Errorf("bubblewrap does not work here (it needs version 0.8 and user namespaces): %s", cmp.Or(r.Stopped, strings.TrimSpace(r.Output)))
	}
	if err != nil {
		return fmt.Errorf("there is no sandbox, so nothing runs: %w", err)
	}
	return nil
}

// HasOverlay reports whether bubblewrap and the kernel can mount an overlay. A tree's file system may still refuse one.
func HasOverlay(env settings.Env) bool {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	probe := Job{Envelope: shell.Envelope{Env: env}, Command: "true"}
	r, err := probe.launch(ctx, []string{"--ro-bind", "/", "/", "--overlay-src", "/usr/bin", "--tmp-overlay", "/usr/bin"})
	return err == nil && r.Exit == 0
}

// launch returns only once every process in the sandbox is gone.
func (j Job) launch(ctx context.Context, mounts []string) (Result, error) {
	if runtime.GOOS != "linux" {
		return Result{}, fmt.Errorf("bubblewrap is for Linux, and this is %s", runtime.GOOS)
	}
	bwrap, noBwrap := j.program("bwrap", "bubblewrap")
	bash, noBash := j.program("bash", "bash")
	if err := cmp.Or(noBwrap, noBash); err != nil {
		return Result{}, err
	}
	filter, err := openFilter()
	if err != nil {
		return Result{}, err
	}
	defer filter.Close()
	info, infoWriter, err := os.Pipe()
	if err != nil {
		return Result{}, err
	}
	defer info.Close()

	args := []string{
		"--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--new-session", "--die-with-parent",
		"--as-pid-1", "--seccomp", "3", "--info-fd", "4",
	}
	if j.Network {
		args = append(args, "--share-net")
	}
	// The outer shell is process 1: when it ends, the kernel ends all the others before bubblewrap hears of it.
	cmd := exec.CommandContext(ctx, bwrap, slices.Concat(args, mounts, []string{bash, "--norc", "-c", `"$0" --norc -c -- "$1" bash; exit`, bash, j.Command})...)
	var output head
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = j.environment(), &output, &output, []*os.File{filter, infoWriter}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Ctrl-C is for us, who may be carrying writes over
	cmd.WaitDelay = 5 * time.Second
	cmd.Cancel = func() error {
		var first struct {
			PID int `json:"child-pid"`
		}
		if json.NewDecoder(info).Decode(&first) != nil || first.PID <= 1 {
			return cmd.Process.Kill()
		}
		return syscall.Kill(first.PID, syscall.SIGKILL)
	}

	runtime.LockOSThread() // to --die-with-parent, the parent is this thread
	defer runtime.UnlockOSThread()
	err = cmd.Start()
	_ = infoWriter.Close()
	if err != nil {
		return Result{}, err
	}
	err = cmd.Wait()
	result := Result{Output: output.kept.String(), Exit: cmd.ProcessState.ExitCode()}
	if err != nil && ctx.Err() != nil {
		result.Stopped = context.Cause(ctx).Error()
	}
	return result, nil
}

func (j Job) path() []string {
	return filepath.SplitList(cmp.Or(j.Env("PATH"), "/usr/local/bin:/usr/bin:/bin"))
}

// searchPath is PATH without the folders in which one command could leave a program for the next to take for ls.
func (j Job) searchPath() []string {
	return slices.DeleteFunc(j.path(), func(dir string) bool {
		t := guard.Follow(dir)
		return !filepath.IsAbs(dir) || j.writable(t.End) || slices.ContainsFunc(t.Links, j.writable)
	})
}

func (j Job) program(name, debianPackage string) (string, error) {
	for _, dir := range j.searchPath() {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	return "", errors.New(name + " is not in PATH; install the package " + debianPackage)
}

func (j Job) environment() []string {
	names := []string{"HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR"}
	env := []string{"PATH=" + strings.Join(j.searchPath(), ":"), "TERM=dumb", "PAGER=cat", "GIT_TERMINAL_PROMPT=0"}
	if j.Network {
		names = append(names, "http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR")
	}
	if j.usesGitHub() {
		names = append(names, "GH_TOKEN", "GITHUB_TOKEN", "GH_HOST")
	}
	if j.usesAWS() {
		names, env = append(names, "AWS_REGION"), append(env, "AWS_PROFILE="+j.Channel.AWSProfile)
	}
	for _, name := range names {
		if value := j.Env(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func (j Job) usesGitHub() bool { return j.Network && len(j.Channel.GitHubRepos) > 0 }
func (j Job) usesAWS() bool    { return j.Network && j.Channel.AWSProfile != "" }

// head keeps the start of what is written to it.
type head struct{ kept bytes.Buffer }

func (h *head) Write(p []byte) (int, error) {
	h.kept.Write(p[:min(len(p), MaxOutput-h.kept.Len())])
	return len(p), nil
}
