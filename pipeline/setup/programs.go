package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/llm"
	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/program"
	"github.com/refine-tui/refine-tui/pipeline/internal/sandbox"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// canStart reports whether a program, given by its name or its path, is there.
func canStart(env settings.Env, program string) bool {
	if strings.Contains(program, "/") {
		_, err := exec.LookPath(program)
		return err == nil
	}
	_, found := env.LookPath(program)
	return found
}

func (d doctor) examineHost(o project.Options, host string) Diagnosis {
	in, err := installationFor(o, host)
	if err != nil {
		return broken(err, "")
	}
	wires, err := in.Wires()
	if err = cmp.Or(err, in.Unreadable()); err != nil {
		return broken(err, "mend that, then run refine-tui init "+host)
	}
	var has, lacks []string
	for _, wire := range wires {
		switch program := in.Env.Expand(wire.Command); {
		case program == "":
			lacks = append(lacks, wire.Part)
		case !strings.Contains(program, "$") && !canStart(in.Env, program): // only the host knows its variables
			return broken(fmt.Errorf("%s in %s starts %s, which cannot be found", wire.Part, wire.Path, program),
				fmt.Sprintf("refine-tui init %[1]s --undo, then refine-tui init %[1]s", host))
		default:
			has = append(has, wire.Part)
		}
	}
	installed := "installed"
	if !canStart(in.Env, host) {
		installed = "not in PATH"
	}
	switch {
	case len(has) == 0:
		return Diagnosis{Health: Off, Found: installed + "; not connected", Next: "to let it propose changes, run refine-tui init " + host}
	case len(lacks) > 0:
		return Diagnosis{Health: Off, Found: installed + "; lacks " + english.WordSeries(lacks, "and"), Next: "refine-tui init " + host}
	}
	left := in.LeftToUser(d.longestCall())
	return Diagnosis{Health: Working, Found: installed + "; has " + english.WordSeries(has, "and"), Next: strings.Join(left, "; also ")}
}

// longestCall is how long a call of run_shell may last, or 0 if no channel has that tool.
func (d doctor) longestCall() time.Duration {
	channels, _ := d.Channels.All() // a fault has its own diagnosis
	if !slices.ContainsFunc(channels, func(c policy.Channel) bool { return c.RunShell }) {
		return 0
	}
	return d.project.Settings.Shell.CardTimeout + d.project.Settings.Shell.Timeout
}

func (d doctor) examineModel() Diagnosis {
	m := d.project.Settings.Model
	backend, err := llm.New(m, d.project.Env)
	if errors.Is(err, llm.ErrNoBackend) {
		return Diagnosis{Health: Off, Found: "none chosen; only refine and the m key need one", Next: `under [model] in the settings, set backend to "claude", "codex" or "openai"`}
	} else if err != nil {
		return broken(err, "do that, or change "+settings.Where(d.project.Config, d.project.Env, "model.backend"))
	}
	found := strings.Join(strings.Fields(m.Backend+" "+m.Name+" "+m.BaseURL), " ") + " (nothing was sent to it)"
	return Diagnosis{Health: Working, Found: strings.TrimSpace(found + "\n" + backend.Weakness())}
}

func (d doctor) examineCatalog() Diagnosis {
	c := d.project.Settings.Catalog
	repository, err := forge.New(c, d.project.Env)
	switch _, missing := os.Stat(c.Dir); {
	case err != nil:
		return d.badSetting("catalog.repo", err)
	case repository == nil:
		return Diagnosis{
			Health: Off, Found: "none, so drafted skills go into the project",
			Next: "to share them, set repo or dir under [catalog] in the settings", Unused: true,
		}
	case c.Dir == "":
		return Diagnosis{Health: Working, Found: repository.String(), Next: "to load merged skills, clone it and set catalog.dir"}
	case missing != nil:
		return d.badSetting("catalog.dir", fmt.Errorf("there is no folder %s", c.Dir))
	}
	base, err := git.At(c.Dir, d.project.Env).Base(context.Background(), c.Base)
	switch {
	case errors.Is(err, program.ErrMissing):
		return broken(err, "install git")
	case git.IsUntrusted(err):
		return broken(err, "if you trust the folder's owner, run that command")
	case errors.Is(err, git.NoBranchError{Name: c.Base}):
		return d.badSetting("catalog.base", fmt.Errorf("%s has no branch %s", c.Dir, c.Base))
	case err != nil:
		return d.badSetting("catalog.dir", fmt.Errorf("%s is not the top of a git repository: %w", c.Dir, err))
	}
	return Diagnosis{Health: Working, Found: repository.String() + ", branch " + base.Name()}
}

func (d doctor) examineGH() Diagnosis {
	c := d.project.Settings.Catalog
	host := cmp.Or(c.Host, d.project.Env("GH_HOST"), "github.com")
	switch installed := canStart(d.project.Env, "gh"); {
	case c.Repo == "" && installed:
		return Diagnosis{Health: Off, Found: "installed; only a catalog on GitHub, and review --pr, need it", Unused: true}
	case c.Repo == "":
		return Diagnosis{Health: Off, Found: "not in PATH; only a catalog on GitHub, and review --pr, need it", Unused: true}
	case !installed:
		return broken(errors.New("not in PATH, and catalog.repo needs it"), "install it from https://cli.github.com")
	case !d.hasLogin(host):
		return broken(errors.New("not logged in to "+host), "gh auth login --hostname "+host)
	}
	return Diagnosis{Health: Working, Found: "has a login for " + host + " (it was not tried)"}
}

// hasLogin asks gh for its token, which is never read. Unlike gh auth status, that asks no server.
func (d doctor) hasLogin(host string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	call := program.Call{
		Name: "gh", Args: []string{"auth", "token", "--hostname", host},
		Env: append(d.project.Env.Environ(), "GH_NO_UPDATE_NOTIFIER=1", "DO_NOT_TRACK=1"),
	}
	return call.Run(ctx, d.project.Env, nil) == nil
}

func (d doctor) examineSandbox() Diagnosis {
	needed := d.longestCall() > 0
	switch err := sandbox.Available(d.project.Env); {
	case err == nil && needed && !sandbox.HasOverlay(d.project.Env):
		return Diagnosis{
			Health: Working, Found: "bubblewrap works without an overlay, so a command can create an agent file",
			Next: "install bubblewrap 0.11 or later",
		}
	case err == nil && needed:
		return Diagnosis{Health: Working, Found: "bubblewrap works"}
	case err == nil:
		return Diagnosis{
			Health: Off, Found: "bubblewrap works, and no channel uses it",
			Next: "to run an agent's commands in it, set run_shell = true for a channel", Unused: true,
		}
	case needed:
		return broken(err, "mend that, or take run_shell out of the settings")
	default:
		return Diagnosis{Health: Off, Found: err.Error(), Next: "mend that only if you want run_shell", Unused: true}
	}
}
