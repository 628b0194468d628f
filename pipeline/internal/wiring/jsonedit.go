package wiring

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// entry is a member of an object or an element of an array. It starts at first, which is its name if it has one.
type entry struct {
	key          string
	first, value *hujson.Value
}

func entriesOf(container *hujson.Value) []entry {
	var entries []entry
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			m := &c.Members[i]
			entries = append(entries, entry{m.Name.Value.(hujson.Literal).String(), &m.Name, &m.Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			entries = append(entries, entry{"", &c.Elements[i], &c.Elements[i]})
		}
	}
	return entries
}

// named returns the index of the last entry with this key, which is the one that a host reads, or -1.
func named(entries []entry, key string) int {
	for i, e := range slices.Backward(entries) {
		if e.key == key {
			return i
		}
	}
	return -1
}

// plain returns the value as standard JSON.
func (e entry) plain() []byte {
	v := e.value.Clone()
	v.Minimize()
	return v.Pack()
}

// commaAt is where the comma after the entry stands, if it has one.
func (e entry) commaAt() int { return e.value.EndOffset + len(e.value.AfterExtra) }

const blanks = " \t\r\n"

// splitSpace parts text from the space at its end.
func splitSpace(text string) (rest, space string) {
	rest = strings.TrimRight(text, blanks)
	return rest, text[len(rest):]
}

// layout is how a document is indented. margin starts a line at the depth of the container that is edited.
type layout struct{ newline, unit, margin string }

func layoutOf(text string, doc *hujson.Value, depth int) layout {
	l := layout{newline: newlineOf(text), unit: "  "}
	if entries := entriesOf(doc); len(entries) > 0 {
		_, space := splitSpace(text[:entries[0].first.StartOffset])
		at := strings.LastIndex(space, "\n")
		if at < 0 {
			return layout{}
		}
		l.unit = space[at+1:]
	}
	l.margin = l.newline + strings.Repeat(l.unit, depth)
	return l
}

// format writes an entry after lead, the space that comes before one. It takes several lines if lead starts one.
func (l layout) format(lead, key string, value any) string {
	text, colon := strings.TrimSpace(store.Compact(value)), ":"
	if at := strings.LastIndex(lead, "\n"); at >= 0 && l.newline != "" {
		var indented bytes.Buffer
		_ = json.Indent(&indented, []byte(text), lead[at+1:], l.unit) // it was encoded above
		text = strings.ReplaceAll(indented.String(), "\n", l.newline)
		lead, colon = l.newline+lead[at+1:], ": "
	}
	if key != "" {
		lead += string(hujson.String(key)) + colon
	}
	return lead + text
}

// appendEntry adds a last entry, laid out like the one before. If there is none, gap is the space that it replaced.
func appendEntry(text string, container *hujson.Value, key string, value any, l layout) (after, gap string) {
	closing := container.EndOffset - 1
	head, space := splitSpace(text[:closing])
	entries := entriesOf(container)
	if len(entries) == 0 {
		return head + l.format(l.margin+l.unit, key, value) + l.margin + text[closing:], space
	}
	last := entries[len(entries)-1]
	_, lead := splitSpace(text[:last.first.StartOffset])
	added, at := l.format(lead, key, value), len(head)
	if !strings.Contains(lead, "\n") { // on one line it goes before any comment, which may run to the line's end
		at = last.commaAt()
		return text[:at] + "," + added + text[at:], ""
	}
	if text[last.commaAt()] == ',' { // the file has trailing commas
		return head + added + "," + text[at:], ""
	}
	return text[:last.commaAt()] + "," + text[last.commaAt():at] + added + text[at:], ""
}

// removeEntry takes out an entry, and keeps the comments round it. It reports whether the container is left bare.
func removeEntry(text string, container *hujson.Value, at int, gap string) (after string, bare bool) {
	entries := entriesOf(container)
	gone := entries[at]
	head, space := splitSpace(text[:gone.first.StartOffset])
	tail, hadComma := strings.CutPrefix(text[gone.commaAt():], ",")
	tail = string(gone.value.AfterExtra) + tail
	if !hadComma && at > 0 {
		comma := entries[at-1].commaAt()
		head = head[:comma] + head[comma+1:]
	}
	commented := len(gone.first.BeforeExtra) > len(space)
	if commented && !strings.HasPrefix(strings.TrimLeft(tail, " \t\r"), "\n") {
		head += space // or what follows would become part of the comment
	}
	if closing := text[container.EndOffset-1:]; len(entries) == 1 && !commented && strings.TrimLeft(tail, blanks) == closing {
		return head + gap + closing, true
	}
	return head + tail, false
}
