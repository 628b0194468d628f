package definition

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Bounds on what we parse. The library's check for repeated keys is quadratic, and each alias can double the data.
const (
	maxFrontmatter = 64 << 10
	maxAliases     = 16
)

// read reads the frontmatter of a text whose lines end in LF.
func (s Syntax) read(text string) frontmatter {
	if s == KeyLines {
		return lineSyntax(text)
	}
	return yamlSyntax(text)
}

type frontmatter struct {
	present bool
	source  string
	values  map[string]value
	// fault says why it does not parse. The values are then a guess, as a forgiving host would make it.
	fault     string
	faultLine int
	// forgiven is set when Claude Code mends the fault by itself. The values are then the ones that it gets.
	forgiven bool
	// unclosed is set when a value opens a list or a map and never closes it. No mending gives what the writer meant.
	unclosed bool
}

// value is what a key is set to: a plain, a scalar, a list or a map. An absent key has the zero value.
type value struct {
	data any
	line int
}

// plain is a value that no YAML parser has seen: a list in it is split at commas and nowhere else.
type plain string

// text returns a scalar as text, and "" for anything else.
func (v value) text() string {
	switch v.data.(type) {
	case nil, []any, map[string]any, map[any]any:
		return ""
	}
	return fmt.Sprint(v.data)
}

func (f frontmatter) text(key string) string { return f.values[key].text() }

// cut takes the frontmatter from rest, the text after the opening ---, and returns its lines unless they are too many.
func cut(rest string, closes func(line string) bool) ([]string, frontmatter) {
	f := frontmatter{present: true, fault: "its frontmatter is never closed by a --- line", faultLine: 1}
	end := 0
	for line := range strings.Lines(rest) {
		if closes(line) {
			f = frontmatter{present: true, source: rest[:end]}
			break
		}
		end += len(line)
	}
	if end > maxFrontmatter {
		return nil, f
	}
	return strings.Split(strings.TrimSuffix(rest[:end], "\n"), "\n"), f
}

// keyLine is Orphus's pattern. In JavaScript a dot matches none of the four line breaks.
var keyLine = regexp.MustCompile(`^([\w-]+):\s*([^\r\x{2028}\x{2029}]*)$`)

// lineSyntax is Orphus's: only unindented "key: value" lines count, and the last of a key wins.
func lineSyntax(text string) frontmatter {
	const opening = len("---\n") // Orphus skips the fourth character unseen
	if !strings.HasPrefix(text, "---") || len(text) < opening {
		return frontmatter{}
	}
	lines, f := cut(text[opening:], func(line string) bool { return strings.HasPrefix(line, "---") })
	f.values = map[string]value{}
	for i, line := range lines {
		if m := keyLine.FindStringSubmatch(line); m != nil {
			f.values[m[1]] = value{plain(unquote(strings.TrimSpace(m[2]))), i + 1 + strings.Count(text[:opening], "\n")}
		}
	}
	return f
}

func unquote(s string) string {
	if len(s) >= 2 && s[0] == s[len(s)-1] && (s[0] == '"' || s[0] == '\'') {
		return s[1 : len(s)-1]
	}
	return s
}

var yamlError = regexp.MustCompile(`line (\d+): (.*)`)

func isDashes(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }

func yamlSyntax(text string) frontmatter {
	first, rest, _ := strings.Cut(text, "\n")
	if !isDashes(first) {
		return frontmatter{}
	}
	lines, f := cut(rest, isDashes)
	if f.fault != "" {
		f.values = guessYAML(lines)
		return f
	}
	var err error
	if f.values, err = parseYAML(lines, 2); err == nil {
		return f
	}
	requoted, secondErr := parseYAML(requote(lines), 2)
	// Claude Code's own manual writes "argument-hint: [a] [b]", which is not YAML. The hint grants nothing.
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "argument-hint: ") }); i >= 0 {
		lines[i] = "argument-hint: hint"
		f.values, err = parseYAML(lines, 2)
	}
	if err != nil {
		f.fault, f.faultLine = "its frontmatter is not valid YAML: "+strings.TrimPrefix(err.Error(), "yaml: "), 1
		if m := yamlError.FindStringSubmatch(err.Error()); m != nil {
			line, _ := strconv.Atoi(m[1]) // only digits
			f.fault, f.faultLine = "its frontmatter is not valid YAML: "+m[2], line+1
		}
		f.values = guessYAML(lines)
	}
	if secondErr == nil {
		f.values, f.forgiven = requoted, true
		f.unclosed = slices.ContainsFunc(lines, openBracket.MatchString)
	}
	return f
}

