package transcript

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// retry compares a command that failed with a later one that worked.
type retry struct {
	// failed and worked start with their programs.
	failed, worked []string
	// removed lists the words that only failed has, and added those that only worked has.
	removed, added []string
	// result is what the failure printed. It blames the command if it says that a flag, verb or path was wrong.
	result string
	blamed bool
}

// isOtherForm reports whether a command that worked does the job of one that failed, and is not just the next thing to do.
func isOtherForm(failed, worked []string, result string) bool {
	if len(worked) == 0 || isProbe(worked) && !isProbe(failed) {
		return false
	}
	r := retry{failed: lastCommand(failed), worked: lastCommand(worked), result: result}
	r.removed, r.added = without(r.failed, r.worked), without(r.worked, r.failed)
	r.blamed = saysMisuse(result) || strings.Contains(openingOf(result), "no such file")
	switch {
	case len(r.removed) == 0:
		return r.addsWhatWasMissing()
	case r.failed[0] != r.worked[0]:
		return r.swapsTheProgram()
	default:
		return r.swapsOnlyFlags() || r.correctsOneWord()
	}
}

// picksTests matches the flags that run only some of the tests.
var picksTests = regexp.MustCompile(`^--?(?:run|k|t|grep|filter|test-?[nN]ame-?[pP]attern)(?:=|$)`)

// addsWhatWasMissing holds for `pytest`, then `uv run pytest`, and for `npm i`, then `npm i --force`.
func (r retry) addsWhatWasMissing() bool {
	if r.failed[0] != r.worked[0] || len(r.added) == 0 {
		return true // what was missing comes before the command
	}
	doesLess := isOperand(r.added[0]) || picksTests.MatchString(r.added[0])
	return !doesLess || r.blamed
}

// swapsTheProgram holds for `python x.py`, then `python3 x.py`.
func (r retry) swapsTheProgram() bool {
	keepsArguments := len(r.failed) > 1 && len(r.removed) == 1
	isLikeProgram := len(r.added) == 1 && areAlike(r.failed[0], r.worked[0])
	return keepsArguments && (isLikeProgram || r.blamed)
}

// swapsOnlyFlags holds for `tar -xz a`, then `tar -xj a`.
func (r retry) swapsOnlyFlags() bool {
	return !slices.ContainsFunc(r.removed, isOperand) && !slices.ContainsFunc(r.added, isOperand)
}

// correctsOneWord holds for `make tests`, then `make test`, and for a new value of a flag that the error names.
func (r retry) correctsOneWord() bool {
	if len(r.removed) != 1 || len(r.added) == 0 || len(r.added) > 2 {
		return false
	}
	wrong, right := r.removed[0], r.added[len(r.added)-1]
	previous := r.failed[max(slices.Index(r.failed, wrong)-1, 0)]
	errorNamesItsFlag := !isOperand(previous) && strings.Contains(r.result, previous)
	// In a command of two words, an unrelated second word is another job, as `make lint` is after `make test`.
	isSameJob := len(r.failed) > 2 || areAlike(wrong, right)
	return differInEnding(wrong, right) || errorNamesItsFlag || r.blamed && isSameJob
}

func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(others, word) })
}

func isOperand(word string) bool { return !strings.HasPrefix(word, "-") }

// differInEnding reports whether one word is the other with an ending of a letter or two.
func differInEnding(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return len(a) > 2 && len(b)-len(a) <= 2 && strings.HasPrefix(b, a) && !strings.Contains(b, "/")
}

// areAlike reports whether two names are near each other, as python and python3 are, or npm and yarn.
func areAlike(a, b string) bool {
	a, b = path.Base(a), path.Base(b)
	runners := []string{"npm", "pnpm", "yarn", "bun"}
	return strings.Contains(a, b) || strings.Contains(b, a) || slices.Contains(runners, a) && slices.Contains(runners, b)
}
