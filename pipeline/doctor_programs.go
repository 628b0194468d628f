package pipeline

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
	"github.com/refine-tui/refine-tui/pipeline/internal/llm"
	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/sandbox"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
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

func examineHost(o Options, host string) Diagnosis {
	site, err := hostSite(o, host)
	if err != nil {
		return broken(err, "")
	}
	wires, err := site.Wires(host)
	if err = cmp.Or(err, site.Unreadable(host)); err != nil {
		return broken(err, "mend that, then run refine-tui init "+host)
	}
	var has, lacks []string
	for _, wire := range wires {
		switch program := site.Env.Expand(wire.Command); {
		case program == "":
			lacks = append(lacks, wire.Part)
		case !strings.Contains(program, "$") && !canStart(site.Env, program): // only the host knows its variables
			return broken(fmt.Errorf("%s in %s starts %s, which cannot be found", wire.Part, wire.Path, program),
				fmt.Sprintf("refine-tui init %[1]s --undo, then refine-tui init %[1]s", host))
		default:
			has = append(has, wire.Part)
		}
	}
	installed := "installed"
	if !canStart(site.Env, host) {
		installed = "not in PATH"
	}
	d := Diagnosis{Health: Off, Found: installed + "; not wired up", Next: "if you use it: refine-tui init " + host}
	switch {
	case len(lacks) == 0:
		d = Diagnosis{Health: Working, Found: installed + "; has " + english.WordSeries(has, "and")}
	case len(has) > 0:
		d.Found, d.Next = installed+"; lacks "+english.WordSeries(lacks, "and"), "refine-tui init "+host
	}
	return d
}

func (w *Workspace) examineModel() Diagnosis {
	m := w.settings.Model
	backend, err := llm.New(m, w.env)
	if errors.Is(err, llm.ErrNoBackend) {
		return Diagnosis{Health: Off, Found: "none chosen", Next: `under [model] in the settings, set backend to "claude", "codex" or "openai"`}
	} else if err != nil {
		return broken(err, "do that, or change "+settings.Where(w.config, w.env, "model.backend"))
	}
	found := strings.Join(strings.Fields(m.Backend+" "+m.Name+" "+m.BaseURL), " ") + " (nothing was sent to it)"
	return Diagnosis{Health: Working, Found: strings.TrimSpace(found + "\n" + backend.Weakness())}
}

func (w *Workspace) examineCatalog() Diagnosis {
	c := w.settings.Catalog
	repository, err := forge.New(c, w.env)
	switch _, missing := os.Stat(c.Dir); {
	case err != nil:
		return w.badSetting("catalog.repo", err)
	case repository == nil:
		return Diagnosis{Health: Off, Found: "none, so drafted skills go into the root", Next: "to share them, set repo or dir under [catalog] in the settings"}
	case c.Dir == "":
		return Diagnosis{Health: Working, Found: repository.String(), Next: "to load merged skills, clone it and set catalog.dir"}
	case missing != nil:
		return w.badSetting("catalog.dir", fmt.Errorf("there is no folder %s", c.Dir))
	case !canStart(w.env, "git"):
		return broken(errors.New("git is not in PATH"), "install git")
	case !w.succeeds("git", "-C", c.Dir, "rev-parse", "--git-dir"):
		return w.badSetting("catalog.dir", fmt.Errorf("%s is not a git repository", c.Dir))
	case !w.succeeds("git", "-C", c.Dir, "show-ref", "--quiet", "--", c.Base):
		return w.badSetting("catalog.base", fmt.Errorf("%s has no branch %s", c.Dir, c.Base))
	}
	return Diagnosis{Health: Working, Found: repository.String() + ", branch " + c.Base}
}

func (w *Workspace) examineGH() Diagnosis {
	c := w.settings.Catalog
	host := cmp.Or(c.Host, w.env("GH_HOST"), "github.com")
	switch installed := canStart(w.env, "gh"); {
	case c.Repo == "" && installed:
		return Diagnosis{Health: Off, Found: "installed; only a catalog on GitHub needs it"}
	case c.Repo == "":
		return Diagnosis{Health: Off, Found: "not in PATH; only a catalog on GitHub needs it"}
	case !installed:
		return broken(errors.New("not in PATH, and catalog.repo needs it"), "install it from https://cli.github.com")
	case !w.succeeds("gh", "auth", "token", "--hostname", host): // unlike auth status, it asks no server
		return broken(errors.New("not logged in to "+host), "gh auth login --hostname "+host)
	}
	return Diagnosis{Health: Working, Found: "has a login for " + host + " (it was not tried)"}
}

// succeeds runs a program for its exit status alone. What it prints is never read.
func (w *Workspace) succeeds(program string, args ...string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	path, found := w.env.LookPath(program)
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = append(w.env.Environ("GIT_DIR"), "GH_NO_UPDATE_NOTIFIER=1", "DO_NOT_TRACK=1")
	return found && cmd.Run() == nil
}

func (w *Workspace) examineSandbox() Diagnosis {
	channels, _ := w.channels() // a fault has its own diagnosis
	needed := slices.ContainsFunc(channels, func(c policy.Channel) bool { return c.RunShell })
	switch err := sandbox.Available(w.env); {
	case err == nil && needed && !sandbox.HasOverlay(w.env):
		return Diagnosis{
			Health: Working, Found: "bubblewrap works without an overlay, so a command can create an agent file",
			Next: "install bubblewrap 0.11 or later",
		}
	case err == nil && needed:
		return Diagnosis{Health: Working, Found: "bubblewrap works"}
	case err == nil:
		return Diagnosis{Health: Off, Found: "bubblewrap works, and no channel uses it", Next: "to run an agent's commands in it, set run_shell = true for a channel"}
	case needed:
		return broken(err, "mend that, or take run_shell out of the settings")
	default:
		return Diagnosis{Health: Off, Found: err.Error(), Next: "mend that only if you want run_shell"}
	}
}
