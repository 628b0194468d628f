package patch

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	hunkHeader = regexp.MustCompile(`^@@+ *-(\d{1,9})(?:,(\d{1,9}))? +\+\d+(?:,(\d{1,9}))? *@@`)
	hunkRanges = regexp.MustCompile(`^@@+( *([-+][\w,.?]+|\.{2,}|…))*( *@@+|\s*$)`)
	fenceLine  = regexp.MustCompile("^(```+|~~~+)[\\w-]*\\s*$")
)

// hunk is a hunk as the proposer wrote it.
type hunk struct {
	lines []hunkLine
	// start is the line of the old file that the header names, or -1 for a bare @@.
	start              int
	oldCount, newCount int
	// oldLines and newLines are what the counts should have been.
	oldLines, newLines int
	// anchors are the texts after @@, outermost first. Each names a line that comes before the hunk.
	anchors []string
}

type hunkLine struct {
	op           byte   // ' ', '-' or '+'
	text         string // without its newline
	blank        bool   // the diff had an empty line here
	unterminated bool
}

func (h *hunk) add(l hunkLine) {
	h.lines = append(h.lines, l)
	if l.op != '+' {
		h.oldLines++
	}
	if l.op != '-' {
		h.newLines++
	}
}

func (h *hunk) matchesHeader() bool {
	return h.start >= 0 && h.oldLines == h.oldCount && h.newLines == h.newCount
}

// script is a parsed diff.
type script struct {
	headers
	hunks   []*hunk
	repairs []string
}

func (s *script) repaired(what string) {
	if !slices.Contains(s.repairs, what) {
		s.repairs = append(s.repairs, what)
	}
}

func parse(diff, target string) (*script, error) {
	s := &script{headers: headers{target: target}}
	lines := s.unwrap(diff)
	headed := slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "@@") })

	var open *hunk
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		switch {
		case strings.HasPrefix(line, "@@"):
			next := newHunk(line)
			if open != nil && len(open.lines) == 0 {
				next.anchors = append(open.anchors, next.anchors...) // Codex stacks them to narrow the place
			}
			open = next
			s.hunks = append(s.hunks, open)
		case isFilePair(lines[i:], open):
			if err := s.readFilePair(line, lines[i+1]); err != nil {
				return nil, err
			}
			open = nil
			i++
		case open == nil && headed && strings.HasPrefix(line, "+++ "):
			if err := s.readFilePair("--- a", line); err != nil {
				return nil, err
			}
			s.repaired("a missing file header")
		case isHeader(line):
			if err := s.readHeader(line); err != nil {
				return nil, err
			}
		case open == nil && (line == "" || headed && !isChange(line)):
			// Words before the first hunk are no part of the change.
		default:
			if open == nil {
				open = newHunk("@@")
				s.hunks = append(s.hunks, open)
			}
			s.readLine(open, line)
		}
	}
	s.finish()
	return s, nil
}

func isChange(line string) bool { return strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") }

// unwrap splits the diff into lines, without the line ends or the Markdown fence that it travelled in.
func (s *script) unwrap(diff string) []string {
	diff = strings.TrimPrefix(diff, bom)
	if !strings.Contains(diff, "\n") && strings.Contains(diff, "\r") {
		diff = strings.ReplaceAll(diff, "\r", "\n")
		s.repaired("other line ends")
	}
	if first, _, _ := strings.Cut(diff, "\n"); strings.HasSuffix(first, "\r") {
		diff = strings.ReplaceAll(diff, "\r\n", "\n")
		s.repaired("other line ends")
	}
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")

	body := slices.IndexFunc(lines, func(line string) bool { return isChange(line) || strings.HasPrefix(line, "@@") })
	opening := slices.IndexFunc(lines[:max(body, 0)], fenceLine.MatchString)
	if opening < 0 {
		return lines
	}
	s.repaired("a Markdown fence")
	lines = lines[opening+1:]
	for i, line := range slices.Backward(lines) {
		if fenceLine.MatchString(line) {
			return lines[:i]
		}
		if isChange(line) {
			break // whatever follows a fence must not be a change that we would drop
		}
	}
	return lines
}

func newHunk(header string) *hunk {
	m := hunkHeader.FindStringSubmatch(header)
	if m == nil {
		return &hunk{start: -1, anchors: anchorOf(header)}
	}
	number := func(digits string) int {
		n, err := strconv.Atoi(digits)
		if err != nil {
			return 1 // an omitted count
		}
		return n
	}
	return &hunk{start: number(m[1]), oldCount: number(m[2]), newCount: number(m[3]), anchors: anchorOf(header)}
}

// anchorOf returns what a hunk's header says besides its line numbers, or what stands in for them.
func anchorOf(header string) []string {
	text := strings.Trim(hunkRanges.ReplaceAllString(header, ""), "@ \t\r")
	if text == "" {
		return nil
	}
	return []string{text}
}

// isFilePair tells a pair of file headers from a removed "-- x" that is followed by an added "++ y".
func isFilePair(lines []string, open *hunk) bool {
	if len(lines) < 2 || !strings.HasPrefix(lines[0], "--- ") || !strings.HasPrefix(lines[1], "+++ ") {
		return false
	}
	if open == nil || open.matchesHeader() {
		return true
	}
	completesHunk := open.oldLines+1 == open.oldCount && open.newLines+1 == open.newCount
	return !completesHunk && len(lines) > 2 && strings.HasPrefix(lines[2], "@@")
}

func (s *script) readLine(h *hunk, line string) {
	switch {
	case line == "" || line == "\r":
		h.add(hunkLine{op: ' ', text: line, blank: true})
	case strings.HasPrefix(line, `\ `) && len(h.lines) > 0:
		h.lines[len(h.lines)-1].unterminated = true
	case line[0] == ' ' || isChange(line):
		h.add(hunkLine{op: line[0], text: line[1:]})
	default:
		// Read as context, it has to be in the file: so a line that lost its "+" is refused, never dropped.
		h.add(hunkLine{op: ' ', text: line})
		s.repaired("a context line without its leading space")
	}
}

// finish drops the empty lines that trail each hunk, and notes what was irregular.
func (s *script) finish() {
	if !s.named {
		s.repaired("no file headers")
	}
	for _, h := range s.hunks {
		for !h.matchesHeader() && len(h.lines) > 0 && h.lines[len(h.lines)-1].blank {
			h.lines, h.oldLines, h.newLines = h.lines[:len(h.lines)-1], h.oldLines-1, h.newLines-1
		}
		if h.start < 0 {
			s.repaired("no line numbers")
		} else if !h.matchesHeader() {
			s.repaired("wrong line counts")
		}
		if slices.ContainsFunc(h.lines, func(l hunkLine) bool { return l.blank }) {
			s.repaired("a blank line without its prefix")
		}
	}
	s.hunks = slices.DeleteFunc(s.hunks, func(h *hunk) bool { return len(h.lines) == 0 })
}

// quote shortens a line for a message. It cuts between words, because half a secret would escape masking.
func quote(line string) string {
	const longest = 60
	line = strings.TrimSpace(line)
	if len(line) > longest {
		line = line[:strings.LastIndexByte(line[:longest], ' ')+1] + "…"
	}
	return fmt.Sprintf("“%s”", line)
}
