// Package setup wires hosts up, examines the set-up, and builds the demo.
package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/sys/unix"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/internal/loader"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// Health is how one part of the set-up stands.
type Health string

// An optional part that is not set up is off, which is no failure.
const (
	Working Health = "ok"
	Off     Health = "off"
	Broken  Health = "broken"
)

// Diagnosis is what Doctor found of one part, and the next step if there is one.
type Diagnosis struct {
	Part   string `json:"part"`
	Health Health `json:"status"`
	Found  string `json:"found"`
	Next   string `json:"next,omitempty"`
	// Unused marks a part that is only for channels or a catalog, while there is none.
	Unused bool `json:"-"`
}

// doctor examines a workspace.
type doctor struct {
	*pipeline.Workspace
	project *project.Project
}

// Doctor examines each part of the set-up. It writes nothing and sends nothing. checkTheme judges the theme setting.
func Doctor(o project.Options, checkTheme func(name string) error) ([]Diagnosis, error) {
	s, unread := settings.Load(o.Config, o.Env())
	if unread != nil {
		s = settings.Settings{}
	}
	p, err := project.Find(o, s, review.AppliedIn)
	if err != nil {
		return nil, err
	}
	p.ReadOnly = true
	workspace, err := pipeline.Wire(p)
	if err != nil {
		return nil, err
	}
	d := doctor{workspace, p}
	all := []Diagnosis{d.examineSettings(unread, checkTheme).of("settings")}
	for _, host := range Hosts() {
		all = append(all, d.examineHost(o, host).of(host))
	}
	for _, part := range []struct {
		name          string
		examine       func() Diagnosis
		needsSettings bool
	}{
		{"logs", d.examineLogs, false},
		{"surface", d.examineSurface, true},
		{"runs", d.examineRuns, false},
		{"state", d.examineState, false},
		{"channels", d.examineChannels, true},
		{"model", d.examineModel, true},
		{"catalog", d.examineCatalog, true},
		{"gh", d.examineGH, true},
		{"sandbox", d.examineSandbox, false},
	} {
		found := Diagnosis{Health: Off, Found: "not examined, since the settings cannot be read", Next: "mend the settings first"}
		if unread == nil || !part.needsSettings {
			found = part.examine()
		}
		all = append(all, found.of(part.name))
	}
	return all, nil
}

func (d Diagnosis) of(part string) Diagnosis {
	return Diagnosis{part, d.Health, scrub.Mask(d.Found), scrub.Mask(d.Next), d.Unused}
}

func broken(cause error, next string) Diagnosis {
	return Diagnosis{Health: Broken, Found: cause.Error(), Next: next}
}

// badSetting blames a key of the settings, by its line.
func (d doctor) badSetting(key string, cause error) Diagnosis {
	return broken(cause, "mend "+settings.Where(d.project.Config, d.project.Env, key))
}

func (d doctor) examineSettings(unread error, checkTheme func(string) error) Diagnosis {
	if unread != nil {
		return broken(unread, "mend that; until then the hooks and most commands fail")
	}
	if err := checkTheme(d.project.Settings.Theme); err != nil {
		return d.badSetting("theme", err)
	}
	if notify := d.project.Settings.Notify; len(notify) > 0 && !canStart(d.project.Env, d.project.Env.Expand(notify[0])) {
		return d.badSetting("notify", fmt.Errorf("the notify program %s cannot be found", notify[0]))
	}
	file := settings.File(d.project.Config, d.project.Env)
	if _, err := os.Stat(file); err != nil {
		return Diagnosis{Health: Working, Found: "the defaults, since there is no " + cmp.Or(d.project.Abbreviate(file), "home folder")}
	}
	return Diagnosis{Health: Working, Found: d.project.Abbreviate(file)}
}

