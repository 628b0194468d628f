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

// meaning is what a frontmatter field means to a host.
type meaning interface {
	read(p *powers, key string, v value)
}

// allowlist is the tools that may be used.
type allowlist struct {
	// absent is what an absent or empty field gives. A list whose every entry starts with addsOnly adds to it.
	absent   []string
	addsOnly string
}

func (a allowlist) read(p *powers, key string, v value) {
	listed := splitTools(v.data)
	_, explicit := v.data.([]any)
	replaces := slices.ContainsFunc(listed, func(name string) bool { return a.addsOnly == "" || !strings.HasPrefix(name, a.addsOnly) })
	if !explicit && !replaces {
		for _, name := range a.absent {
			p.tools = append(p.tools, tool{text: name, key: key, line: v.line, byDefault: true})
		}
	}
	for _, name := range listed {
		p.tools = append(p.tools, tool{text: name, key: key, line: v.line})
	}
}

// denylist is the tools that may not be used.
type denylist struct{ binding bool }

func (d denylist) read(p *powers, key string, v value) {
	p.deniedBinds = d.binding
	for _, name := range splitTools(v.data) {
		p.denied = append(p.denied, tool{text: name, key: key, line: v.line})
	}
}

// implies is a field that turns these tools on, whatever it is set to.
type implies []string

func (tools implies) read(p *powers, key string, v value) {
	if v.text() == "" || v.data == false {
		return
	}
	for _, name := range tools {
		p.tools = append(p.tools, tool{text: name, key: key, line: v.line})
	}
}

// onlyWith is a field that the host ignores unless another key has this value.
type onlyWith struct {
	key, value string
	meaning
}

// names is a list of which each name is a grant.
type names struct{}

func (names) read(p *powers, key string, v value) {
	for _, name := range splitTools(v.data) {
		p.grants = append(p.grants, grant{key, name, v.line})
	}
}

// inside is a field of which only one key means something.
type inside struct {
	key string
	meaning
}

func (i inside) read(p *powers, key string, v value) {
	switch data := v.data.(type) {
	case map[string]any:
		i.meaning.read(p, key+"."+i.key, value{data[i.key], v.line})
	case map[any]any:
		i.meaning.read(p, key+"."+i.key, value{data[i.key], v.line})
	}
}

// confines is a field that holds something back by being there, even empty.
type confines struct{}

func (confines) read(p *powers, key string, v value) {
	l := level{key: key}
	if v.line > 0 {
		l = level{key, cmp.Or(v.text(), "none"), -1, v.line}
	}
	p.levels = append(p.levels, l)
}

// entries is a value of which each entry is a grant. Of an entry that has one of the keys in by, the first is all that counts.
type entries struct{ by []string }

func (e entries) nameOf(entry any) any {
	named, _ := entry.(map[string]any)
	for _, key := range e.by {
		if name, _ := named[key].(string); strings.TrimSpace(name) != "" {
			return name
		}
	}
	return entry
}

func (e entries) read(p *powers, key string, v value) {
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

// ceiling is a numeric limit. Anything but a whole number from least up is no limit.
type ceiling struct{ least int }

func (c ceiling) read(p *powers, key string, v value) {
	rank, err := strconv.Atoi(v.text())
	if err != nil || rank < c.least {
		rank = math.MaxInt
	}
	p.levels = append(p.levels, level{key, canonical(v.data), rank, v.line})
}

// ladder is a choice among modes. An absent field has rank 0, and a value that is not a rung has rank others.
type ladder struct {
	rungs   map[string]int
	others  int
	anyCase bool
}

func (l ladder) read(p *powers, key string, v value) {
	text := canonical(v.data)
	if l.anyCase {
		text = strings.ToLower(text)
	}
	rank, known := l.rungs[text]
	if !known && text != "" {
		rank = l.others
	}
	p.levels = append(p.levels, level{key, text, rank, v.line})
}

// noticed is a field that grants nothing. A change to it draws this warning.
type noticed model.Rule

const (
	trigger     noticed = "description-changed"
	modelChoice noticed = "model-changed"
	setting     noticed = "setting-changed"
)

func (n noticed) read(p *powers, key string, v value) {
	p.notices = append(p.notices, notice{key, strings.Join(strings.Fields(canonical(v.data)), " "), v.line, model.Rule(n)})
}
