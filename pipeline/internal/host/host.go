// Package host says what we need to know of an agent program. Each has its record in a folder below this one, and
// package hosts lists them.
package host

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/wiring"
)

// The places that most hosts read, and none owns.
const (
	SharedSkills         = ".agents/skills"
	SharedPersonalSkills = "~/.agents/skills"
)

// Host is the record of an agent program. Its paths are doublestar patterns from a project's root, unless they start
// with ~/. Those are the user's own, and are written with the host's usual Home.
type Host struct {
	// ID is stored in turns and compared. Name is only shown.
	ID, Name string

	// Home is the host's usual folder below ~. FindHome returns where this user has it, or "".
	Home     string
	FindHome func(settings.Env) string
	// Logins are the files in which it keeps credentials.
	Logins []string

	// Folders are where it loads skills, agents and commands, but for those that it borrows from another host.
	Folders []string
	// SkillOrder lists all its folders of skills, borrowed ones too. The first to have a name hides the others' skills
	// of that name. It is empty if none hides another.
	SkillOrder []string
	// IfInstalled lists those of them that count only for a user who has the host's Home, since their owner ranks them
	// otherwise.
	IfInstalled []string
	// Surface lists the folders whose Markdown files a proposal may change. Apply must be told of each separately.
	Surface []string
	// Drafts is the folder for a new skill, if that is not SharedSkills.
	Drafts string
	Plugin Plugin

	// Formats are its own ways of reading definitions. A SKILL.md that has none is read in a format that all share.
	Formats []definition.Format
	// SkillFields are what it makes of such a SKILL.md.
	SkillFields []definition.Field
	// RunsCommandsInProse reports whether the user has set it to run an inline command at any place in a skill.
	RunsCommandsInProse func(settings.Env) bool

	// Prompts are the files, and Rules the folders, of standing instructions. They are names and not patterns, and count
	// in any folder of a project.
	Prompts, Rules []string
	// BasePrompts are the other files that go into every prompt, in lower case.
	BasePrompts []string
	// Loads are its settings, hooks and all else that it loads and a person reviews. They count in any folder of a project.
	Loads []string
	// Opaque is like Loads, but any change to one is a gain of power, unless the gate knows its format.
	Opaque []string
	// Remembered counts the allow rules that a change adds, if it does only what the host does when told not to ask again.
	Remembered func(model.Change) int
	// Guarded is all else that it loads or runs, and that no command may therefore change. A folder covers what is in it.
	Guarded []string

	// Limits words its rules about shell commands.
	Limits Limits

	// Sessions returns the folders in which it keeps a project's runs, beside their logs.
	Sessions func(root string, env settings.Env) []string
	Logs     Logs
	Wiring   wiring.Host
}

// Limits says how a project tells a host which commands to run. Each function may be nil. A command is given by its first
// words, none of which needs quoting.
type Limits struct {
	// File is where a project keeps them.
	File string
	// Deny returns that file's text with a rule that forbids a command.
	Deny func(text string, words []string) (string, error)
	// Allow returns a rule that lets a command run unasked, and Hook one that stops it and tells the agent why.
	Allow func(words []string) string
	Hook  func(words []string, why string) string
}

// Plugin is what a host loads from a plugin.
type Plugin struct {
	// Manifest is the folder that makes the one around it a plugin, and Guarded is what is then loaded from there.
	Manifest, Guarded string
	// Folders are where a project keeps the definitions of its plugins.
	Folders []string
	// Installed lists those that the host has fetched and loads in a project. Record changes whenever they do.
	Installed func(root string, env settings.Env) []Installed
	Record    func(settings.Env) string
}

// PluginCache is where hosts keep the plugins that they fetch, below their Home.
const PluginCache = "plugins/cache"

// Installed is the version of a plugin that is in use.
type Installed struct {
	// Name is ~/HOME/plugins/cache/MARKETPLACE/PLUGIN, whatever the version, and Dir is where this one lies.
	Name, Dir string
	// Title names it in a sentence. Disable ends one that starts "To turn it off, ".
	Title, Disable string
}

// Logs says where a host's logs are, and how they read. It is zero if we read none.
type Logs struct {
	// Places returns where a project's logs may be.
	Places func(root string, env settings.Env) []Place
	// Folders hold the logs and artifacts of all projects. A run may cite what is in them without asking.
	Folders []string
	// Starts are the files, of all projects, that say where a session began: its log, or a note that holds only the path.
	Starts         []string
	StartsAreNotes bool

	// Read reads a line whose "type" is kind, and reports whether the host wrote it. The entry's Host is set for it.
	Read func(r *logline.Reader, line jsonline.Value, kind []byte) (logline.Entry, bool)
	// Envelope has keys, any of which marks a line of an unknown type as the host's bookkeeping, which hosts add to often.
	Envelope []string
	// As is the id of the host whose format it writes, if it has none of its own.
	As    string
	Tools logline.Tools
	// Subagents returns what finds the files that the subagents of a session left.
	Subagents func(log string) collect.Subagents
	// ShowsSkills is set if a log shows every use of a skill, so that a skill which none shows is unused.
	ShowsSkills bool
	// RepeatsPrompts is set if a prompt is logged twice, in two forms.
	RepeatsPrompts bool
	// Rewinds is set if a later line can take turns back, and a fork copies turns with nothing to say that they are copies.
	Rewinds bool
}

// Place is a file or a folder in which to look for logs.
type Place struct {
	Path string
	// Shared is set where other projects' logs lie too.
	Shared bool
	// Unlisted keeps it from the places that a person is told we looked in.
	Unlisted bool
	// ByName is set on a folder that is named after the root, and so also after roots that differ only in punctuation.
	ByName bool
}

// Admits reports whether a log in the place, which was written in the folder cwd, is one of root's.
func (p Place) Admits(root, cwd string) bool {
	if cwd != "" && Holds(root, cwd) {
		return true
	}
	isNamesake := p.ByName && cwd != "" && strings.HasPrefix(Dashed(cwd)+"-", Dashed(root)+"-")
	return !p.Shared && !isNamesake
}

// Dashed returns a path with a dash for each UTF-16 unit that is no ASCII letter or digit, as JavaScript would.
func Dashed(path string) string {
	var name []byte
	for _, unit := range utf16.Encode([]rune(path)) {
		if unit > unicode.MaxASCII || !unicode.IsLetter(rune(unit)) && !unicode.IsDigit(rune(unit)) {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	return string(name)
}

// Dir makes absolute a path that may start with ~. It returns "" for "", and for a path below a home that is not known.
func Dir(env settings.Env, name string, below ...string) string {
	if name == "" || strings.HasPrefix(name, "~") && env("HOME") == "" {
		return ""
	}
	dir, _ := filepath.Abs(filepath.Join(env.Expand(name), filepath.Join(below...))) // "" if the current folder is gone
	return dir
}

// Holds reports whether the clean path is dir, or lies in it.
func Holds(dir, path string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/")
}
