package definition

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// EveryTool stands for all the tools that the session has.
const EveryTool = "*"

// maxTools bounds the entries of a definition's lists, since each is compared with every other.
const maxTools = 500

// tool is an entry of a list of tools: a name, perhaps with a pattern in parentheses.
type tool struct {
	text      string
	key       string
	line      int
	byDefault bool
}

// splitTools returns the entries of a list. YAML hosts split at commas and spaces that are outside parentheses.
func splitTools(data any) []string {
	var list []string
	switch data := data.(type) {
	case nil:
	case plain:
		for name := range strings.SplitSeq(string(data), ",") {
			list = append(list, strings.TrimSpace(name))
		}
	case []any:
		for _, entry := range data {
			list = append(list, splitTools(entry)...)
		}
	default:
		text, inside, start := canonical(data), false, 0
		for i, r := range text + "," {
			if r == '(' || r == ')' {
				inside = r == '('
			} else if i == len(text) || !inside && (r == ',' || unicode.IsSpace(r)) {
				list, start = append(list, strings.TrimSpace(text[start:i])), i+utf8.RuneLen(r)
			}
		}
	}
	return slices.DeleteFunc(list, func(name string) bool { return name == "" })
}

// parts splits Bash(git status:*) into Bash and "git status *". A pattern that allows anything comes back empty.
func (t tool) parts() (name, pattern string) {
	name, pattern, _ = strings.Cut(t.text, "(")
	pattern = strings.TrimSuffix(pattern, ")")
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok && name == "Bash" {
		pattern = prefix + " *"
	}
	if pattern == "*" && name == "Bash" {
		pattern = ""
	}
	return cmp.Or(toolAliases[name], name), pattern
}

// meant returns the tool that the writer meant. Orphus leaves a YAML list's brackets on the outer names, which then
// name nothing; we count them as gained, but never as held.
func (t tool) meant() tool {
	if bare := strings.Trim(t.text, `[]"'`); bare != "" && !strings.Contains(t.text, "(") {
		t.text = bare
	}
	return t
}

func (t tool) isReadOnly() bool {
	name, _ := t.meant().parts()
	return slices.Contains(readOnly, strings.ToLower(name))
}

// covers reports whether t allows all that o does. In doubt it says no.
func (t tool) covers(o tool) bool {
	if t.text == EveryTool || t.text == o.text {
		return true
	}
	name, pattern := t.parts()
	otherName, otherPattern := o.parts()
	switch {
	case name != otherName:
		return pattern == "" && serverCovers(name, otherName)
	case pattern == "" || pattern == otherPattern:
		return true
	case otherPattern == "":
		return false
	case name == "Bash":
		// A trailing " *" also allows the bare command.
		return wildcard(pattern, otherPattern) || pattern == otherPattern+" *"
	case name == "Agent":
		types := splitTools(pattern)
		return !slices.ContainsFunc(splitTools(otherPattern), func(t string) bool { return !slices.Contains(types, t) })
	}
	folder, ok := strings.CutSuffix(pattern, "/**")
	return ok && strings.HasPrefix(otherPattern, folder+"/") && !strings.Contains(otherPattern, "..")
}

// serverCovers reports whether name is a whole MCP server, and other one of its tools.
func serverCovers(name, other string) bool {
	if strings.HasPrefix(name, "mcp:") {
		return strings.HasPrefix(other, name+"/")
	}
	server := strings.TrimSuffix(name, "__*")
	return strings.HasPrefix(name, "mcp__") && (name == "mcp__*" && strings.HasPrefix(other, "mcp__") ||
		strings.Count(server, "__") == 1 && (other == server || strings.HasPrefix(other, server+"__")))
}

// wildcard matches text against a pattern in which * spans anything. A * in text is matched only by a *.
func wildcard(pattern, text string) bool {
	pieces := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(text, pieces[0])
	if !ok || len(pieces) == 1 {
		return ok && rest == ""
	}
	for _, piece := range pieces[1 : len(pieces)-1] {
		if _, rest, ok = strings.Cut(rest, piece); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, pieces[len(pieces)-1])
}

// overlaps reports whether some use is allowed by both. In doubt it says yes.
func (t tool) overlaps(o tool) bool {
	name, _ := t.parts()
	otherName, _ := o.parts()
	return name == otherName || t.covers(o) || o.covers(t)
}

func anyCovers(list []tool, t tool) bool {
	return slices.ContainsFunc(list, func(held tool) bool { return held.covers(t) || held.covers(t.meant()) })
}
