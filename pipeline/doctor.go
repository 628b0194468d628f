package pipeline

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
	"github.com/refine-tui/refine-tui/pipeline/internal/loader"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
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
}

// Doctor examines each part of the set-up. It writes nothing and sends nothing. checkTheme judges the theme setting.
func Doctor(o Options, checkTheme func(name string) error) ([]Diagnosis, error) {
	s, unread := settings.Load(o.Config, o.env())
	if unread != nil {
		s = settings.Settings{}
	}
	w, err := openWith(s, o)
	if err != nil {
		return nil, err
	}
	w.hermes.onlyLook = true
	all := []Diagnosis{w.examineSettings(unread, checkTheme).of("settings")}
	for _, host := range Hosts() {
		all = append(all, examineHost(o, host).of(host))
	}
	for _, part := range []struct {
		name          string
		examine       func() Diagnosis
		needsSettings bool
	}{
		{"logs", w.examineLogs, false},
		{"surface", w.examineSurface, true},
		{"runs", w.examineRuns, false},
		{"state", w.examineState, false},
		{"channels", w.examineChannels, true},
		{"model", w.examineModel, true},
		{"catalog", w.examineCatalog, true},
		{"gh", w.examineGH, true},
		{"sandbox", w.examineSandbox, false},
	} {
		d := Diagnosis{Health: Off, Found: "not examined, since the settings cannot be read", Next: "mend the settings first"}
		if unread == nil || !part.needsSettings {
			d = part.examine()
		}
		all = append(all, d.of(part.name))
	}
	return all, nil
}

func (d Diagnosis) of(part string) Diagnosis {
	return Diagnosis{part, d.Health, scrub.Mask(d.Found), scrub.Mask(d.Next)}
}

func broken(cause error, next string) Diagnosis {
	return Diagnosis{Health: Broken, Found: cause.Error(), Next: next}
}

// badSetting blames a key of the settings, by its line.
func (w *Workspace) badSetting(key string, cause error) Diagnosis {
	return broken(cause, "mend "+settings.Where(w.config, w.env, key))
}

func (w *Workspace) examineSettings(unread error, checkTheme func(string) error) Diagnosis {
	if unread != nil {
		return broken(unread, "mend that; until then the hooks and most commands fail")
	}
	if err := checkTheme(w.settings.Theme); err != nil {
		return w.badSetting("theme", err)
	}
	if notify := w.settings.Notify; len(notify) > 0 && !canStart(w.env, w.env.Expand(notify[0])) {
		return w.badSetting("notify", fmt.Errorf("the notify program %s cannot be found", notify[0]))
	}
	file := settings.File(w.config, w.env)
	if _, err := os.Stat(file); err != nil {
		return Diagnosis{Health: Working, Found: "the defaults, since there is no " + cmp.Or(w.Abbreviate(file), "home folder")}
	}
	return Diagnosis{Health: Working, Found: w.Abbreviate(file)}
}

func (w *Workspace) examineLogs() Diagnosis {
	found := w.logFinder(nil).Find()
	if len(found.Problems) > 0 {
		return broken(found.Problems[0], "make it readable")
	}
	if len(found.Files) == 0 {
		return Diagnosis{Health: Off, Found: "none of this root", Next: "work with an agent here, or name a log: refine-tui logs PATH"}
	}
	latest := found.Files[0].Modified
	for _, f := range found.Files {
		if f.Modified.After(latest) {
			latest = f.Modified
		}
	}
	return Diagnosis{Health: Working, Found: english.Plural(len(found.Files), "log", "") + ", last written " + humanize.Time(latest)}
}

func (w *Workspace) examineSurface() Diagnosis {
	skills := loader.InRoot(w.root, w.settings.Surface)
	if len(skills) == 0 {
		return Diagnosis{
			Health: Off, Found: "no skill, agent or command in " + w.Abbreviate(w.root),
			Next: `if they are in a folder of your own, set surface = ["FOLDER"]; for another project, pass --root`,
		}
	}
	d := Diagnosis{Health: Working, Found: english.Plural(len(skills), "definition", "") + " in " + w.Abbreviate(w.root)}
	for _, s := range skills {
		if s.Fault != "" {
			d.Found += fmt.Sprintf("\n%s would not load: %s", fromRoot(w.root, s.Path), s.Fault)
			d.Next = "see the console's Skills screen"
		}
	}
	return d
}

func (w *Workspace) examineRuns() Diagnosis {
	runs, err := w.Runs()
	if err != nil {
		return broken(err, "check --session")
	}
	if len(runs) == 0 {
		return Diagnosis{Health: Off, Found: "none yet", Next: "make one with refine-tui refine, or try refine-tui demo"}
	}
	waiting := 0
	for _, run := range runs {
		switch {
		case run.State == model.RunInterrupted:
			return broken(fmt.Errorf("a write of run %s was interrupted", run.ID), "refine-tui rollback "+run.ID)
		case run.State == model.RunUnreadable && w.damageIn(w.stateOf(run.RunRef)) == nil: // which examineState names
			return broken(fmt.Errorf("run %s cannot be read: %s", run.ID, run.Problem), "mend or remove "+run.Dir)
		case run.State.NeedsPerson():
			waiting++
		}
	}
	d := Diagnosis{Health: Working, Found: english.Plural(len(runs), "run", "") + ", of which " + english.Plural(waiting, "waits", "wait")}
	if waiting > 0 {
		d.Next = "review with refine-tui"
	}
	return d
}

func (w *Workspace) examineState() Diagnosis {
	dir := w.state
	for isAbsent(dir) { // the rest is made when it is first needed
		dir = filepath.Dir(dir)
	}
	for _, path := range slices.Concat([]string{dir}, foldersIn(w.state), w.stateDirs()) {
		if err := unix.Access(path, unix.W_OK); err != nil {
			return broken(fmt.Errorf("cannot write to %s: %w", path, err), "make it writable, or set XDG_STATE_HOME")
		}
	}
	_, cardsErr := w.cardStore().List()
	_, checksErr := w.recheckState().Checks()
	if err := errors.Join(w.Damage(), cardsErr, checksErr); err != nil {
		return broken(err, restoreOrMove)
	}
	return Diagnosis{Health: Working, Found: w.Abbreviate(w.state)}
}

func (w *Workspace) examineChannels() Diagnosis {
	channels, err := w.channels()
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
	return Diagnosis{Health: Working, Found: strings.Join(names, ", ")}
}
