// Package definition reads a skill or an agent as its host does, and compares what two of them may do.
package definition

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/refine-tui/refine-tui/model"
)

// Definition is a file as one host reads it.
type Definition struct {
	Format *Format
	Path   string
	Exists bool
	// Fault says why the host would not load the file, and FaultLine where.
	Fault     string
	FaultLine int

	// Misplaced says why the host does not look for the file where it is.
	Misplaced string

	// plugin is the folder of the plugin that the file is in, if it is in one.
	plugin string
	text   string
	// marked is set if the file starts with a byte-order mark, which text lacks.
	marked bool
	front  frontmatter
	powers powers
	// inDoubt is the powers if each of the doubts comes true.
	inDoubt [len(doubts)]powers
}

// doubts are other ways in which Claude Code may read frontmatter. A change must widen under none of them.
var doubts = [...]struct {
	that   string
	reread func(frontmatter) frontmatter
}{
	{"Claude Code may end the frontmatter at a --- amid a line", frontmatter.endedEarly},
	{"disallowed-tools may take the place of disallowedTools", frontmatter.withoutAlias},
}

// IsPersonal reports whether a name is that of one of the user's own files, which load in every project.
func IsPersonal(name string) bool { return strings.HasPrefix(name, "~/") }

// Read reads the file at name in this format. Project.Read also knows what lies around it.
func (f *Format) Read(name string, content model.Content) Definition {
	d := Definition{Format: f, Path: name, Exists: content.Exists, Misplaced: f.Misplaced}
	if !content.Exists {
		return d
	}
	d.text, d.marked = plainText(content.Text), strings.HasPrefix(content.Text, "\ufeff")
	d.front = f.Syntax.read(d.text)
	d.powers = f.powersOf(d.front)
	for i, doubt := range doubts {
		d.inDoubt[i] = d.powers
		if f.Syntax == Forgiving || f.Syntax == Portable {
			d.inDoubt[i] = f.powersOf(doubt.reread(d.front))
		}
	}
	d.powers.grants = slices.Concat(d.powers.grants, f.shell().commands(d.text))
	d.Fault, d.FaultLine = d.fault()
	return d
}

// plainText returns a file's text with no byte-order mark, and with lines that end in LF.
func plainText(raw string) string {
	return strings.ReplaceAll(strings.TrimPrefix(raw, "\ufeff"), "\r\n", "\n")
}

// oddSpace finds a space that YAML takes for a letter, where it needs a plain one.
var oddSpace = regexp.MustCompile(`(?m)^ *(?:[\w-]+:?)?([\x{a0}\x{2007}\x{202f}])`)