var openBracket = regexp.MustCompile(`^[\w-]+: +[[{][^\]}]*$`)

// garbled reports whether the frontmatter is past what Claude Code can mend.
func (f frontmatter) garbled() bool { return f.fault != "" && (!f.forgiven || f.unclosed) }

var keyAndValue = regexp.MustCompile(`^([a-zA-Z_-]+):[\s\pZ]+(\S.*)$`)

// requote makes Claude Code's second try at YAML that did not parse: it indents with spaces, and quotes each value that
// has a special character. What was a comment then becomes part of the value.
func requote(lines []string) []string {
	second := make([]string, len(lines))
	for i, line := range lines {
		rest := strings.TrimLeft(line, "\t")
		second[i] = strings.Repeat("  ", len(line)-len(rest)) + rest
		if m := keyAndValue.FindStringSubmatch(line); m != nil && needsQuotes(m[2]) {
			second[i] = m[1] + ": '" + strings.ReplaceAll(m[2], "'", "''") + "'"
		}
	}
	return second
}

func needsQuotes(text string) bool {
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		_, err := parseYAML([]string{"list: " + text}, 1)
		return err != nil
	}
	return unquote(text) == text && (strings.ContainsAny(text, "{}[]*&#!|>%@`") || strings.Contains(text, ": "))
}

// endedEarly returns the frontmatter closed at a --- that stands amid one of its lines, if there is one.
func (f frontmatter) endedEarly() frontmatter {
	if head, _, found := strings.Cut(f.source, "---"); found {
		return yamlSyntax("---\n" + head + "\n---\n")
	}
	return f
}

// withoutAlias returns the frontmatter without disallowedTools, if it also has the key that this is an alias of.
func (f frontmatter) withoutAlias() frontmatter {
	if _, both := f.values["disallowed-tools"]; both {
		f.values = maps.Clone(f.values)
		delete(f.values, "disallowedTools")
	}
	return f
}

// parseYAML parses lines, the first of which is line firstLine of the file.
func parseYAML(lines []string, firstLine int) (map[string]value, error) {
	// A host decodes the file before it parses it, so a stray byte does not break the YAML.
	source := strings.ToValidUTF8(strings.Join(lines, "\n"), "\ufffd")
	var doc yaml.Node
	documents := yaml.NewDecoder(strings.NewReader(source))
	if err := documents.Decode(&doc); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if !errors.Is(documents.Decode(&yaml.Node{}), io.EOF) {
		return nil, errors.New("it goes on after the end of its document")
	}
	if aliases(&doc) > maxAliases {
		return nil, fmt.Errorf("it is over the limit of %d aliases", maxAliases)
	}
	var data map[string]any
	if err := doc.Decode(&data); err != nil {
		return nil, err
	}
	values := make(map[string]value, len(data))
	for key, v := range data {
		values[key] = value{v, firstLine}
	}
	for pair := range slices.Chunk(doc.Content[0].Content, 2) {
		if v, ok := values[pair[0].Value]; ok {
			values[pair[0].Value] = value{v.data, pair[0].Line + firstLine - 1}
		}
	}
	return values, nil
}

func aliases(node *yaml.Node) int {
	if node.Kind == yaml.AliasNode {
		return 1
	}
	n := 0
	for _, child := range node.Content {
		n += aliases(child)
	}
	return n
}

// guessYAML reads broken frontmatter key by key, so that one bad line cannot hide a grant on another.
func guessYAML(lines []string) map[string]value {
	values := map[string]value{}
	for start := 0; start < len(lines); {
		end := start + 1
		for end < len(lines) && !keyLine.MatchString(lines[end]) {
			end++
		}
		parsed, err := parseYAML(lines[start:end], start+2)
		m := keyLine.FindStringSubmatch(lines[start])
		if err != nil && m != nil {
			parsed = map[string]value{m[1]: {strings.Join(append([]string{m[2]}, lines[start+1:end]...), " "), start + 2}}
		}
		maps.Copy(values, parsed)
		start = end
	}
	return values
}
