package definition

import (
	"slices"
	"strings"
)

// Permissions lists what the definition may do: its tools, the tools that it gives up, and its other grants.
func (d Definition) Permissions() []string {
	var list []string
	for _, t := range d.powers.tools {
		if t.text == EveryTool {
			t.text = "every tool"
		}
		list = append(list, t.text)
	}
	for _, t := range d.powers.denied {
		list = append(list, "not "+t.text)
	}
	for _, g := range d.powers.grants {
		list = append(list, g.key+": "+g.text)
	}
	for _, l := range d.powers.levels {
		if l.rank > 0 && l.line > 0 {
			list = append(list, l.key+": "+l.text)
		}
	}
	return slices.Compact(list)
}

// Body returns the text of a definition that follows its frontmatter.
func Body(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	if first, rest, _ := strings.Cut(text, "\n"); isDashes(first) {
		if _, front := cut(rest, isDashes); front.fault == "" {
			_, text, _ = strings.Cut(rest[len(front.source):], "\n")
		}
	}
	return strings.TrimLeft(text, "\n")
}
