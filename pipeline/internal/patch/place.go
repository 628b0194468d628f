package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// comparison is a way to tell whether a line of the file is the one that a diff means. Both come without a newline.
type comparison struct {
	repair string // what to tell the reviewer when it was needed
	key    func(line string) string
}

// comparisons lists the ways to compare lines, strictest first.
func comparisons() []comparison {
	withoutCR := func(line string) string { return strings.TrimSuffix(strings.TrimPrefix(line, bom), "\r") }
	return []comparison{
		{"", func(line string) string { return line }},
		{"other line ends", withoutCR},
		// JSON cannot carry a byte that is not UTF-8, so a diff has U+FFFD in place of each.
		{"another encoding", func(line string) string { return withoutCR(string([]rune(line))) }},
		{"trailing white space", func(line string) string { return strings.TrimRight(withoutCR(line), " \t") }},
	}
}

// placement is where a hunk's old lines may be in the file.
type placement struct {
	starts []int
	repair string
}

func (p placement) last() int { return p.starts[len(p.starts)-1] }

// maxSearched bounds the lines read in search of hunks that are not where their headers say. Each search reads the file.
const maxSearched = 10_000_000

var errTooManyHunks = errors.New("too many hunks lack their line numbers, for a file this large")

// finder looks for hunks in one file.
type finder struct {
	lines    []string
	keys     map[int][]string // the lines under each comparison tried so far
	searched int
}

// keyed returns the file's lines and the hunk's old lines, under one comparison.
func (f *finder) keyed(level int, like comparison, h *hunk) (have, want []string) {
	if f.keys[level] == nil {
		keys := make([]string, len(f.lines))
		for i, line := range f.lines {
			keys[i] = like.key(strings.TrimSuffix(line, "\n"))
		}
		f.keys[level] = keys
	}
	for _, l := range h.lines {
		if l.op != '+' {
			want = append(want, like.key(l.text))
		}
	}
	return f.keys[level], want
}

// find returns the place that the hunk's numbers name if its lines are there, or else every place that its anchors allow.
func (f *finder) find(h *hunk) (placement, error) {
	if at := h.start - 1; at >= 0 && at+h.oldLines <= len(f.lines) {
		for level, like := range comparisons() {
			if have, want := f.keyed(level, like, h); slices.Equal(have[at:at+h.oldLines], want) {
				return placement{[]int{at}, like.repair}, nil
			}
		}
	}
	var sections []section
	if len(h.anchors) > 0 {
		f.searched += len(h.anchors) * len(f.lines)
		if f.searched > maxSearched {
			return placement{}, errTooManyHunks
		}
		var missing string
		// After line numbers the text is only a hint, which may be of an older version of the file.
		sections, missing = sectionsAt(f.lines, h.anchors)
		if missing != "" && h.start < 0 {
			return placement{}, fmt.Errorf("its header names %s, and the file has no such line", quote(missing))
		}
	}
	elsewhere := false
	for level, like := range comparisons() {
		f.searched += len(f.lines)
		starts := occurrences(f.keyed(level, like, h))
		elsewhere = elsewhere || len(starts) > 0
		if sections != nil {
			starts = firstIn(sections, starts, h)
		}
		if len(starts) > 0 {
			return placement{starts, like.repair}, nil
		}
	}
	if elsewhere {
		return placement{}, fmt.Errorf("the file has its lines, but not under %s", quote(h.anchors[len(h.anchors)-1]))
	}
	return placement{}, errors.New(mismatch(h, f.lines))
}

// occurrences finds want in have in linear time (Knuth, Morris and Pratt), however repetitive the file is.
func occurrences(have, want []string) []int {
	border := make([]int, len(want))
	advance := func(matched int, line string) int {
		for matched > 0 && (matched == len(want) || want[matched] != line) {
			matched = border[matched-1]
		}
		if want[matched] == line {
			matched++
		}
		return matched
	}
	for i := 1; i < len(want); i++ {
		border[i] = advance(border[i-1], want[i])
	}
	var starts []int
	matched := 0
	for i, line := range have {
		matched = advance(matched, line)
		if matched == len(want) {
			starts = append(starts, i+1-matched)
		}
	}
	return starts
}

// place finds the one place of each hunk, or says why there is none.
func (s *script) place(lines []string) ([]placement, error) {
	f := finder{lines: lines, keys: map[int][]string{}}
	places := make([]placement, len(s.hunks))
	for i, h := range s.hunks {
		switch {
		case f.searched > maxSearched:
			return nil, errTooManyHunks
		case h.oldLines > 0:
			var err error
			if places[i], err = f.find(h); err != nil {
				return nil, fmt.Errorf("hunk %d does not fit: %w", i+1, err)
			}
		case len(lines) == 0:
			places[i].starts = []int{0}
		case h.start >= 0 && h.oldCount == 0 && h.start <= len(lines):
			places[i].starts = []int{h.start}
		default:
			return nil, fmt.Errorf("hunk %d has neither context nor line numbers that fit, so its place is unknown", i+1)
		}
	}

	for i, h := range s.hunks {
		p := &places[i]
		if fits := len(p.starts); fits > 1 {
			// Hunks come in the order of the file, so the neighbours may leave only one place.
			p.starts = slices.DeleteFunc(p.starts, func(at int) bool {
				return i > 0 && at <= places[i-1].starts[0] || i+1 < len(places) && at >= places[i+1].last()
			})
			if len(p.starts) != 1 {
				return nil, fmt.Errorf("hunk %d fits in %d places, and its header names none of them", i+1, fits)
			}
		}
		if p.repair != "" {
			s.repaired(p.repair)
		}
		if h.start >= 0 && h.oldLines > 0 && p.starts[0] != h.start-1 {
			s.repaired("wrong line numbers")
		}
	}
	return places, nil
}

// mismatch says what keeps a hunk from fitting anywhere.
func mismatch(h *hunk, lines []string) string {
	have := make(map[string]bool, len(lines))
	for _, line := range lines {
		have[strings.TrimRight(string([]rune(line)), " \t\r\n")] = true // as JSON would carry it
	}
	for _, l := range h.lines {
		if l.op != '+' && !have[strings.TrimRight(l.text, " \t\r")] {
			return missingLine(l.text, lines)
		}
	}
	return "the file has its lines, but not in that order"
}

// missingLine names the cause where the eye could not find it.
func missingLine(text string, lines []string) string {
	if len(lines) == 1 && strings.Count(lines[0], "\r") > 1 {
		return "the file's lines end in a bare carriage return; convert them to LF or CRLF"
	}
	isASCII := utf8.RuneCountInString(text) == len(text)
	if i := slices.IndexFunc(lines, func(line string) bool { return !utf8.ValidString(line) }); i >= 0 && !isASCII {
		return fmt.Sprintf("the file is in another encoding, such as Latin-1 (see line %d); save it as UTF-8", i+1)
	}
	look := func(line string) string { return strings.Join(strings.Fields(norm.NFKC.String(line)), " ") }
	for i, wanted := 0, look(text); i < len(lines) && wanted != ""; i++ {
		if look(lines[i]) == wanted {
			return fmt.Sprintf("line %d only looks like %+.80q: the file has %+.80q", i+1, text, strings.TrimRight(lines[i], "\r\n"))
		}
	}
	return "the file has no line " + quote(text)
}