func (d doctor) examineLogs() Diagnosis {
	found := d.Logs.Finder(nil).Find()
	if len(found.Problems) > 0 {
		return broken(found.Problems[0], "make it readable")
	}
	if len(found.Files) == 0 {
		return Diagnosis{Health: Off, Found: "none for this project", Next: "work with an agent here, or name a log: refine-tui logs PATH"}
	}
	latest := found.Files[0].Modified
	for _, f := range found.Files {
		if f.Modified.After(latest) {
			latest = f.Modified
		}
	}
	return Diagnosis{Health: Working, Found: english.Plural(len(found.Files), "log", "") + ", last written " + humanize.Time(latest)}
}

func (d doctor) examineSurface() Diagnosis {
	skills := loader.InRoot(d.project.Root, d.project.Settings.Surface)
	if len(skills) == 0 {
		return Diagnosis{
			Health: Off, Found: "no skill, agent or command in " + d.project.Abbreviate(d.project.Root),
			Next: `if they are in a folder of your own, set surface = ["FOLDER"]; for another project, pass --root`,
		}
	}
	found := Diagnosis{Health: Working, Found: english.Plural(len(skills), "skill, agent or command", "skills, agents and commands") + " in " + d.project.Abbreviate(d.project.Root)}
	for _, s := range skills {
		if s.Fault != "" {
			found.Found += fmt.Sprintf("\n%s would not load: %s", fromRoot(d.project.Root, s.Path), s.Fault)
			found.Next = "see the console's Skills screen"
		}
	}
	return found
}

func (d doctor) examineRuns() Diagnosis {
	runs, err := d.Runs.List()
	if err != nil {
		return broken(err, "check --session")
	}
	if len(runs) == 0 {
		return Diagnosis{Health: Off, Found: "none yet", Next: "open the console with refine-tui, and fix a lesson; or try refine-tui demo"}
	}
	waiting := 0
	for _, run := range runs {
		switch {
		case run.State == model.RunInterrupted:
			return broken(fmt.Errorf("a write of run %s was interrupted", run.ID), "refine-tui rollback "+run.ID)
		case run.State == model.RunUnreadable && d.Runs.DamageIn(d.Runs.StateOf(run.RunRef)) == nil: // which examineState names
			return broken(fmt.Errorf("run %s cannot be read: %s", run.ID, run.Problem), "mend or remove "+run.Dir)
		case run.State.NeedsPerson():
			waiting++
		}
	}
	found := Diagnosis{Health: Working, Found: english.Plural(len(runs), "run", "") + ", of which " + english.Plural(waiting, "waits", "wait")}
	if waiting > 0 {
		found.Next = "review with refine-tui"
	}
	return found
}

func (d doctor) examineState() Diagnosis {
	dir := d.project.State
	for store.IsAbsent(dir) { // the rest is made when it is first needed
		dir = filepath.Dir(dir)
	}
	for _, path := range slices.Concat([]string{dir}, store.Entries(d.project.State), d.Runs.StatePaths()) {
		if err := unix.Access(path, unix.W_OK); err != nil && !os.IsNotExist(err) {
			return broken(fmt.Errorf("cannot write to %s: %w", path, err), "make it writable, or set XDG_STATE_HOME")
		}
	}
	if err := errors.Join(d.Runs.Damage(), d.Cards.Check(), d.Skills.Check()); err != nil {
		return broken(err, store.RestoreOrMove)
	}
	return Diagnosis{Health: Working, Found: d.project.Abbreviate(d.project.State)}
}

func (d doctor) examineChannels() Diagnosis {
	channels, err := d.Channels.All()
	if err != nil {
		return broken(err, "mend that channel's policy")
	}
	var names []string
	for _, c := range channels {
		switch _, missing := os.Stat(c.Tree); {
		case c.FromRoot: // only listed, and perhaps written for another machine
		case len(c.Unchecked) > 0:
			return broken(fmt.Errorf("%s: %s", c.Name, c.Unchecked[0]), "mend that path in the channel's policy")
		case missing != nil:
			return broken(fmt.Errorf("%s: there is no folder %s", c.Name, c.Tree), "make it, or mend the channel's cwd")
		}
		names = append(names, c.Name)
	}
	return Diagnosis{Health: Working, Found: strings.Join(names, ", "), Unused: len(names) == 1 && len(d.project.Settings.Channels) == 0}
}
