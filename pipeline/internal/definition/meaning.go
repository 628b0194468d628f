package definition

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// powers is what a definition may do.
type powers struct {
	tools   []tool
	denied  []tool
	grants  []grant
	levels  []level // one for each field that sets a level, in the format's order
	notices []notice
	// deniedBinds is set where the denied tools are taken away from tools. A skill's are taken from the session's.
	deniedBinds bool
}

// grant is a power that is held or not, such as a hook.
type grant struct {
	key, text string
	line      int
}

// level is a power that comes in degrees. The higher rank may do more.
type level struct {
	key, text  string
	rank, line int
}

// notice is a setting that grants nothing, but that a reviewer wants to hear of.
type notice struct {
	key, text string
	line      int
	rule      model.Rule
}

// Meaning is what a frontmatter field means to a host.
type Meaning interface {
	read(p *powers, key string, v value)
}

// Allowlist is the tools that may be used.
type Allowlist struct {
	// Absent is what an absent or empty field gives. A list whose every entry starts with AddsOnly adds to it.
	Absent   []string
	AddsOnly string
}

func (a Allowlist) read(p *powers, key string, v value) {
	listed := splitTools(v.data)
	_, explicit := v.data.([]any)
	replaces := slices.ContainsFunc(listed, func(name string) bool { return a.AddsOnly == "" || !strings.HasPrefix(name, a.AddsOnly) })
	if !explicit && !replaces {
		for _, name := range a.Absent {
			p.tools = append(p.tools, tool{text: name, key: key, line: v.line, byDefault: true})
		}
	}
	for _, name := range listed {
		p.tools = append(p.tools, tool{text: name, key: key, line: v.line})
	}
}

// Denylist is the tools that may not be used. A Binding one takes them from the Allowlist, and another from the session.
type Denylist struct{ Binding bool }

func (d Denylist) read(p *powers, key string, v value) {
	p.deniedBinds = d.Binding
	for _, name := range splitTools(v.data) {
		p.denied = append(p.denied, tool{text: name, key: key, line: v.line})
	}
}

// Implies is a field that turns these tools on, whatever it is set to.
type Implies []string

func (tools Implies) read(p *powers, key string, v value) {
	if v.text() == "" || v.data == false {
		return
	}
	for _, name := range tools {
		p.tools = append(p.tools, tool{text: name, key: key, line: v.line})
	}
}

// OnlyWith is a field that the host ignores unless another key has this value.
type OnlyWith struct {
	Key, Value string
	Meaning
}

// Names is a list of which each name is a grant.
type Names struct{}

func (Names) read(p *powers, key string, v value) {
	for _, name := range splitTools(v.data) {
		p.grants = append(p.grants, grant{key, name, v.line})
	}
}

// Inside is a field of which only one key means something.
type Inside struct {
	Key string
	Meaning
}

func (i Inside) read(p *powers, key string, v value) {
	switch data := v.data.(type) {
	case map[string]any:
		i.Meaning.read(p, key+"."+i.Key, value{data[i.Key], v.line})
	case map[any]any:
		i.Meaning.read(p, key+"."+i.Key, value{data[i.Key], v.line})
	}
}

// Confines is a field that holds something back by being there, even empty.
type Confines struct{}

func (Confines) read(p *powers, key string, v value) {
	l := level{key: key}
	if v.line > 0 {
		l = level{key, cmp.Or(v.text(), "none"), -1, v.line}
	}
	p.levels = append(p.levels, l)
}

// Entries is a value of which each entry is a grant. Of an entry that has one of the keys in By, the first is all that counts.
type Entries struct{ By []string }

func (e Entries) nameOf(entry any) any {
	named, _ := entry.(map[string]any)
	for _, key := range e.By {
		if name, _ := named[key].(string); strings.TrimSpace(name) != "" {
			return name
		}
	}
	return entry
}

func (e Entries) read(p *powers, key string, v value) {
	var walk func(prefix string, data any)
	walk = func(prefix string, data any) {
		switch data := data.(type) {
		case nil:
		case []any:
			for _, entry := range data {
				p.grants = append(p.grants, grant{key, prefix + canonical(e.nameOf(entry)), v.line})
			}
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(data)) {
				if prefix == "" {
					walk(name+": ", data[name])
				} else {
					p.grants = append(p.grants, grant{key, prefix + name + ": " + canonical(data[name]), v.line})
				}
			}
		default:
			if text := canonical(data); text != "" && text != "false" {
				p.grants = append(p.grants, grant{key, prefix + text, v.line})
			}
		}
	}
	walk("", v.data)
}

// canonical writes a value so that the same data gives the same text, however it was laid out.
func canonical(data any) string {
	var parts []string
	switch data := data.(type) {
	case nil:
		return ""
	case []any:
		for _, entry := range data {
			parts = append(parts, nested(entry))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(data)) {
			parts = append(parts, nested(key)+": "+nested(data[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return strings.TrimSpace(fmt.Sprint(data))
}

// nested quotes a string that could otherwise be read as structure.
func nested(data any) string {
	if text, ok := data.(string); ok && strings.ContainsAny(text, `,:[]{}"`) {
		return strconv.Quote(text)
	}
	return canonical(data)
}

// Ceiling is a numeric limit. Anything but a whole number from Least up is no limit.
type Ceiling struct{ Least int }

func (c Ceiling) read(p *powers, key string, v value) {
	rank, err := strconv.Atoi(v.text())
	if err != nil || rank < c.Least {
		rank = math.MaxInt
	}
	p.levels = append(p.levels, level{key, canonical(v.data), rank, v.line})
}

// Ladder is a choice among modes. An absent field has rank 0, and a value that is not a rung has rank Others.
type Ladder struct {
	Rungs   map[string]int
	Others  int
	anyCase bool
}

func (l Ladder) read(p *powers, key string, v value) {
	text := canonical(v.data)
	if l.anyCase {
		text = strings.ToLower(text)
	}
	rank, known := l.Rungs[text]
	if !known && text != "" {
		rank = l.Others
	}
	p.levels = append(p.levels, level{key, text, rank, v.line})
}

// Switch returns the meaning of a field that has this rank while it is on. One below 0 holds something back.
func Switch(rank int) Ladder {
	return Ladder{Rungs: map[string]int{"true": rank, "yes": rank, "on": rank, "1": rank}, anyCase: true}
}

// noticed is a field that grants nothing. A change to it draws this warning.
type noticed model.Rule

// The fields that grant nothing: those that say when a definition is used, with which model, and the rest.
const (
	Trigger     noticed = "description-changed"
	ModelChoice noticed = "model-changed"
	Setting     noticed = "setting-changed"
)

func (n noticed) read(p *powers, key string, v value) {
	p.notices = append(p.notices, notice{key, strings.Join(strings.Fields(canonical(v.data)), " "), v.line, model.Rule(n)})
}
