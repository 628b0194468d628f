package branch

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/refine-tui/refine-tui/model/visible"
)

// logCommand matches the commands that GitHub's and Azure's runners obey anywhere in a line of a log.
var logCommand = regexp.MustCompile(`(?i)##(vso)?\[`)

// Inert returns text as part of one line that no terminal and no CI runner acts on. It must not start the line,
// where :: would be a command too.
func Inert(text string) string { return logCommand.ReplaceAllString(visible.Line(text), "## $1[") }

// InertJSON is Inert for JSON, whose values it keeps.
func InertJSON(encoded string) string { return logCommand.ReplaceAllString(encoded, `#\u0023$1[`) }

// Text returns the result for a terminal or a log.
func (r Result) Text() string {
	var b strings.Builder
	for _, file := range r.Files {
		fmt.Fprintf(&b, "%-9s %s (%s)\n", file.Level(), Inert(file.Path), file.Change)
		for _, f := range file.Findings() {
			fmt.Fprintf(&b, "  %-9s %s%s [%s]\n", f.Level, f.place(), Inert(f.Detail), f.Rule)
		}
	}
	fmt.Fprintf(&b, "Compared %s. %s\n", Inert(r.Title), r.tally())
	return b.String()
}

func (f Finding) place() string {
	if where := f.Where(); where != "" {
		return where + ": "
	}
	return ""
}

// tally counts each file once, under its worst finding.
func (r Result) tally() string {
	if len(r.Files) == 0 {
		return "No agent file changed."
	}
	var counts [Passed + 1]int
	for _, file := range r.Files {
		counts[file.Level()]++
	}
	words := [...]string{
		Flaw: "with a flaw", Power: "with a gain of power", Reserved: "reserved for a person", Warning: "with a warning", Passed: "passed",
	}
	var parts []string
	for level, n := range counts {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", words[level]))
		}
	}
	return fmt.Sprintf("%s changed: %s.", english.Plural(len(r.Files), "agent file", ""), strings.Join(parts, ", "))
}

// maxAnnotations is how many of each kind GitHub shows for a step. It drops the rest in silence.
const maxAnnotations = 10

// Annotations returns the worst findings as commands for GitHub Actions. Those that fail the check are errors.
func (r Result) Annotations(failOn Level) string {
	type annotation struct {
		Finding
		path string
	}
	var all []annotation
	for _, file := range r.Files {
		for _, f := range file.Findings() {
			all = append(all, annotation{f, file.Path})
		}
	}
	slices.SortStableFunc(all, func(a, b annotation) int { return cmp.Compare(a.Level, b.Level) })

	message := strings.NewReplacer("%", "%25") // Inert has named CR and LF
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var b strings.Builder
	given := map[string]int{}
	for _, a := range all {
		kind := "notice"
		if a.Level <= failOn {
			kind = "error"
		} else if a.Level <= Warning {
			kind = "warning"
		}
		if given[kind]++; given[kind] > maxAnnotations {
			continue
		}
		fmt.Fprintf(&b, "::%s file=%s,", kind, property.Replace(Inert(a.path)))
		if a.Line > 0 {
			fmt.Fprintf(&b, "line=%d,", a.Line)
		}
		title := fmt.Sprintf("%s (%s)", a.Level, a.Rule)
		fmt.Fprintf(&b, "title=%s::%s\n", property.Replace(title), message.Replace(Inert(a.Detail)))
	}
	return b.String()
}
