package setup

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/disk"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/wiring"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// Hosts returns the names of the agent hosts that PlanWiring knows.
func Hosts() []string { return hosts.Programs() }

// Wiring is a change to a host's settings, which is yet to be written.
type Wiring struct {
	Edits []HostEdit
	// Notes names the parts that are left as they are.
	Notes []string

	plan    wiring.Plan
	options project.Options
}

// HostEdit shows the change of one file.
type HostEdit struct {
	Path string `json:"path"`
	// Patch has its secrets masked.
	Patch string `json:"patch"`
}

// namedSecret matches a value whose key calls it a secret. In settings, unlike prose, even a plain word there is one.
var namedSecret = regexp.MustCompile(`(?i)((?:passw(?:or)?d|secret|token|key|authorization)\w*["']?[ \t]*[:=][ \t]*)(?:"(?:\\.|[^"\\\n])*"|'[^'\n]*')`)

// PlanWiring works out how to add our hooks and server to a host's settings, or with undo how to take them out.
// It writes nothing, and does not need our own settings to be sound.
func PlanWiring(o project.Options, host string, undo bool) (Wiring, error) {
	in, err := installationFor(o, host)
	if err != nil {
		return Wiring{}, err
	}
	plan, err := in.Plan(undo)
	wiring := Wiring{Notes: plan.Notes, plan: plan, options: o}
	if fault := in.Unreadable(); fault != nil && !undo {
		wiring.Notes = append(wiring.Notes, fault.Error())
	}
	for _, e := range plan.Edits {
		diff := review.MaskedDiff(model.Change{Path: fromRoot(in.Root, e.Path), Before: e.Before, After: e.After})
		wiring.Edits = append(wiring.Edits, HostEdit{e.Path, namedSecret.ReplaceAllString(patch.Format(diff), `$1"`+scrub.Placeholder+`setting]"`)})
	}
	return wiring, err
}

// Write makes the change, unless a file has changed since it was planned.
// What it writes counts as reviewed.
func (change Wiring) Write() error {
	p, err := project.Find(change.options, settings.Settings{}, review.AppliedIn)
	if err != nil {
		return err
	}
	baselines := disk.NewBaselines(p)
	var changes []model.Change
	for _, e := range change.plan.Edits {
		if name := baselines.NameOf(e.Path); name != "" {
			changes = append(changes, model.Change{Path: name, Before: e.Before, After: e.After})
		}
	}
	// If the baselines cannot be kept, the edit waits in Review like any other.
	writing, _ := baselines.Begin(changes, false)
	if err = change.plan.Write(); err == nil {
		_ = writing.Remember()
	}
	_ = writing.End(err == nil)
	return err
}

// fromRoot names a file from the root, or from / if it lies elsewhere, as a patch does.
func fromRoot(root, path string) string {
	if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path[1:]
}

func installationFor(o project.Options, host string) (in wiring.Installation, err error) {
	if in.Host, err = hosts.Wiring(host); err != nil {
		return in, err
	}
	in.Env = o.Env()
	if in.Root, err = project.FindRoot(o.Root); err != nil {
		return in, err
	}
	state, err := in.Env.Dir("XDG_STATE_HOME", ".local/state")
	if err != nil {
		return in, err
	}
	in.Receipts = filepath.Join(state, "hosts")
	if in.Command, err = ownCommand(in.Env); err != nil {
		return in, err
	}
	// Left to itself, what the host starts would take the enclosing work tree.
	if in.Host.PerProject && project.WorkTreeOf(in.Root) != in.Root {
		in.Flags = []string{"--root", in.Root}
	}
	for _, flag := range [][2]string{{"--session", o.Session}, {"--config", o.Config}, {"--policies", o.Policies}} {
		if flag[1] == "" {
			continue
		}
		path, err := filepath.Abs(flag[1])
		if err != nil {
			return in, err
		}
		in.Flags = append(in.Flags, flag[0], path)
	}
	return in, nil
}

// ownCommand returns our name if that is how PATH finds this very program, and otherwise its path.
func ownCommand(env settings.Env) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	inPath, _ := env.LookPath(wiring.Program)
	found, _ := os.Stat(inPath) // a missing file is the same as no other
	if own, err := os.Stat(self); err == nil && os.SameFile(own, found) {
		return wiring.Program, nil
	}
	return self, nil
}
