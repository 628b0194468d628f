package lesson

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
)

// rightForm returns what soon worked in place of a command's words up to the wrong one, or "".
func (r run) rightForm(failed command, wrong int) string {
	for _, step := range r.next() {
		if !hosts.IsShell(step.Tool) || step.Disposition.Kind() != model.Ran || saysMisuse(step.Result) {
			continue
		}
		for _, worked := range r.commandsIn(step.Summary) {
			if slices.Equal(worked.words, failed.words) {
				return "" // the form was right, and the folder or the machine was not
			}
			if right := replacement(failed, worked, wrong); right != "" && !worked.isProbe() {
				return right
			}
		}
	}
	return ""
}

func replacement(failed, worked command, wrong int) string {
	word, rest := failed.words[wrong], failed.words[wrong+1:]
	added, head := without(worked.words, failed.words), len(worked.words)-len(rest)
	switch {
	case isFlag(word):
		i := slices.IndexFunc(added, isFlag)
		operation := worked.launched().operation()
		if i >= 0 && operation == failed.launched().operation() && !slices.Contains(worked.words, word) {
			flag, _, _ := strings.Cut(added[i], "=")
			return operation + " " + flag
		}
	case head < 1 || head > 4 || !slices.Equal(worked.words[head:], rest) || slices.Equal(worked.words, failed.words):
	case isOneOf(worked.program(), looks) || isOneOf(worked.program(), fileChores):
	case len(rest) > 0 && len(added) > 0, areAlike(word, worked.words[head-1]):
		return strings.Join(worked.words[:head], " ")
	}
	return ""
}

// retry compares a command line that failed with a later one that worked.
type retry struct {
	failed, worked command
	// line is the whole command line that worked, and first what it newly runs before worked.
	line, first string
	// removed lists the words that only failed has, and added those that only worked has.
	removed, added []string
	// result is what the failure printed.
	result string
}

// workedInstead finds the command line that soon did what a failed one was meant to, with no edit in between.
func (r run) workedInstead() (retry, bool) {
	isScript := func(line string) bool {
		return len(line) > longestForm || strings.Contains(strings.TrimSpace(line), "\n")
	}
	if !r.failed() || isScript(r.Summary) || r.main.isLook() && !saysMisuse(r.Result) {
		return retry{}, false
	}
	for _, step := range r.next() {
		if step.Disposition.Kind() == model.Ran && hosts.IsEdit(step.Tool) {
			break
		}
		if step.Disposition.Kind() != model.Ran || !hosts.IsShell(step.Tool) || isScript(step.Summary) {
			continue
		}
		commands := r.commandsIn(step.Summary)
		worked, ok := mainCommand(commands)
		if !ok {
			continue
		}
		again := retry{failed: r.main, worked: worked, line: step.Summary, first: r.newBefore(worked, commands), result: r.Result}
		again.removed, again.added = without(r.main.words, worked.words), without(worked.words, r.main.words)
		if again.first == "" && worked.String() == r.main.String() {
			break
		}
		if again.isOtherForm() {
			return again, true
		}
	}
	return retry{}, false
}

// newBefore returns the first command before another that the failed line did not have.
func (r run) newBefore(worked command, commands []command) string {
	for _, c := range commands {
		if c.String() == worked.String() {
			break
		}
		if (!c.isLook() || c.program() == "cd") && !strings.Contains(r.Summary, c.String()) {
			return c.String()
		}
	}
	return ""
}

// addedForm returns the operation with what had to be added for it to work, or "".
func (r run) addedForm() string {
	if worked, ok := r.workedInstead(); ok {
		return worked.addedForm()
	}
	return ""
}

