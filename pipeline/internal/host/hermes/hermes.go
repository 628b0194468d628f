// Package hermes is the record of Hermes.
package hermes

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	def "github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const usualHome = "~/.hermes"

// Host returns the record.
func Host() host.Host {
	return host.Host{
		ID: "hermes", Name: "Hermes",
		Home: usualHome, FindHome: Home,
		Logins: []string{"~/.hermes/.env", "~/.hermes/auth.json"},

		Folders:    []string{".hermes/skills", host.SharedSkills},
		SkillOrder: []string{".hermes/skills", host.SharedSkills, "~/.hermes/skills"},
		Surface:    []string{".hermes/skills"},
		SkillFields: []def.Field{ // Hermes hands these to the skill's commands
			def.As(def.Entries{By: []string{"name", "env_var"}}, "required_environment_variables"),
			def.As(def.Entries{By: []string{"path"}}, "required_credential_files"),
			def.As(def.Inside{Key: "env_vars", Meaning: def.Entries{}}, "prerequisites"),
			def.As(def.Inside{Key: "collect_secrets", Meaning: def.Entries{By: []string{"env_var"}}}, "setup"),
		},
		RunsCommandsInProse: runsInlineCommands,

		Prompts: []string{".hermes.md"},
		Guarded: []string{"**/.hermes", "HERMES.md"},
	}
}

var profileName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)

// Home returns the folder of the active profile, or "". That is the one that HERMES_HOME names, if it names a profile,
// and otherwise the one last chosen with "hermes profile use".
func Home(env settings.Env) string {
	base, named := homes(env)
	if named != base || base == "" {
		return named
	}
	content, _ := store.Read(filepath.Join(base, "active_profile"), store.MaxFile) // Hermes then takes the default too
	name := strings.ToLower(strings.TrimSpace(store.Decode(content.Text)))
	if name == "default" || !profileName.MatchString(name) {
		return base
	}
	profile := filepath.Join(base, "profiles", name)
	if _, err := os.Stat(profile); err != nil {
		return base
	}
	return profile
}

// homes returns the default profile's folder, which holds the others, and the folder that the environment names.
func homes(env settings.Env) (base, named string) {
	named = host.Dir(env, cmp.Or(strings.TrimSpace(env("HERMES_HOME")), usualHome))
	if above := filepath.Dir(named); filepath.Base(above) == "profiles" {
		return filepath.Dir(above), named
	}
	return named, named
}

// runsInlineCommands reports whether any profile has skills.inline_shell on.
func runsInlineCommands(env settings.Env) bool {
	base, _ := homes(env)
	if base == "" {
		return false
	}
	profiles, _ := filepath.Glob(filepath.Join(base, "profiles/*/config.yaml")) // a name that is no pattern has none
	return slices.ContainsFunc(append(profiles, filepath.Join(base, "config.yaml")), func(file string) bool {
		var config struct {
			Skills struct {
				InlineShell bool `yaml:"inline_shell"`
			}
		}
		content, _ := store.Read(file, store.MaxFile) // Hermes cannot read it either
		return yaml.Unmarshal([]byte(content.Text), &config) == nil && config.Skills.InlineShell
	})
}
