package transcript

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
)

// Lessons returns what a turn teaches on its own. Failures adds what takes other turns to see.
func Lessons(t *model.Turn) (lessons []model.Sign) {
	for i := range t.Steps {
		switch step := &t.Steps[i]; step.Disposition.Kind() {
		case model.Denied:
			if step.Words != "" {
				lessons = withLesson(lessons, model.RefusedWithWords, "A person refused %s and said: %s", step.Tool, step.Words)
			}
		case model.Failed:
			if worked := workedInstead(step, t.Steps[i+1:]); worked != "" {
				lessons = withLesson(lessons, model.FailedThenWorked, "`%s` failed, and then `%s` worked.", step.Summary, worked)
			}
		default:
		}
	}
	return lessons
}

// withLesson adds a lesson that is not there yet.
func withLesson(lessons []model.Sign, kind model.SignKind, format string, args ...any) []model.Sign {
	if l := (model.Sign{Kind: kind, Detail: fmt.Sprintf(format, args...)}); !slices.Contains(lessons, l) {
		return append(lessons, l)
	}
	return lessons
}

// workedInstead returns the command that soon did what a failed one was meant to, or "".
func workedInstead(failed *model.Step, later []model.Step) string {
	const reach = 6
	if len(later) == 0 || !hosts.IsShell(failed.Tool) {
		return ""
	}
	was := wordsOf(failed.Summary)
	if len(was) == 0 || isProbe(was) && !saysMisuse(failed.Result) || wasStopped(failed.Result) {
		return ""
	}
	for _, step := range later[:min(len(later), reach)] {
		switch {
		case step.Disposition.Kind() != model.Ran:
		case hosts.IsEdit(step.Tool):
			return "" // then the edit is what helped
		case hosts.IsShell(step.Tool):
			now := wordsOf(step.Summary)
			if slices.Equal(was, now) {
				return ""
			}
			if isOtherForm(was, now, failed.Result) {
				return step.Summary
			}
		}
	}
	return ""
}

// wordsOf splits a command, less what only trims its output or hides its status. A script has no words.
func wordsOf(command string) []string {
	const longest = 300
	if len(command) > longest || strings.Contains(strings.TrimSpace(command), "\n") {
		return nil
	}
	words, trimmers := strings.Fields(command), []string{"head", "tail", "tee", "cat", "grep", "wc"}
	for i, word := range words {
		if word == "||" || word == "|" && i+1 < len(words) && slices.Contains(trimmers, words[i+1]) {
			words = words[:i]
			break
		}
	}
	return slices.DeleteFunc(words, func(word string) bool { return strings.HasPrefix(word, "2>") })
}

// lastCommand returns the words of the command that gave the status, from its program on.
func lastCommand(words []string) []string {
	for i, word := range slices.Backward(words) {
		if i+1 < len(words) && (word == "&&" || word == "|" || strings.HasSuffix(word, ";")) {
			words = words[i+1:]
			break
		}
	}
	for len(words) > 1 && strings.Contains(words[0], "=") {
		words = words[1:]
	}
	return words
}

// isProbe reports whether a command asks a question, to which a failure is an answer.
func isProbe(words []string) bool {
	switch path.Base(lastCommand(words)[0]) {
	case "grep", "egrep", "rg", "test", "[", "[[", "diff", "cmp", "ls", "cat", "head", "tail", "wc", "find", "stat", "file", "which",
		"command", "type", "pgrep", "pkill", "lsof", "echo", "sleep", "man":
		return true
	}
	return slices.ContainsFunc(words, func(w string) bool { return w == "--help" || w == "--version" || w == "--exit-code" })
}

// wasStopped reports whether a step failed for no fault of its own.
func wasStopped(result string) bool {
	return strings.HasSuffix(result, "Command aborted") || strings.HasPrefix(result, "<tool_use_error>Sibling") ||
		strings.HasPrefix(result, "<tool_use_error>Cancelled")
}

// saysMisuse reports whether a result says that the command itself was wrong.
func saysMisuse(result string) bool {
	return containsAny(openingOf(result), "command not found", "usage:", "unknown option", "unknown flag",
		"unknown command", "unrecognized", "invalid option", "illegal option", "missing script", "no rule to make",
		"is not a git command")
}

// openingOf returns the first lines of a result, in lower case.
func openingOf(result string) string { return strings.ToLower(result[:min(len(result), 600)]) }

func containsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