// fault says why the host would not load the file, and at which line.
func (d Definition) fault() (string, int) {
	f := d.Format
	missing := slices.IndexFunc(f.Required, func(key string) bool { return strings.TrimSpace(d.front.text(key)) == "" })
	invalid := d.front.fault != "" && !f.OfPlugin && (d.front.garbled() || f.Syntax != Forgiving)
	switch {
	case IsUTF16(d.text):
		return "it is saved as UTF-16, and hosts read UTF-8", 1
	case len(d.front.source) > maxFrontmatter:
		return fmt.Sprintf("its frontmatter is over the limit of %d KiB", maxFrontmatter>>10), 1
	case !invalid && missing < 0:
		return "", 0
	}
	opening, _, _ := strings.Cut(d.text, "\n")
	head := opening + "\n" + d.front.source
	switch at := oddSpace.FindStringSubmatchIndex(head); {
	case at != nil && strings.HasPrefix(opening, "---"):
		space, _ := utf8.DecodeRuneInString(head[at[2]:])
		return fmt.Sprintf("its frontmatter has a no-break space (%U) where a plain space belongs", space), lineAt(head, at[2])
	case invalid:
		return d.front.fault, d.front.faultLine
	case !d.front.present:
		return "it does not start with frontmatter between two --- lines", 1
	}
	return "its frontmatter has no " + f.Required[missing], 1
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// IsUTF16 reports whether a file starts with the byte-order mark of UTF-16, or with two Latin letters in it.
func IsUTF16(raw string) bool {
	if strings.HasPrefix(raw, "\xff\xfe") || strings.HasPrefix(raw, "\xfe\xff") {
		return true
	}
	return len(raw) >= 4 && (raw[0] == 0) != (raw[1] == 0) && (raw[0] == 0 && raw[2] == 0 || raw[1] == 0 && raw[3] == 0)
}

func (f *Format) powersOf(front frontmatter) powers {
	var p powers
	for _, field := range f.Fields {
		if needed, ok := field.meaning.(OnlyWith); ok && front.text(needed.Key) != needed.Value {
			continue
		}
		for _, key := range field.keys {
			field.meaning.read(&p, key, front.values[key])
		}
	}
	if len(front.source) > maxFrontmatter || len(p.tools)+len(p.denied) > maxTools {
		// Any change to it may widen.
		return powers{grants: []grant{{"frontmatter too large to compare", string(model.HashOf(front.source)[:16]), 1}}}
	}
	return p
}

// Loads reports whether the host would load the file.
func (d Definition) Loads() bool { return d.Exists && d.Fault == "" }

// IsNotes reports whether the file is plain Markdown that was never meant to load, such as a README.
func (d Definition) IsNotes() bool {
	switch {
	case !d.Format.Incidental:
		return !d.Loads() && d.IsReadme()
	case d.Format.Kind == Agent:
		return !d.Loads()
	}
	return d.Line("name") == 0 && d.Line("description") == 0
}

// IsReadme reports whether the file only explains the folder that it is in.
func (d Definition) IsReadme() bool {
	return !d.front.present && strings.EqualFold(path.Base(d.Path), "README.md")
}

// Name returns the name that the file gives itself, or else the one that it gets from its path.
func (d Definition) Name() string {
	if name := strings.TrimSpace(d.front.text("name")); name != "" {
		return name
	}
	if d.Format.Kind == Skill && strings.EqualFold(path.Base(d.Path), "SKILL.md") {
		return path.Base(path.Dir(d.Path))
	}
	return strings.TrimSuffix(path.Base(d.Path), path.Ext(d.Path))
}

// Identity is what an agent answers to: agents of one Identity hide each other.
func (d Definition) Identity() string {
	return d.Format.Host + "\x00" + d.front.text("package") + "\x00" + d.Name()
}

// Apart reports whether two agents of one Identity leave each other alone, as those of different plugins do.
func (d Definition) Apart(o Definition) bool {
	return d.Format.OfPlugin && o.Format.OfPlugin && d.plugin != o.plugin
}

// Preloads returns the names of the skills that an agent starts with, without their plugins'.
func (d Definition) Preloads() []string {
	if d.Format.Kind != Agent || !d.Loads() {
		return nil
	}
	names := slices.Concat(splitTools(d.front.values["skills"].data), splitTools(d.front.values["skill"].data))
	for i, name := range names {
		names[i] = name[strings.LastIndex(name, ":")+1:]
	}
	return names
}

// Names returns what a skill or a command may be called by: its name, and that of its folder or file.
func (d Definition) Names() []string {
	unnamed := Definition{Format: d.Format, Path: d.Path}
	if d.Format.Kind == Command {
		return []string{unnamed.Name()}
	}
	return slices.Compact([]string{d.Name(), unnamed.Name()})
}

// Description returns the text by which a model chooses the skill or agent.
func (d Definition) Description() string { return strings.TrimSpace(d.front.text("description")) }

// HiddenFromModel reports whether only a person may start the skill.
func (d Definition) HiddenFromModel() bool {
	return Switch(-1).Rungs[strings.ToLower(d.front.text("disable-model-invocation"))] != 0
}

// Line returns the line of a frontmatter key, or 0.
func (d Definition) Line(key string) int { return d.front.values[key].line }
