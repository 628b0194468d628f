package lesson

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// runsChecks reports whether a command line may run a linter, whose failure a pipe would hide.
func (a attempt) runsChecks() bool {
	line := a.Summary
	if !containsAny(line[:min(len(line), longestForm)], "lint", "check", "clippy", "cop", "ruff", "flake", "fmt", "format", "vet",
		"verify", " ci", ":ci", "mypy", "tidy", "pre-commit", "--log") {
		return false
	}
	c, ok := mainCommand(a.commandsIn(line))
	return ok && !c.isLook() && (c.program() != "git" || c.operation() == "git commit")
}

var (
	// finding splits a line into a place in a file and what is said of it.
	finding = regexp.MustCompile(`^ {0,2}(?:\S+ ){0,2}?\S+\.\w+:\d+(?::\d+)?:? (.+)`)
	// A rule's tag opens a finding as a code or a path, or closes it in brackets.
	openingTag = regexp.MustCompile(`^(?:(?:error|warning|[A-Z]:) )?(?:\[Correctable\] )?([A-Z]{1,4}\d{3,4}\b|[A-Za-z]+(?:/[A-Za-z]+)+\b)`)
	closingTag = regexp.MustCompile(` (?:\(([a-z][\w:-]{2,})\)|\[([A-Za-z][\w./-]{2,})\])$`)
	// Some linters name the file on a line of its own, before or after.
	tableRow = regexp.MustCompile(`^\s+\d+:\d+\s+(?:error|warning)\s+.+\s\s([@\w/-]+)$`)
	heading  = regexp.MustCompile(`^(?:\s*\^-*\^? )?([A-Z]{1,4}\d{3,4}) \S+ \S`)
	docsLink = regexp.MustCompile(`^\s*= help: .*/index\.html#(\w+)$`)
	// A compiler's warning is a rule where it has been made an error.
	deniedWarning = regexp.MustCompile(`^\s*= help: to override .* add .#\[allow\((\w+)\)`)
	// What is left of a report after `tail`, and the report on a commit message.
	summaryRow = regexp.MustCompile(`^(?:\[\S+\] )?\* ([a-z]\w+): \d+$`)
	crossedRow = regexp.MustCompile(`^✖ .* \[([a-z-]+)\]$`)
	// strictTag is a type checker's demand for a style, and not a wrong type.
	strictTag = regexp.MustCompile(`^(?:no-untyped|no-any|unused-|type-arg|import-untyped|SC\d|[a-z]+_[a-z])`)

	compilerTag = regexp.MustCompile(`^(?:typecheck|compile|syntax|nil|string|int|bool|error|(?:TS|CS)\d+|E999)$`)
	formatTag   = regexp.MustCompile(`fmt$|fumpt$|-format$|^goimports$|^gci$|^black$|^prettier`)
)

// brokenRules returns a mistake for each lint rule that some output names.
func brokenRules(output string, failed bool) (broken []mistake) {
	const mostRules, longest = 12, 600
	hook := ""
	for line := range strings.Lines(output) {
		if len(line) > longest {
			continue
		}
		line = strings.TrimRight(withoutJob(plain(line)), " \r\n━")
		tag, message := ruleIn(line)
		if id, ok := strings.CutPrefix(line, "- hook id: "); ok {
			hook = id
		} else if line == "- files were modified by this hook" {
			tag = hook
		}
		m := mistake{kind: model.LintRule, key: tag, form: tag, message: message}
		switch {
		case tag != "" && formatTag.MatchString(tag) || saysUnformatted(line):
			m = mistake{kind: model.LintRule, fault: unformatted, key: string(unformatted), message: line}
		case tag == "" || compilerTag.MatchString(tag):
			continue
		case !failed && strings.Contains(line, " warning "): // which stopped nothing, and may be as old as the file
			continue
		}
		if !slices.ContainsFunc(broken, func(b mistake) bool { return b.key == m.key }) {
			broken = append(broken, m)
		}
		if len(broken) == mostRules {
			break
		}
	}
	return broken
}

// ruleIn returns the tag of the rule that a line reports, if any, and what it says.
func ruleIn(line string) (tag, message string) {
	if hasLineNumber(line) && finding.MatchString(line) {
		said := finding.FindStringSubmatch(line)[1]
		isTypeError := strings.HasPrefix(said, "error: ") || strings.HasPrefix(said, "note: ")
		if tagged := closingTag.FindStringSubmatch(said); tagged != nil && (!isTypeError || strictTag.MatchString(cmp.Or(tagged[1:]...))) {
			return cmp.Or(tagged[1:]...), strings.TrimSpace(strings.TrimPrefix(strings.TrimSuffix(said, tagged[0]), "error: "))
		}
		if tagged := openingTag.FindStringSubmatch(said); tagged != nil {
			_, message, _ = strings.Cut(strings.TrimSuffix(said[len(tagged[0]):], "FIXABLE"), " ")
			message, _, _ = strings.Cut(message, " [")
			return tagged[1], strings.TrimSpace(message)
		}
		return "", ""
	}
	if !strings.ContainsAny(line, "0123456789=[") {
		return "", ""
	}
	for _, shape := range []*regexp.Regexp{tableRow, heading, crossedRow} {
		if match := shape.FindStringSubmatch(line); match != nil {
			return match[1], line
		}
	}
	for _, shape := range []*regexp.Regexp{docsLink, deniedWarning, summaryRow} { // which say nothing of the rule
		if match := shape.FindStringSubmatch(line); match != nil {
			return match[1], ""
		}
	}
	return "", ""
}

// withoutJob drops the job, step and time with which a line of a CI log starts.
func withoutJob(line string) string {
	if before, said, ok := strings.Cut(line, "Z "); ok && strings.Contains(before, "\t20") {
		return strings.TrimPrefix(said, "##[error]")
	}
	return line
}

// hasLineNumber spares most lines a regular expression.
func hasLineNumber(line string) bool {
	for _, rest, ok := strings.Cut(line, ":"); ok && rest != ""; _, rest, ok = strings.Cut(rest, ":") {
		if '0' <= rest[0] && rest[0] <= '9' {
			return true
		}
	}
	return false
}

func saysUnformatted(line string) bool {
	return strings.HasPrefix(line, "Diff in ") || strings.Contains(line, "Code style issues") ||
		strings.Contains(line, "ormat") && containsAny(strings.ToLower(line), "would reformat", "formatter would", "not formatted",
			"not properly formatted", "format violations", "need formatting", "needs formatting", "be reformatted", "to be formatted",
			"unformatted files")
}
