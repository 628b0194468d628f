package definition

import (
	"regexp"
	"strings"
)

// shellSyntax is where in a skill's text a host finds commands that it runs while loading the skill.
type shellSyntax int

const (
	noShell          shellSyntax = iota
	shellAfterSpace              // Claude Code: !`command` at the start of a line or after white space
	shellAnywhere                // Hermes too: at any place in a line
	shellEvenInProse             // Hermes, where the user has turned inline commands on
)

func (f *Format) shell() shellSyntax {
	switch {
	case f.Syntax == Portable:
		return shellAnywhere
	case f.Syntax == Forgiving && f.Kind != Agent:
		return shellAfterSpace
	}
	return noShell
}

var (
	spacedCommand = regexp.MustCompile("(?:^|[\\s\\pZ])!`([^`]+)`")
	fencedCommand = regexp.MustCompile("```!((?s:.*?))(?:```|\\z)")
	gluedCommand  = regexp.MustCompile("^!`([^`\\n]+)`")
	// commandLike matches what prose between two code spans seldom has: an option, a path, a URL or an expansion.
	commandLike = regexp.MustCompile(`^[a-z]{2}|\w +(?:--?[a-z]|[~.]?/\w|~/|\w+://)|\$[({A-Z]|\| *(?:ba|z)?sh\b`)
)

// commands returns each command that loading text would run.
func (s shellSyntax) commands(text string) []grant {
	if s == noShell || !strings.Contains(text, "!`") && !strings.Contains(text, "```!") {
		return nil
	}
	var grants []grant
	add := func(command string, line int) {
		grants = append(grants, grant{"a command that runs on loading", strings.TrimSpace(command), line})
	}
	for _, pattern := range []*regexp.Regexp{spacedCommand, fencedCommand} {
		line, counted := 1, 0
		for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
			line, counted = line+strings.Count(text[counted:m[2]], "\n"), m[2]
			add(text[m[2]:m[3]], line)
		}
	}
	if s >= shellAnywhere {
		number := 0
		for line := range strings.Lines(text) {
			number++
			for _, command := range s.gluedCommands(line) {
				add(command, number)
			}
		}
	}
	return grants
}

// gluedCommands finds the commands that follow other text at once. A "!" that ends a code span, as in "`vec!` and
// `println!`", is passed over unless a command seems to follow: prose is full of those.
func (s shellSyntax) gluedCommands(line string) []string {
	var commands []string
	mayBeProse := s == shellAnywhere && strings.Count(line, "`")%2 == 0
	inSpan := false
	for i := range len(line) {
		if line[i] == '`' {
			inSpan = !inSpan
		} else if strings.HasPrefix(line[i:], "!`") && i > 0 && line[i-1] != ' ' && line[i-1] != '\t' {
			if m := gluedCommand.FindStringSubmatch(line[i:]); m != nil && (!inSpan || !mayBeProse || commandLike.MatchString(m[1])) {
				commands = append(commands, m[1])
			}
		}
	}
	return commands
}
