package definition

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// User is the environment of the person whose hosts load the definitions.
type User func(variable string) string

// Nobody is a User who has no folders.
func Nobody(string) string { return "" }

// IsPersonal reports whether a name is that of one of the user's own files, which load in every project.
func IsPersonal(name string) bool { return strings.HasPrefix(name, "~/") }

// Folders returns the folders of the user's own definitions: for the usual name of each, where it is.
func (u User) Folders() map[string]string {
	folders := map[string]string{}
	for _, home := range homes {
		if dir := u.folder(home.dir, home.variable); dir != "" {
			for folder := range strings.FieldsSeq(home.folders) {
				folders[path.Join("~", home.dir, folder)] = filepath.Join(dir, folder)
			}
		}
	}
	return folders
}

// folder returns the folder that a variable names, or else the usual one below ~, or else "".
func (u User) folder(usual, variable string) string {
	if dir := u.expand(cmp.Or(u(variable), "~/"+usual)); filepath.IsAbs(dir) {
		return dir
	}
	return ""
}

func (u User) expand(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok && u("HOME") != "" {
		return filepath.Join(u("HOME"), rest)
	}
	return name
}

// hermesRunsCommands reports whether any profile of Hermes has skills.inline_shell on.
func (u User) hermesRunsCommands() bool {
	home := u.folder(".hermes", "HERMES_HOME")
	if home == "" {
		return false
	}
	profiles, _ := filepath.Glob(filepath.Join(home, "profiles/*/config.yaml")) // a name that is no pattern has none
	return slices.ContainsFunc(append(profiles, filepath.Join(home, "config.yaml")), func(file string) bool {
		var config struct {
			Skills struct {
				InlineShell bool `yaml:"inline_shell"`
			}
		}
		content, _ := store.Read(file, store.MaxFile) // Hermes cannot read it either
		return yaml.Unmarshal([]byte(content.Text), &config) == nil && config.Skills.InlineShell
	})
}
