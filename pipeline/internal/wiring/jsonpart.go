package wiring

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// jsonPart is an entry of the object or array that path leads to.
type jsonPart struct {
	name string
	path []string
	// key is the entry's name in an object, or "" in an array.
	key   string
	entry any
	// starts returns the program that an entry starts, if it does what ours does.
	starts func(entry []byte) string
}

// JSONServer is our MCP server in the object that path leads to.
func JSONServer(run Invocation, path ...string) Part {
	type server struct {
		Type string `json:"type"`
		Invocation
	}
	return jsonPart{
		name: "the MCP server", path: path, key: ServerName, entry: server{"stdio", run},
		starts: func(entry []byte) string {
			var other Invocation
			if json.Unmarshal(entry, &other) != nil || !run.Serves(other) {
				return ""
			}
			return other.Command
		},
	}
}

// AddToList returns JSON with a string added to the array that path leads to, unless it is there. The rest keeps its layout.
func AddToList(text, item string, path ...string) (string, error) {
	p := jsonPart{path: path, entry: item, starts: func(entry []byte) string {
		var other string
		if json.Unmarshal(entry, &other) != nil || other != item {
			return ""
		}
		return other
	}}
	if found, err := p.Find(text); err != nil || found != "" {
		return text, err
	}
	text, _, err := p.Add(text)
	return text, err
}

func (p jsonPart) String() string { return p.name }

// emptyDocument stands in for a file that is blank or missing.
const emptyDocument = "{}\n"

func orEmpty(text string) string {
	if strings.TrimSpace(text) == "" {
		return emptyDocument
	}
	return text
}

// descend parses text, and returns the document and then each container of the path, as far as they exist.
func (p jsonPart) descend(text string) ([]*hujson.Value, error) {
	doc, err := hujson.Parse([]byte(orEmpty(text)))
	if err != nil {
		f := LineError{Line: 1}
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &f.Line) // the error has its line only as text
		_, f.Cause, _ = strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
		return nil, LineError{f.Line, "this is not JSON: " + f.Cause}
	}
	chain, name := []*hujson.Value{&doc}, "the file"
	for depth := 0; ; depth++ {
		v, kind, want := chain[depth], hujson.Kind('{'), "an object"
		if depth == len(p.path) && p.key == "" {
			kind, want = '[', "an array"
		}
		if v.Value.Kind() != kind {
			return nil, LineError{LineAt(text, v.StartOffset), name + " must hold " + want}
		}
		if depth == len(p.path) {
			return chain, nil
		}
		entries := entriesOf(v)
		at := named(entries, p.path[depth])
		if at < 0 {
			return chain, nil
		}
		chain, name = append(chain, entries[at].value), "“"+p.path[depth]+"”"
	}
}

// entries returns what the part's container holds, if the chain reaches it.
func (p jsonPart) entries(chain []*hujson.Value) []entry {
	if len(chain) <= len(p.path) {
		return nil
	}
	return entriesOf(chain[len(p.path)])
}

func (p jsonPart) Find(text string) (string, error) {
	chain, err := p.descend(text)
	for _, e := range p.entries(chain) {
		if program := p.starts(e.plain()); program != "" {
			return program, nil
		}
	}
	return "", err
}

func (p jsonPart) Add(text string) (string, Addition, error) {
	text = orEmpty(text)
	chain, err := p.descend(text)
	if err != nil {
		return "", Addition{}, err
	}
	if entries := p.entries(chain); p.key != "" && named(entries, p.key) >= 0 {
		return "", Addition{}, LineError{LineAt(text, entries[named(entries, p.key)].first.StartOffset), NameTaken}
	}
	// Containers that are missing are added with the entry, wrapped round it.
	depth, key, value := len(chain)-1, p.key, p.entry
	for _, outer := range slices.Backward(p.path[depth:]) {
		if key == "" {
			value = []any{value}
		} else {
			value = map[string]any{key: value}
		}
		key = outer
	}
	text, gap := appendEntry(text, chain[depth], key, value, layoutOf(text, chain[0], depth))
	return text, Addition{Entry: store.Compact(p.entry), Depth: depth, Gap: gap}, nil
}

// NameTaken is the cause of a LineError.
const NameTaken = "another server is called “" + ServerName + "”; rename it"

func (p jsonPart) Remove(text string, a Addition) (string, error) {
	chain, err := p.descend(text)
	at := slices.IndexFunc(p.entries(chain), func(e entry) bool { return e.key == p.key && sameJSON(e.plain(), []byte(a.Entry)) })
	if at < 0 {
		return text, err
	}
	// The containers that came with the entry go with it, unless they have come to hold something else.
	for depth := len(p.path); ; depth-- {
		var bare bool
		text, bare = removeEntry(text, chain[depth], at, a.Gap)
		if !bare || depth <= max(a.Depth, 0) {
			return text, nil
		}
		if chain, err = p.descend(text); err != nil {
			return "", err
		}
		at = named(entriesOf(chain[depth-1]), p.path[depth-1])
	}
}

func sameJSON(a, b []byte) bool {
	var x, y any
	return cmp.Or(json.Unmarshal(a, &x), json.Unmarshal(b, &y)) == nil && reflect.DeepEqual(x, y)
}
