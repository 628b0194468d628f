package lesson

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
)

// misuse is a way to call a file tool wrongly that every host has, each in its own words.
type misuse struct {
	fault Fault
	said  *regexp.Regexp
	wording
}

var misuses = []misuse{
	{"not-read", regexp.MustCompile(`not been read|must read`), wording{
		0.9, "The agent edits files before reading them",
		"Read a file with the read tool before you edit or overwrite it.",
	}},
	{"changed-since-read", regexp.MustCompile(`modified since|unexpectedly modified`), wording{
		0.9, "The agent edits files that changed since it read them",
		"After a formatter or a generator has run, read a file again before you edit it.",
	}},
	{"too-large", regexp.MustCompile(`exceeds maximum|too large`), wording{
		0.9, "The agent tries to read huge files whole",
		"Search a large file, or read it with an offset and a limit.",
	}},
	{"folder-read", regexp.MustCompile(`eisdir|is a directory`), wording{
		0.9, "The agent reads folders as if they were files",
		"List a folder first, then read the files in it.",
	}},
	{"long-sleep", regexp.MustCompile(`^blocked: \S*sleep`), wording{
		0.9, "The agent waits with `sleep`, which is blocked",
		"Do not wait with `sleep`: run the command in the background, or with its own option to wait.",
	}},
	{"ambiguous-edit", regexp.MustCompile(`found \d+ (?:matches|occurrences)`), wording{
		0.55, "The agent's edits match more than one place",
		"Give an edit enough surrounding lines to match only one place.",
	}},
	{"unmatched-edit", regexp.MustCompile(`to replace not found|find (?:the exact text|the string|expected lines)`), wording{
		0.5, "The agent's edits quote text that is not in the file",
		"Copy the text to replace from a fresh read, with its exact tabs and spaces.",
	}},
}

var (
	noSuchSkill = regexp.MustCompile(`(?i)unknown (?:skill|slash command):? ['"/]?([\w:.-]*\w)|skill ['"]?([\w:.-]+)['"]? (?:was )?not found`)
	noSuchAgent = regexp.MustCompile(`(?i)agent(?: type)? ['"]([^'"]+)['"] not found|unknown agent(?:[ _]type)?:? ['"]?([\w:.-]*\w)`)
	noSuchTool  = regexp.MustCompile(`No such tool available: (\w+)`)
	noSuchPath  = regexp.MustCompile(`(?i)(?:file|path|directory) (?:does not exist|not found)(?:: (\S*[^\s.]))?|no such file`)
	errorTags   = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "", "### Error", "")
	// notTheCall matches a failure of the network, a page or the host itself.
	notTheCall = regexp.MustCompile(`timeout|timed out|spawn|status code 5|econn|interrupt|abort|rate limit|overloaded|api error`)
)

// toolMistakes reads the error of any tool but the shell.
func (a attempt) toolMistakes() []mistake {
	message := oneLine(errorTags.Replace(a.Result[:min(len(a.Result), 2000)]))
	lowered := strings.ToLower(message[:min(len(message), longestMessage)])
	named := func(kind model.LessonKind, match []string) []mistake {
		name := cmp.Or(match[1:]...)
		return []mistake{{kind: kind, key: name, form: name, message: message}}
	}
	for _, use := range misuses {
		if use.said.MatchString(lowered) {
			message, _, _ = strings.Cut(message, ". ") // what follows quotes the file
			return []mistake{{kind: model.ToolMisuse, fault: use.fault, key: string(use.fault), message: message}}
		}
	}
	if match := noSuchSkill.FindStringSubmatch(message); match != nil {
		return named(model.MissingSkill, match)
	}
	if match := noSuchAgent.FindStringSubmatch(message); match != nil {
		return named(model.MissingAgent, match)
	}
	if match := noSuchTool.FindStringSubmatch(message); match != nil {
		return named(model.ToolMisuse, match)
	}
	if notTheCall.MatchString(lowered) {
		return nil
	}
	if match := noSuchPath.FindStringSubmatch(message); match != nil {
		m, ok := a.missingPath(cmp.Or(a.pathArgument(), match[1]))
		if !ok {
			return nil
		}
		m.message = message
		return []mistake{m}
	}
	shape := shapeOf(message)
	if shape == "" {
		return nil
	}
	return []mistake{{kind: model.ToolMisuse, fault: otherError, key: a.Tool + " " + shape, form: a.Tool, message: message}}
}

// pathArgument returns the file that a tool was called on, or "".
func (a attempt) pathArgument() string {
	if hosts.IsRead(a.Tool) || hosts.IsEdit(a.Tool) {
		return a.Summary
	}
	return ""
}
