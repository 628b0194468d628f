package lesson

import (
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// otherFailure keys a failure of no known shape on its message, or on what had to be added for the command to work.
func (r run) otherFailure() []mistake {
	m := mistake{kind: model.WrongCommand, form: r.main.operation()}
	worked, isMended := r.workedInstead()
	if isMended {
		m.right = worked.addedForm()
	}
	message := r.errorLine()
	switch shape := shapeOf(message); {
	case strings.Count(shape, " ") > 0 && !isOrdinary(r.Result):
		m.fault, m.key, m.message = otherError, shape, message
		if program, _, _ := strings.Cut(message, ":"); r.has(program) && program != r.main.program() {
			m.form = program
		}
	case m.right != "":
		m.fault, m.key = needsMore, m.right
	default:
		return nil
	}
	return []mistake{m}
}

func (r run) has(program string) bool {
	return slices.ContainsFunc(r.commands, func(c command) bool { return c.program() == program })
}

// isOrdinary reports whether output tells of failing tests, code that does not compile, or a merge with conflicts.
func isOrdinary(output string) bool {
	const edge = 3000
	if len(output) > 2*edge {
		output = output[:edge] + "\n" + output[len(output)-edge:]
	}
	if containsAny(output, "--- FAIL", "FAILED ", "FAILURE", "(fail)", "Assertion", "Traceback", "panic:", "panicked", "error TS",
		"error[E", "[build failed]", "COMPILATION", "could not compile", "SyntaxError", "CONFLICT", "\tfail\t", "\tpending\t") {
		return true
	}
	for line := range strings.Lines(plain(output)) {
		if codeLocation.MatchString(line) || strings.Contains(line, "ail") && failedTests.MatchString(line) {
			return true
		}
	}
	return false
}

var (
	codeLocation = regexp.MustCompile(`^\s*(?:\S+ )?\S+\.\w+:\d+[: ]`)
	failedTests  = regexp.MustCompile(`[1-9]\d* (?:tests? )?fail|Failures: [1-9]|[Tt]ests? failed`)
	// labelled is a line that a program starts with its name or with a word for an error.
	labelled = regexp.MustCompile(`^(?:\(eval\):\d+|[\w./-]+): \S|^(?i:error|fatal|err_)`)
	// summing matches what only says that something failed, and what passes on its own.
	summing = regexp.MustCompile(`(?i)^(?:hint|warning|note|tip|usage|remote|info):|exit(?:ed with)? (?:code|status)|\*\*\* |` +
		`task failed|script failed|command failed|recipe .* failed|rate limit|could not resolve host|connection reset|no such file`)
	errorWord = regexp.MustCompile(`(?i)error|fatal|fail|cannot|can't|could not|unable|denied|refus|invalid|not |\bno |must |` +
		`requir|ignored by|timed out|read-only|bad |deprecated|accepts `)
)

// errorLine returns the line that says what went wrong, or "".
func (r run) errorLine() (first string) {
	for _, line := range r.lines {
		if !errorWord.MatchString(line) || summing.MatchString(line) || sourceLine.MatchString(line) {
			continue
		}
		label, _, _ := strings.Cut(line, ":")
		isOwn := label == "(eval)" || r.has(label)
		switch {
		case isOwn, label == "fatal" && !r.main.isLook():
			return line
		case !r.failed() || r.main.isLook():
		case labelled.MatchString(line):
			return line
		case first == "" && !strings.HasPrefix(line, "{"):
			first = line
		}
	}
	return first
}

var (
	labels   = regexp.MustCompile(`^(?:\S+: )+`)
	varying  = regexp.MustCompile("(?:^|\\W)(?:'[^']*'|\"[^\"]*\"|`[^`]*`)|\\S*(?:[/\\\\\\d_]|\\w\\.\\w)\\S*")
	lettered = regexp.MustCompile(`[\pL']+`)
)

// shapeOf returns how a message starts, less its labels, names and numbers.
func shapeOf(message string) string {
	const kept = 6
	message = varying.ReplaceAllString(labels.ReplaceAllString(message, ""), " ")
	return strings.Join(lettered.FindAllString(strings.ToLower(message), kept), " ")
}
