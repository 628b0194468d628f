package definition

import (
	"maps"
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

// Commands returns the shell commands that the definition runs, or lets an agent run without asking.
func (d Definition) Commands() (commands []string) {
	for _, g := range d.Format.shell().commands(d.text) {
		commands = append(commands, g.text)
	}
	for _, t := range d.powers.tools {
		if name, pattern := t.parts(); name == "Bash" && pattern != "" && d.Format.Kind != Agent {
			commands = append(commands, pattern)
		}
	}
	return slices.Concat(commands, commandsIn(d.front.values["hooks"].data), commandsIn(d.front.values["mcpServers"].data))
}

// commandsIn returns each command of nested hooks or servers, with its arguments.
func commandsIn(data any) (commands []string) {
	children, _ := data.([]any)
	if entry, isMap := data.(map[string]any); isMap {
		if command, ok := entry["command"].(string); ok {
			return []string{command + " " + strings.Join(splitTools(entry["args"]), " ")}
		}
		children = slices.Collect(maps.Values(entry))
	}
	for _, child := range children {
		commands = append(commands, commandsIn(child)...)
	}
	return commands
}

// RulePaths returns the patterns of the files that a rule is loaded for, and their line. Without any it is always loaded.
func RulePaths(text string) (patterns []string, line int) {
	front := yamlSyntax(plainText(text))
	patterns = splitTools(front.values["paths"].data)
	if front.garbled() || slices.Contains(patterns, "**") || slices.Contains(patterns, "**/*") {
		return nil, 0
	}
	return patterns, front.values["paths"].line
}

// Directives returns what any host may act on in a definition of no known format: the lines of its frontmatter that do
// more than describe it or choose its model, and its inline commands.
func Directives(text string) (found []string) {
	text = plainText(text)
	harmless := false
	for line := range strings.Lines(yamlSyntax(text).source) {
		line = strings.TrimRight(line, " \t\n")
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		if key, _, _ := strings.Cut(line, ":"); !strings.ContainsAny(line[:1], " \t-") {
			harmless = isDescriptive(key) || key == "model"
		}
		if !harmless {
			found = append(found, line)
		}
	}
	for _, command := range shellAnywhere.commands(text) {
		found = append(found, command.text)
	}
	return found
}

// Body returns the text of a definition that follows its frontmatter.
func Body(text string) string {
	text = plainText(text)
	if first, rest, _ := strings.Cut(text, "\n"); isDashes(first) {
		if _, front := cut(rest, isDashes); front.fault == "" {
			_, text, _ = strings.Cut(rest[len(front.source):], "\n")
		}
	}
	return strings.TrimLeft(text, "\n")
}