// addedForm returns the operation with all that was added to it, or "" if the retry changed more or only said more.
func (r retry) addedForm() string {
	isAbsoluteCd := strings.HasPrefix(r.first, "cd /")
	onlyRunsAgain := slices.ContainsFunc(r.added, func(w string) bool { return isOneOf(w, " -v --verbose -count=1 ") })
	if len(r.removed) > 0 || isAbsoluteCd || onlyRunsAgain {
		return ""
	}
	start := max(slices.Index(r.worked.words, r.failed.words[0]), 0)
	before := r.worked.words[:start]
	form := strings.Join(slices.Concat(r.worked.env, before, []string{r.failed.operation()}, without(r.added, before)), " ")
	if r.first != "" {
		return r.first + " && " + form
	}
	return form
}

// isOtherForm reports whether the command that worked does the job of the one that failed, and is not just the next thing to do.
func (r retry) isOtherForm() bool {
	isChore := r.worked.isLook() || isOneOf(r.worked.program(), fileChores)
	switch {
	case r.worked.isProbe(), isChore && r.worked.program() != r.failed.program():
		return false
	case len(r.removed) == 0:
		return r.addsWhatWasMissing()
	case r.failed.words[0] != r.worked.words[0]:
		return r.swapsTheProgram()
	default:
		return r.swapsOnlyFlags() || r.correctsOneWord()
	}
}

// picksTests matches the flags that run only some of the tests.
var picksTests = regexp.MustCompile(`^--?(?:run|k|t|grep|filter|test-?[nN]ame-?[pP]attern)(?:=|$)`)

// addsWhatWasMissing holds for `pytest`, then `uv run pytest`, and for `npm i`, then `npm i --force`.
func (r retry) addsWhatWasMissing() bool {
	if r.failed.words[0] != r.worked.words[0] || len(r.added) == 0 {
		return true // what was missing comes before the command
	}
	doesLess := !isFlag(r.added[0]) || picksTests.MatchString(r.added[0])
	return !doesLess || saysMisuse(r.result)
}

// swapsTheProgram holds for `python x.py`, then `python3 x.py`.
func (r retry) swapsTheProgram() bool {
	keepsArguments := len(r.failed.words) > 1 && slices.Equal(r.removed, r.failed.words[:1])
	return keepsArguments && (len(r.added) == 1 && areAlike(r.failed.program(), r.worked.program()) || saysMisuse(r.result))
}

// swapsOnlyFlags holds for `tar -xz a`, then `tar -xj a`.
func (r retry) swapsOnlyFlags() bool {
	return !slices.ContainsFunc(slices.Concat(r.removed, r.added), func(word string) bool { return !isFlag(word) })
}

// correctsOneWord holds for `make tests`, then `make test`, and for a new value of a flag that the error names.
func (r retry) correctsOneWord() bool {
	if len(r.removed) != 1 || len(r.added) == 0 || len(r.added) > 2 {
		return false
	}
	wrong, right := r.removed[0], r.added[len(r.added)-1]
	previous := r.failed.words[max(slices.Index(r.failed.words, wrong)-1, 0)]
	errorNamesItsFlag := isFlag(previous) && strings.Contains(r.result, previous)
	// In a command of two words, an unrelated second word is another job, as `make lint` is after `make test`.
	isSameJob := len(r.failed.words) > 2 || areAlike(wrong, right)
	return differInEnding(wrong, right) || errorNamesItsFlag || saysMisuse(r.result) && isSameJob
}

// saysMisuse reports whether a result opens by saying that the command itself was wrong.
func saysMisuse(result string) bool {
	opening := strings.ToLower(result[:min(len(result), 300)])
	return containsAny(opening, "command not found", "usage:", "no such file") || isUsageError(opening)
}

// differInEnding reports whether one word is the other with an ending of a letter or two.
func differInEnding(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return len(a) > 2 && len(b)-len(a) <= 2 && strings.HasPrefix(b, a) && !strings.Contains(b, "/")
}

// areAlike reports whether two names are near each other, as python and python3 are, or npm and yarn.
func areAlike(a, b string) bool {
	const runners = " npm pnpm yarn bun "
	a, b = path.Base(a), path.Base(b)
	return strings.Contains(a, b) || strings.Contains(b, a) || isOneOf(a, runners) && isOneOf(b, runners)
}
