package wiring

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// ParseTOML parses text into v. Its error is a LineError.
func ParseTOML(text string, v any) error {
	err := toml.Unmarshal([]byte(text), v)
	if err == nil {
		return nil
	}
	f := LineError{1, strings.TrimPrefix(err.Error(), "toml: ")}
	if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
		f.Line, _ = wrong.Position()
	}
	return f
}

// statement is a table's header, or a key with its value.
type statement struct {
	// table is that of the last header, and key leads from the top of the file.
	table, key []string
	// value is the same however it is spelt. A header has none.
	value      string
	start, end int
}

// statementsOf returns the statements of text, up to any fault in it.
func statementsOf(text string) (all []statement) {
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		var key []string
		var keyEnd int
		for words := node.Key(); words.Next(); {
			word := words.Node()
			key, keyEnd = append(key, string(word.Data)), int(word.Raw.Offset+word.Raw.Length)
		}
		s := statement{start: strings.LastIndex(text[:keyEnd], "\n") + 1}
		if node.Kind == unstable.KeyValue {
			s.key, s.end = slices.Concat(table, key), int(node.Raw.Offset+node.Raw.Length)
			var parsed any
			_ = ParseTOML("value"+text[keyEnd:s.end], &parsed) // the parser has just read it
			s.value = fmt.Sprint(parsed)
		} else {
			table, s.key, s.end = key, key, keyEnd+strings.Index(text[keyEnd:], "]")+1
		}
		s.table = table
		all = append(all, s)
	}
	return all
}

func valuesOf(statements []statement) map[string]string {
	values := map[string]string{}
	for _, s := range statements {
		if s.value != "" {
			values[strings.Join(s.key, "\x00")] = s.value
		}
	}
	return values
}

// AppendTable adds a table at the end of text, after a blank line.
func AppendTable(text, table string) (string, Addition) {
	a := Addition{Entry: table}
	if strings.HasSuffix(text, "\n") {
		a.Gap = "\n"
	} else if text != "" {
		a.Gap = "\n\n"
	}
	return text + strings.ReplaceAll(a.Gap+table, "\n", newlineOf(text)), a
}

// InsertKey adds a line after the last key under a table's header. It fails if there is no header, or the key cannot go there.
func InsertKey(text string, table []string, line string) (after string, ok bool) {
	for _, s := range slices.Backward(statementsOf(text)) {
		if slices.Equal(s.table, table) {
			at := s.end + strings.IndexAny(text[s.end:]+"\n", "\r\n")
			after = text[:at] + newlineOf(text) + line + text[at:]
			return after, ParseTOML(after, new(any)) == nil
		}
	}
	return text, false
}

// RemoveTOML takes out the table or key that an addition names first, if it holds the same values and no others.
// It goes by values and not by text, since Codex writes its file anew when it adds a server.
func RemoveTOML(text string, a Addition) string {
	written := statementsOf(a.Entry)
	if len(written) == 0 { // a damaged receipt
		return text
	}
	name := written[0].key
	ours := slices.DeleteFunc(statementsOf(text), func(s statement) bool {
		return !slices.Equal(s.key[:min(len(s.key), len(name))], name)
	})
	if len(ours) == 0 || !maps.Equal(valuesOf(ours), valuesOf(written)) {
		return text
	}
	newline := newlineOf(text)
	for i, s := range slices.Backward(ours) {
		before, rest := text[:s.start], strings.TrimLeft(text[s.end:], " \t")
		after := strings.TrimPrefix(rest, newline) // a comment at the end of the line stays
		switch {
		case i == 0 && after == "" && a.Gap == "\n\n":
			before = strings.TrimSuffix(before, newline+newline)
		case rest == "" || i == 0 && a.Gap != "" && strings.HasSuffix(before, newline+newline):
			before = strings.TrimSuffix(before, newline)
		}
		text = before + after
	}
	return text
}
