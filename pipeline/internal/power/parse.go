package power

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"
)

// The limits on a file. The first keeps a parser within its stack.
const (
	maxBrackets = 200_000
	maxDepth    = 100
)

const byteOrderMark = "\ufeff"

// parser reads a syntax. With a fault it may still return what can be made out.
type parser func(text string) (*node, *fault)

func parse(read parser, text string) (*node, *fault) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	if strings.Count(text, "[")+strings.Count(text, "{")+strings.Count(text, "(") > maxBrackets {
		return nil, &fault{fmt.Sprintf("it has more than the %d brackets that can be judged", maxBrackets), 1}
	}
	root, problem := read(text)
	if deeperThan(root, maxDepth) {
		return nil, &fault{fmt.Sprintf("it is nested deeper than the %d levels that can be judged", maxDepth), 1}
	}
	return root, problem
}

func deeperThan(n *node, depth int) bool {
	if n == nil || depth == 0 {
		return n != nil
	}
	below := func(child *node) bool { return deeperThan(child, depth-1) }
	for _, member := range n.members {
		if below(member) || slices.ContainsFunc(member.hidden, below) {
			return true
		}
	}
	return slices.ContainsFunc(n.items, below)
}

// lineStarts holds the offset of each line of a text.
type lineStarts []int

func linesOf(text string) lineStarts {
	var starts lineStarts
	offset := 0
	for line := range strings.Lines(text) {
		starts = append(starts, offset)
		offset += len(line)
	}
	return starts
}

func (starts lineStarts) of(offset int) int {
	line, _ := slices.BinarySearch(starts, offset+1)
	return line
}

// looseJSON allows comments and trailing commas.
func looseJSON(text string) (*node, *fault) {
	root, _, problem := readJSON(text)
	return root, problem
}

// commentedJSON allows comments, and no trailing comma.
func commentedJSON(text string) (*node, *fault) {
	root, value, problem := readJSON(text)
	if problem != nil {
		return root, problem
	}
	for inner := range value.All() {
		if last := lastOf(inner); last != nil && last.AfterExtra != nil { // which is how the parser notes that comma
			return root, &fault{trailingComma, linesOf(text).of(last.EndOffset)}
		}
	}
	return root, nil
}

const trailingComma = "JSON allows no comma after the last entry"

// lastOf returns the last value in an object or a list, or nil.
func lastOf(container *hujson.Value) *hujson.Value {
	if object, ok := container.Value.(*hujson.Object); ok && len(object.Members) > 0 {
		return &object.Members[len(object.Members)-1].Value
	}
	if list, ok := container.Value.(*hujson.Array); ok && len(list.Elements) > 0 {
		return &list.Elements[len(list.Elements)-1]
	}
	return nil
}

func strictJSON(text string) (*node, *fault) {
	root, value, problem := readJSON(text)
	if problem != nil || value.IsStandard() {
		return root, problem
	}
	// Standardize blanks what JSON does not allow and moves nothing, so the first difference is the fault.
	value.Standardize()
	standard, offset := value.Pack(), 0
	for offset < min(len(text)-1, len(standard)) && text[offset] == standard[offset] {
		offset++
	}
	why := "JSON allows no comment"
	if text[offset] == ',' {
		why = trailingComma
	}
	return root, &fault{why, linesOf(text).of(offset)}
}

func readJSON(text string) (*node, hujson.Value, *fault) {
	// The parser wants a line end after a last comment.
	value, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		problem := &fault{why: "it is not JSON"}
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &problem.line) // the error has no field for it
		problem.line = min(problem.line, len(linesOf(text)))
		if cause := errors.Unwrap(err); cause != nil {
			problem.why += ": " + cause.Error()
		}
		return nil, value, problem
	}
	return fromJSON(value, linesOf(text)), value, nil
}

func fromJSON(v hujson.Value, lines lineStarts) *node {
	n := &node{line: lines.of(v.StartOffset)}
	switch v := v.Value.(type) {
	case *hujson.Object:
		n.kind, n.members = aTable, map[string]*node{}
		for i, m := range v.Members {
			key, member := fromJSON(m.Name, lines), fromJSON(m.Value, lines)
			member.line, member.order = key.line, i
			if earlier := n.members[key.text]; earlier != nil {
				member.hidden = append(earlier.hidden, earlier) //nolint:gocritic // the list moves to the last value
				earlier.hidden = nil
			}
			n.members[key.text] = member
		}
	case *hujson.Array:
		n.kind = aList
		for _, element := range v.Elements {
			n.items = append(n.items, fromJSON(element, lines))
		}
	case hujson.Literal:
		switch v.Kind() {
		case '"':
			n.kind, n.text = aString, v.String()
		case 't', 'f':
			n.kind, n.text = aSwitch, string(v)
		case 'n':
			n.kind = aNull
		default:
			n.kind, n.text = aNumber, fmt.Sprint(v.Float())
		}
	}
	return n
}

func readTOML(text string) (*node, *fault) {
	// The parser below gives lines but checks only the grammar, and so would let a key be written twice.
	if err := toml.Unmarshal([]byte(text), new(map[string]any)); err != nil {
		problem := &fault{"it is not TOML: " + strings.TrimPrefix(err.Error(), "toml: "), 1}
		if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
			problem.line, _ = wrong.Position()
		}
		return nil, problem
	}
	lines, root := linesOf(text), newTable(1)
	table := root
	var p unstable.Parser
	for p.Reset([]byte(text)); p.NextExpression(); {
		switch e := p.Expression(); e.Kind {
		case unstable.Table:
			table = descend(root, e, lines)
		case unstable.ArrayTable:
			list := descend(root, e, lines)
			table = newTable(lines.of(int(e.Child().Raw.Offset)))
			list.kind, list.items = aList, append(list.items, table)
		case unstable.KeyValue:
			fillTOML(descend(table, e, lines), e.Value(), lines)
		default:
		}
	}
	return root, nil
}

func newTable(line int) *node { return &node{kind: aTable, line: line, members: map[string]*node{}} }

// descend returns the node that an expression's dotted key names, and makes what is missing on the way.
func descend(n *node, e *unstable.Node, lines lineStarts) *node {
	for keys := e.Key(); keys.Next(); {
		if len(n.items) > 0 {
			n = n.items[len(n.items)-1]
		}
		key := string(keys.Node().Data)
		if n.members[key] == nil {
			n.members[key] = newTable(lines.of(int(keys.Node().Raw.Offset)))
		}
		n = n.members[key]
	}
	return n
}

func fillTOML(n *node, v *unstable.Node, lines lineStarts) {
	switch v.Kind {
	case unstable.InlineTable:
		for members := v.Children(); members.Next(); {
			fillTOML(descend(n, members.Node(), lines), members.Node().Value(), lines)
		}
	case unstable.Array:
		n.kind = aList
		for items := v.Children(); items.Next(); {
			item := newTable(max(n.line, lines.of(int(items.Node().Raw.Offset))))
			fillTOML(item, items.Node(), lines)
			n.items = append(n.items, item)
		}
	case unstable.String:
		n.kind, n.text = aString, string(v.Data)
	case unstable.Bool:
		n.kind, n.text = aSwitch, string(v.Data)
	default:
		n.kind, n.text = aNumber, string(v.Data)
	}
}
