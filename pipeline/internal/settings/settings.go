// Package settings reads the user's settings, and knows where their files are kept.
package settings

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Settings is config.toml. Every key is optional.
type Settings struct {
	Theme string
	// Mouse lets the wheel scroll the console.
	Mouse bool
	// Surface lists further folders, as globs from the root, whose Markdown files proposals may change.
	Surface []string
	// KeepDays is how long captured turns are kept. With 0 they are kept for good.
	KeepDays int
	// GuardSurface makes the hook refuse an agent's direct edits of the surface.
	GuardSurface bool
	// OwnEdits lets a person write reserved changes from the console. It is nil until they have chosen.
	OwnEdits *bool
	Model    Model
	// Dossier is the folder that gets a note for each applied proposal, or "". A relative one starts at the root.
	Dossier string
	// TrustedUsers may act on cards. With none, the owner of the state folder may.
	TrustedUsers []string
	// Notify is a program and its arguments, which is told of each new card and run.
	Notify   []string
	Channels map[string]Policy
	// SharedSkills lists the folders that every channel loads.
	SharedSkills []string
	Catalog      Catalog
	// ExpireDays is how long a skill may go unchecked. With 0 none expires.
	ExpireDays int
	Shell      Shell
}

const defaultKeepDays, defaultExpireDays = 14, 90

// document is Settings as it is written.
type document struct {
	Theme    string     `toml:"theme"`
	Mouse    bool       `toml:"mouse"`
	OwnEdits *bool      `toml:"own_edits"`
	Surface  []folder   `toml:"surface"`
	Dossier  string     `toml:"dossier"`
	Model    modelTable `toml:"model"`
	Shell    shellTable `toml:"shell"`
	Capture  struct {
		KeepDays uint16 `toml:"keep_days"`
	} `toml:"capture"`
	Hook struct {
		GuardSurface bool `toml:"guard_surface"`
	} `toml:"hook"`
	Recheck struct {
		ExpireDays uint16 `toml:"expire_days"`
	} `toml:"recheck"`
	TrustedUsers []string                `toml:"trusted_users"`
	Notify       []string                `toml:"notify"`
	Skills       []string                `toml:"skills"`
	Channels     map[string]channelTable `toml:"channels"`
	Catalog      Catalog                 `toml:"catalog"`
}

// folder is an entry of the surface. It is checked as it is decoded, so that a fault has a line.
type folder struct{ glob string }

func (f *folder) UnmarshalText(text []byte) error {
	f.glob = path.Clean(string(text))
	if !filepath.IsLocal(f.glob) || !doublestar.ValidatePattern(f.glob) || f.glob == "." {
		return badValue(text, "surface: “%s” is not a folder below the root; write it like surface = %s", text, examples["surface"])
	}
	return nil
}

// File returns the file that was named, or else the usual one. With no home folder that is "".
func File(named string, env Env) string {
	dir, err := env.Dir("XDG_CONFIG_HOME", ".config")
	if named != "" || err != nil {
		return named
	}
	return filepath.Join(dir, "config.toml")
}

// Load reads the settings from file, or from the usual place if file is "". Only a file that was named must exist.
func Load(file string, env Env) (Settings, error) {
	s := Settings{KeepDays: defaultKeepDays, ExpireDays: defaultExpireDays, Shell: shellTable{}.shell()}
	name := File(file, env)
	if name == "" {
		return s, nil
	}
	content, err := store.Read(name, store.MaxFile)
	if err != nil {
		return s, fmt.Errorf("cannot read the settings: %w", err)
	}
	if !content.Exists && file != "" {
		return s, fmt.Errorf("there is no settings file %s; check --config", file)
	}

	var doc document
	doc.Capture.KeepDays, doc.Recheck.ExpireDays = defaultKeepDays, defaultExpireDays
	text := store.Decode(content.Text)
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&doc); err != nil {
		return s, explain(name, text, err)
	}
	s.Theme, s.KeepDays, s.GuardSurface = doc.Theme, int(doc.Capture.KeepDays), doc.Hook.GuardSurface
	s.OwnEdits = doc.OwnEdits
	s.ExpireDays, s.Shell = int(doc.Recheck.ExpireDays), doc.Shell.shell()
	s.Model, s.Dossier = doc.Model.model(), env.Expand(doc.Dossier)
	s.TrustedUsers, s.Notify, s.SharedSkills, s.Catalog = doc.TrustedUsers, doc.Notify, doc.Skills, doc.Catalog
	s.Catalog.Dir = env.Expand(s.Catalog.Dir)
	if s.Catalog.Repo != "" || s.Catalog.Dir != "" {
		s.Catalog.Base = cmp.Or(s.Catalog.Base, "main")
	}
	s.Channels = map[string]Policy{}
	for id, table := range doc.Channels {
		s.Channels[id] = table.Policy
	}
	for _, f := range doc.Surface {
		s.Surface = append(s.Surface, f.glob)
	}
	return s, nil
}
