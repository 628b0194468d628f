package transcript

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/host"
)

// Lessons returns what a turn teaches on its own. Failures adds what takes other turns to see.
func Lessons(t *model.Turn) (lessons []model.Lesson) {
	add := func(kind model.LessonKind, format string, args ...any) {
		if l := (model.Lesson{Kind: kind, Detail: fmt.Sprintf(format, args...)}); !slices.Contains(lessons, l) {
			lessons = append(lessons, l)
		}
	}
	for i := range t.Steps {
		switch step := &t.Steps[i]; step.Disposition.Kind() {
		case model.Denied:
			if step.Words != "" {
				add(model.RefusedWithWords, "A person refused %s and said: %s", step.Tool, step.Words)
			}
		case model.Failed:
			if worked := workedInstead(step, t.Steps[i+1:]); worked != "" {
				add(model.FailedThenWorked, "`%s` failed, and then `%s` worked.", step.Summary, worked)
			}
		default:
		}
	}
	return lessons
}

// workedInstead returns the command that soon did what a failed one was meant to, or "".
func workedInstead(failed *model.Step, later []model.Step) string {
	const reach = 6
	if len(later) == 0 || !host.IsShell(failed.Tool) {
		return ""
	}
	was := wordsOf(failed.Summary)
	if len(was) == 0 || isProbe(was) && !isMisuse(failed.Result, false) || wasStopped(failed.Result) {
		return ""
	}
	for _, step := range later[:min(len(later), reach)] {
		switch {
		case step.Disposition.Kind() != model.Ran:
		case isEdit(step.Tool):
			return "" // then the edit is what helped
		case host.IsShell(step.Tool):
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
	words := strings.Fields(command)
	for i, word := range words {
		if word == "||" || word == "|" && i+1 < len(words) && slices.Contains([]string{"head", "tail", "tee", "cat", "grep", "wc"}, words[i+1]) {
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

func isEdit(tool string) bool {
	return slices.Contains([]string{"edit", "multiedit", "write", "notebookedit", "apply_patch"}, strings.ToLower(tool))
}

// wasStopped reports whether a step failed for no fault of its own.
func wasStopped(result string) bool {
	return strings.HasSuffix(result, "Command aborted") || strings.HasPrefix(result, "<tool_use_error>Sibling") ||
		strings.HasPrefix(result, "<tool_use_error>Cancelled")
}

// isMisuse reports whether a result says that the command itself was wrong, or with paths, that a path in it was.
func isMisuse(result string, paths bool) bool {
	const head = 600
	result = strings.ToLower(result[:min(len(result), head)])
	return paths && strings.Contains(result, "no such file") || slices.ContainsFunc([]string{
		"command not found", "usage:", "unknown option", "unknown flag", "unknown command", "unrecognized", "invalid option",
		"illegal option", "missing script", "no rule to make", "is not a git command",
	}, func(sign string) bool { return strings.Contains(result, sign) })
}

// isOtherForm reports whether now does the job of was, and is not just the next thing to do.
func isOtherForm(was, now []string, result string) bool {
	if len(now) == 0 || isProbe(now) && !isProbe(was) {
		return false
	}
	a, b := lastCommand(was), lastCommand(now)
	without := func(words, others []string) []string {
		return slices.DeleteFunc(slices.Clone(words), func(w string) bool { return slices.Contains(others, w) })
	}
	isOperand := func(word string) bool { return !strings.HasPrefix(word, "-") }
	lost, gained := without(a, b), without(b, a)
	switch {
	case len(lost) == 0: // something came before it, or it gained options; more operands only narrow it, unless it lacked them
		return a[0] != b[0] || len(gained) == 0 || !isOperand(gained[0]) && !narrows.MatchString(gained[0]) || isMisuse(result, true)
	case a[0] != b[0]: // another program, for the same arguments
		return len(a) > 1 && len(lost) == 1 && (len(gained) == 1 && isKin(a[0], b[0]) || isMisuse(result, true))
	case !slices.ContainsFunc(lost, isOperand) && !slices.ContainsFunc(gained, isOperand): // other options
		return true
	}
	if len(lost) != 1 || len(gained) == 0 || len(gained) > 2 {
		return false
	}
	// One word gave way: to nearly itself, or as the value of an option that the error names, or after a complaint of misuse.
	before := a[max(slices.Index(a, lost[0])-1, 0)]
	return isRespelt(lost[0], gained[len(gained)-1]) || !isOperand(before) && strings.Contains(result, before) || len(a) > 2 && isMisuse(result, true) ||
		isKin(lost[0], gained[len(gained)-1]) && isMisuse(result, true)
}

// isRespelt reports whether one word is the other with an ending of a letter or two.
func isRespelt(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return len(a) > 2 && len(b)-len(a) <= 2 && strings.HasPrefix(b, a) && !strings.Contains(b, "/")
}

// narrows matches the options that pick some of the tests.
var narrows = regexp.MustCompile(`^--?(?:run|k|t|grep|filter|test-?[nN]ame-?[pP]attern)(?:=|$)`)

// isKin reports whether two names are near each other, as python and python3 are, or npm and yarn.
func isKin(a, b string) bool {
	a, b = path.Base(a), path.Base(b)
	runners := []string{"npm", "pnpm", "yarn", "bun"}
	return strings.Contains(a, b) || strings.Contains(b, a) || slices.Contains(runners, a) && slices.Contains(runners, b)
}
