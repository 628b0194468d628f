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

// closing returns the space and comments before a container's closing bracket.
func closing(container *hujson.Value) *hujson.Extra {
	if object, ok := container.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &container.Value.(*hujson.Array).AfterExtra
}

// split parts the comments between two values from the space that follows them.
func split(extra hujson.Extra) (comments, space string) {
	comments = strings.TrimRight(string(extra), " \t\r\n")
	return comments, string(extra[len(comments):])
}

// layout is how a document is indented. margin starts a line at the depth of the container that is edited.
type layout struct{ newline, unit, margin string }

func layoutOf(doc *hujson.Value, depth int) layout {
	l := layout{newline: newlineOf(doc.String()), unit: "  "}
	if entries := entriesOf(doc); len(entries) > 0 {
		_, space := split(entries[0].first.BeforeExtra)
		at := strings.LastIndex(space, "\n")
		if at < 0 {
			return layout{}
		}
		l.unit = space[at+1:]
	}
	l.margin = l.newline + strings.Repeat(l.unit, depth)
	return l
}

// appendEntry adds a last entry, laid out like the one before. If there is none, it returns the space that it replaced.
func appendEntry(container *hujson.Value, key string, value any, l layout) (gap string) {
	comments, tail := split(*closing(container))
	lead, entries := l.margin+l.unit, entriesOf(container)
	var added hujson.Value
	if len(entries) == 0 {
		gap, tail = tail, l.margin
	} else {
		last := entries[len(entries)-1]
		if _, lead = split(last.first.BeforeExtra); last.value.AfterExtra != nil {
			added.AfterExtra = hujson.Extra{} // to hujson, a trailing comma
		}
	}
	if comments != "" && !strings.Contains(lead, "\n") { // a comment may run to the end of its line
		comments, tail = "", string(*closing(container))
	}

	text, colon := strings.TrimSpace(store.Compact(value)), ""
	if at := strings.LastIndex(lead, "\n"); at >= 0 && l.newline != "" {
		var indented bytes.Buffer
		_ = json.Indent(&indented, []byte(text), lead[at+1:], l.unit) // it was encoded above
		lead, text, colon = l.newline+lead[at+1:], strings.ReplaceAll(indented.String(), "\n", l.newline), " "
	}
	added.Value = hujson.Literal(text) // printed as it is
	switch c := container.Value.(type) {
	case *hujson.Object:
		added.BeforeExtra = hujson.Extra(colon)
		name := hujson.Value{BeforeExtra: hujson.Extra(comments + lead), Value: hujson.String(key)}
		c.Members = append(c.Members, hujson.ObjectMember{Name: name, Value: added})
	case *hujson.Array:
		added.BeforeExtra = hujson.Extra(comments + lead)
		c.Elements = append(c.Elements, added)
	}
	*closing(container) = hujson.Extra(tail)
	return gap
}

// removeEntry takes out an entry, and keeps the comments round it. It reports whether the container is left bare.
func removeEntry(container *hujson.Value, at int, gap string) (bare bool) {
	entries := entriesOf(container)
	gone, next := entries[at], closing(container)
	if at+1 < len(entries) {
		next = &entries[at+1].first.BeforeExtra
	} else if at > 0 { // the entry before ends with a comma only if this one did
		if before := &entries[at-1].value.AfterExtra; gone.value.AfterExtra == nil {
			gone.first.BeforeExtra, *before = slices.Concat(*before, gone.first.BeforeExtra), nil
		} else {
			*before = append(hujson.Extra{}, *before...)
		}
	}
	comments, space := split(gone.first.BeforeExtra)
	if rest := strings.TrimLeft(string(*next), " \t\r"); comments != "" && !strings.HasPrefix(rest, "\n") {
		comments += space
	}
	*next = slices.Concat(hujson.Extra(comments), gone.value.AfterExtra, *next)

	switch c := container.Value.(type) {
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, at, at+1)
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, at, at+1)
	}
	if bare = len(entries) == 1 && len(bytes.TrimSpace(*next)) == 0; bare {
		*next = hujson.Extra(gap)
	}
	return bare
}
