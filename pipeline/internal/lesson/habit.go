package lesson

import (
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
)

// habit is a mistake that is one lesson whatever the command, since it is about the shell or the machine.
type habit struct {
	fault Fault
	shows func(r run, lowered string) bool
	wording
}

var habits = []habit{
	{unmatchedGlob, run.hasUnmatchedGlob, wording{
		0.8, "Unquoted patterns make zsh refuse the command",
		"The shell is zsh: quote any argument with `*`, `?` or `[` that may match no file.",
	}},
	{"lost-backslashes", run.losesBackslashes, wording{
		1.1, "Windows paths lose their backslashes in the shell",
		"The shell is bash: write paths with forward slashes.",
	}},
	{"escaped-bang", run.escapesBang, wording{
		0.9, "`!` reaches programs as `\\!`, and breaks them",
		"Keep `!` out of inline scripts and filters: put them in a file or a quoted here-document.",
	}},
	{"other-sed", run.expectsOtherSed, wording{
		1, "`sed -i` keeps failing",
		"Change files with the edit tool: `sed -i` takes other arguments on macOS than on Linux.",
	}},
	{wrongFolder, run.isInWrongFolder, wording{
		0.9, "The agent runs commands from the wrong folder",
		"The shell stays where the last `cd` left it: go to the right folder by its full path before you run a command.",
	}},
}

func (r run) habit(_, lowered string) (mistake, bool) {
	i := slices.IndexFunc(habits, func(h habit) bool { return h.shows(r, lowered) })
	if i < 0 {
		return mistake{}, false
	}
	m := mistake{kind: model.WrongCommand, fault: habits[i].fault, key: string(habits[i].fault)}
	if m.fault == wrongFolder {
		m.form, m.right = r.main.operation(), r.addedForm()
	}
	return m, true
}

func (run) hasUnmatchedGlob(lowered string) bool {
	return strings.Contains(lowered, ": no matches found: ")
}

var bareDrive = regexp.MustCompile(`[ '][a-z]:[a-z]`)

func (r run) losesBackslashes(lowered string) bool {
	return strings.Contains(r.Summary, `:\`) && containsAny(lowered, "no such file", "not found") && bareDrive.MatchString(lowered)
}

func (r run) escapesBang(lowered string) bool {
	return strings.Contains(r.Result, `\!`) && strings.Contains(r.Summary, "!") && containsAny(lowered, "syntax", "unexpected")
}

func (r run) expectsOtherSed(lowered string) bool {
	return strings.Contains(r.Summary, "sed -i") &&
		(strings.HasPrefix(lowered, "sed: 1: ") || strings.HasPrefix(lowered, "sed: can't read s") && strings.Contains(r.Summary, "-i ''"))
}

// isInWrongFolder holds if a build tool finds no project, or if what was not found is found after a cd.
func (r run) isInWrongFolder(lowered string) bool {
	if !r.main.isLook() && containsAny(lowered, "or any parent director", "or any of the parent director", "find main module",
		"contain main module", "no makefile found", "no pom in this", "locate gemfile", "contain a gradle build") {
		return true
	}
	return containsAny(lowered, "not found", "no such", "not find", "not match", "not exist", "no rule", "missing script") &&
		slices.ContainsFunc(r.next(), r.worksElsewhere)
}

// worksElsewhere reports whether a step goes to another folder, and there runs a command of this line without its error.
func (r run) worksElsewhere(step model.Step) bool {
	if !hosts.IsShell(step.Tool) || !strings.HasPrefix(step.Summary, "cd ") || saysMisuse(step.Result) {
		return false
	}
	again := r.commandsIn(step.Summary)
	isRepeated := func(c command) bool {
		return slices.ContainsFunc(r.commands, func(failed command) bool { return slices.Equal(failed.words, c.words) })
	}
	if len(again) < 2 || isRepeated(again[0]) {
		return false
	}
	return isRepeated(again[1])
}
