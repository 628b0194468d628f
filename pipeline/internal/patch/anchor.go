package patch

import (
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// section is the lines from first up to end.
type section struct{ first, end int }

var heading = regexp.MustCompile(`^ {0,3}(#{1,6})(\s|$)`)

// sectionsAt returns the parts of a file that a hunk's anchors name, and the first anchor that names none.
func sectionsAt(lines, anchors []string) (sections []section, missing string) {
	levels := headingLevels(lines)
	sections = []section{{0, len(lines)}}
	for _, anchor := range anchors {
		named := linesIn(sections, func(i int) bool { return strings.TrimSpace(lines[i]) == anchor })
		if len(named) == 0 { // git cuts a long line short, and so do models
			named = linesIn(sections, func(i int) bool { return strings.Contains(lines[i], anchor) })
		}
		if len(named) == 0 {
			return nil, anchor
		}
		// Each ends where the next begins at the latest, so that the file is read once however often the anchor occurs.
		for i := range named {
			s := &named[i]
			if i+1 < len(named) {
				s.end = min(s.end, named[i+1].first)
			}
			closes := func(level int) bool { return level > 0 && level <= levels[s.first] }
			if n := slices.IndexFunc(levels[s.first+1:s.end], closes); n >= 0 {
				s.end = s.first + 1 + n
			}
		}
		sections = named
	}
	return sections, ""
}

// linesIn returns the rest of a section from each line of it that matches.
func linesIn(sections []section, matches func(line int) bool) (found []section) {
	for _, s := range sections {
		for i := s.first; i < s.end; i++ {
			if matches(i) {
				found = append(found, section{i, s.end})
			}
		}
	}
	return found
}

// headingLevels returns the level of each line that is a Markdown heading, and 0 for the others.
func headingLevels(lines []string) []int {
	levels := make([]int, len(lines))
	for i, block := range blocks(lines) {
		if m := heading.FindStringSubmatch(lines[i]); m != nil && block != model.Code {
			levels[i] = len(m[1])
		}
	}
	return levels
}

// firstIn returns the first of the sorted starts in each section, which is the one that Codex takes.
func firstIn(sections []section, starts []int, h *hunk) (kept []int) {
	for _, s := range sections {
		i, _ := slices.BinarySearch(starts, s.first)
		// A hunk that adds to the end of a section has the next heading as its only context.
		if i < len(starts) && (starts[i] < s.end || starts[i] == s.end && h.lines[0].op == '+') {
			kept = append(kept, starts[i])
		}
	}
	return slices.Compact(kept)
}
