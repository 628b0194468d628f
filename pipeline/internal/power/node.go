package power

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// kind is a sort of value, named as a message names it.
type kind string

const (
	aString kind = "a string"
	aSwitch kind = "true or false"
	aNumber kind = "a number"
	aList   kind = "a list"
	aTable  kind = "an object"
	aNull   kind = "null"
)

// node is a value in any of the syntaxes, with its line. A nil node is absent, and can be asked anything.
type node struct {
	kind kind
	text string
	line int
	// order is the place of a member in its JSON object.
	order   int
	items   []*node
	members map[string]*node
	// hidden holds the earlier values of a key that is written more than once.
	hidden []*node
}

func (n *node) is(k kind) bool { return n != nil && n.kind == k }

func (n *node) get(key string) *node {
	if n == nil {
		return nil
	}
	return n.members[key]
}

// scalar returns the text of a string, a number or a switch.
func (n *node) scalar() string {
	if n == nil {
		return ""
	}
	return n.text
}

// list returns the items of a list. A lone value counts as a list of one.
func (n *node) list() []*node {
	switch {
	case n.empty():
		return nil
	case n.kind == aList:
		return n.items
	}
	return []*node{n}
}

func (n *node) empty() bool {
	return n == nil || n.text == "" && len(n.items) == 0 && len(n.members) == 0
}

// without returns a copy that lacks some keys, and every key that is empty.
func (n *node) without(keys ...string) *node {
	if !n.is(aTable) {
		return n
	}
	rest := *n
	rest.members = maps.Clone(n.members)
	maps.DeleteFunc(rest.members, func(key string, v *node) bool { return v.empty() || slices.Contains(keys, key) })
	return &rest
}

// String is the same for the same data, however it was laid out.
func (n *node) String() string {
	var parts []string
	switch {
	case n == nil:
		return "not set"
	case n.kind == aNull:
		return "null"
	case n.kind == aString:
		return strconv.Quote(n.text)
	case n.kind == aList:
		for _, item := range n.items {
			parts = append(parts, item.String())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case n.kind == aTable:
		for _, key := range keysOf(n) {
			parts = append(parts, strconv.Quote(key)+": "+n.members[key].String())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return n.text
}

// shown is a value as a sentence quotes it.
func (n *node) shown() string {
	if n.is(aString) {
		return "`" + n.text + "`"
	}
	return n.String()
}

func same(a, b *node) bool { return a.empty() && b.empty() || a.String() == b.String() }

// keysOf returns the keys that any of the nodes has, in order.
func keysOf(nodes ...*node) []string {
	var keys []string
	for _, n := range nodes {
		if n != nil {
			keys = slices.AppendSeq(keys, maps.Keys(n.members))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// beyond returns the items of one list that another lacks.
func beyond(these, those *node) []*node {
	held := map[string]bool{}
	for _, item := range those.list() {
		held[item.String()] = true
	}
	return slices.DeleteFunc(slices.Clone(these.list()), func(item *node) bool { return held[item.String()] })
}

// byName turns a list of objects into one object, by their names. It keeps the first of a name, and
// gives the later ones a mark, so that none goes unjudged.
func byName(list *node) *node {
	named := &node{kind: aTable, members: map[string]*node{}}
	seen := map[string]int{}
	for _, item := range list.list() {
		name := item.get("name").scalar()
		seen[name]++
		if seen[name] > 1 {
			name += " #" + strconv.Itoa(seen[name])
		}
		named.members[name] = item
	}
	return named
}
