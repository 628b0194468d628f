package lesson

import (
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// otherFailure keys a failure of no known shape on its message, or on what had to be added for the command to work.
func (r run) otherFailure() []mistake {
	m := mistake{kind: model.WrongCommand, form: r.main.launched().operation(), right: r.addedForm()}
	if m.right != "" {
		m.form = r.main.operation()
	}
	message := r.errorLine(isOrdinary(r.Result))
	switch shape := shapeOf(message); {
	case shape != "":
		m.fault, m.key, m.message = otherError, shape, message
		if program, _, _ := strings.Cut(message, ":"); r.has(program) && program != r.main.program() {
			m.form = program
		}
		if strings.Count(shape, " ") < 3 || strings.Contains(shape, "timed out") { // which any program may say
			m.key = m.form + ": " + shape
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
		"error[E", "[build failed]", "COMPILATION", "could not compile", "SyntaxError", "CONFLICT", "\tfail\t", "\tpending\t",
		"FAILED.", "BUILD FAILED", "TEST FAILED") || strings.Contains(output, "FAIL\t") && !strings.Contains(output, "[setup failed]") {
		return true
	}
	for line := range strings.Lines(plain(output)) {
		if hasLineNumber(line) && codeLocation.MatchString(line) || strings.Contains(line, "ail") && failedTests.MatchString(line) {
			return true
		}
	}
	return false
}

var (
	codeLocation = regexp.MustCompile(`^\s*(?:\S+ )?\S+\.\w+:\d+[: ]`)
	failedTests  = regexp.MustCompile(`[1-9]\d* (?:tests? )?fail|Failures: [1-9]|[Tt]ests? failed`)
	// tally is a line that only counts what went wrong.
	tally = regexp.MustCompile(`\b\d+ (?:\w+ )?(?:error|issue|problem|offense|warning|violation)`)
	// ofTheShell is how zsh and bash start their own messages.
	ofTheShell = regexp.MustCompile(`^(?:\(eval\)|\S*bash: (?:-c: |eval: )?line \d+:)`)
	// labelled is a line that a program starts with its name or with a word for an error.
	labelled = regexp.MustCompile(`^(?:\(eval\):\d+|[\w./-]+): \S|^(?i:error|fatal|err_)`)
	// apiError finds the message in an API's answer.
	apiError = regexp.MustCompile(`^\{.*"errors?":.*?"message": ?"((?:[^"\\]|\\.)+)"`)
)

// tellsWhy reports whether a line speaks of an error, and says more than that something failed or will pass on its own.
func tellsWhy(line string) bool {
	lowered := strings.ToLower(line)
	label, _, _ := strings.Cut(lowered, ":")
	namesFailedTests := strings.HasPrefix(line, "FAIL") && label != "fail" || line == "FAIL"
	return containsAny(lowered, "error", "fatal", "fail", "cannot", "can't", "unable", "denied", "refus", "invalid", "not ", "no ",
		"must ", "requir", "ignored by", "timed out", "read-only", "bad ", "deprecated", "accepts ", "unmatched", "unterminated", "illegal",
		"unexpected") &&
		!isOneOf(label, " hint warning note tip usage remote info failed ") &&
		!containsAny(lowered, "exit code", "exit status", "exited with", "*** ", "task failed", "script failed", "command failed",
			"failed on line", "rate limit", "could not resolve host", "connection reset", "no such file") &&
		!namesFailedTests && !sourceLine.MatchString(line) && !tally.MatchString(lowered)
}

// errorLine returns the line that says what went wrong, or "". Among failing tests, only the shell is listened to.
func (r run) errorLine(isOrdinary bool) (first string) {
	for i, line := range r.lines {
		if ofTheShell.MatchString(line) && tellsWhy(line) {
			return line
		}
		if isOrdinary {
			continue
		}
		if match := apiError.FindStringSubmatch(line); match != nil && !r.main.isLook() {
			return match[1]
		}
		label, _, isLabelled := strings.Cut(line, ": ")
		isOwn := isLabelled && (r.has(label) || label == "fatal" && r.has("git"))
		// Where a pipe hid the status, output that opens with an error is a failure still.
		hasFailed := r.failed() || i == 0 && strings.EqualFold(label, "error")
		switch {
		case !isOwn && (!hasFailed || r.main.isLook()), !tellsWhy(line):
		case isOwn || labelled.MatchString(line):
			return line
		case first == "" && !strings.HasPrefix(line, "{"):
			first = line
		}
	}
	return first
}

var (
	labels   = regexp.MustCompile(`^(?:(?:line )?\S+: )+`)
	varying  = regexp.MustCompile("(?:^|\\W)(?:'[^']*'|\"[^\"]*\"|`[^`]*`)|\\S*(?:[/\\\\\\d_]|\\w\\.\\w)\\S*")
	lettered = regexp.MustCompile(`[\pL']+`)
)

// shapeOf returns how a message starts, less its labels, names and numbers.
func shapeOf(message string) string {
	const kept = 6
	if message == "" {
		return ""
	}
	message = varying.ReplaceAllString(labels.ReplaceAllString(scrub.Mask(message), ""), " ")
	return strings.Join(lettered.FindAllString(strings.ToLower(message), kept), " ")
}
