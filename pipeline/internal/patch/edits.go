// Package patch applies diffs as models write them, and compares, combines and undoes changes to a file.
package patch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// edit replaces the lines from start up to end with lines.
type edit struct {
	start, end int
	lines      []string
}

func (e edit) equal(o edit) bool {
	return e.start == o.start && e.end == o.end && slices.Equal(e.lines, o.lines)
}

// overlaps reports whether two edits touch the same line, or one inserts among the lines that the other replaces.
func (e edit) overlaps(o edit) bool { return e.start < o.end && o.start < e.end }

// splitLines splits text after each newline.
func splitLines(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// lineEnd returns the line end that most of text uses.
func lineEnd(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}

func trimLineEnd(line string) string {
	if body, ok := strings.CutSuffix(line, "\n"); ok {
		return strings.TrimSuffix(body, "\r")
	}
	return line
}

// splice makes the edits, which are in order and do not overlap.
func splice(lines []string, edits []edit) []string {
	result := make([]string, 0, len(lines))
	at := 0
	for _, e := range edits {
		result = append(append(result, lines[at:e.start]...), e.lines...)
		at = e.end
	}
	return append(result, lines[at:]...)
}

func sortEdits(edits []edit) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
}

// compare returns the edits that turn a into b.
func compare(a, b []string) []edit {
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	midA, midB := a[head:len(a)-tail], b[head:len(b)-tail]

	// The library gives up after about 100 differences. Lines that one side lacks cannot match, so they stay out of it.
	sharedA, atA := shared(midA, midB)
	sharedB, atB := shared(midB, midA)

	var edits []edit
	nextA, nextB := 0, 0
	keep := func(i, j int) {
		if i > nextA || j > nextB {
			edits = append(edits, edit{head + nextA, head + i, midB[nextB:j]})
		}
		nextA, nextB = i+1, j+1
	}
	matchLines(sharedA, sharedB, 0, 0, func(i, j int) { keep(atA[i], atB[j]) })
	keep(len(midA), len(midB))
	return edits
}

// shared returns the lines of a that b has too, with their places in a.
func shared(a, b []string) (lines []string, at []int) {
	inB := make(map[string]bool, len(b))
	for _, line := range b {
		inB[line] = true
	}
	for i, line := range a {
		if inB[line] {
			lines, at = append(lines, line), append(at, i)
		}
	}
	return lines, at
}

// matchLines reports each pair of lines that a and b have in common, in order.
// It searches again wherever the library gave up.
func matchLines(a, b []string, offsetA, offsetB int, match func(i, j int)) {
	if len(a) == 0 || len(b) == 0 {
		return
	}
	i, j := 0, 0
	for _, d := range append(lcs.DiffLines(a, b), lcs.Diff{Start: len(a), End: len(a), ReplStart: len(b), ReplEnd: len(b)}) {
		for ; i < d.Start; i, j = i+1, j+1 {
			match(offsetA+i, offsetB+j)
		}
		if d.End-d.Start < len(a) {
			matchLines(a[d.Start:d.End], b[d.ReplStart:d.ReplEnd], offsetA+d.Start, offsetB+d.ReplStart, match)
		}
		i, j = d.End, d.ReplEnd
	}
}
