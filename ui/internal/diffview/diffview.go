// Package diffview lays a change out for a pager: numbered, coloured, and with the changed words emphasised.
package diffview

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
)

// Lines lays out every line of a diff. Under a line that the verdict is about stands the name of the rule.
// That line is flagged if the rule refuses it, and after those each notable one.
func Lines(t *themes.Theme, d model.Diff, verdict model.Verdict, notable ...model.Finding) []pager.Line {
	return newView(t, d, verdict, notable).layOut(d, (*view).unified)
}

// SideBySide is Lines with the old text on the left and the new on the right.
func SideBySide(t *themes.Theme, d model.Diff, verdict model.Verdict, notable ...model.Finding) []pager.Line {
	return newView(t, d, verdict, notable).layOut(d, (*view).sideBySide)
}

func (v *view) layOut(d model.Diff, add func(*view, model.Hunk)) []pager.Line {
	t := v.theme
	for i, hunk := range d.Hunks {
		first := len(v.lines)
		if len(d.Hunks) > 1 {
			v.note(draw.In(t.Muted, fmt.Sprintf("⋯ hunk %d of %d", i+1, len(d.Hunks))))
		}
		add(v, hunk)
		v.lines[first].Stop = true
	}
	switch {
	case len(d.Hunks) == 0 && d.Created:
		v.note(draw.In(t.Muted, "an empty file is created"))
	case len(d.Hunks) == 0 && d.Deleted:
		v.note(draw.In(t.Muted, "an empty file is deleted"))
	}
	return v.lines
}

type view struct {
	theme    *themes.Theme
	digits   int
	notes    map[place][]draw.Span
	language language
	flags    map[place]int
	lines    []pager.Line
}

func newView(t *themes.Theme, d model.Diff, verdict model.Verdict, notable []model.Finding) *view {
	v := &view{
		theme: t, digits: digitsOf(d), language: languageOf(d.Path, d.Shebang),
		notes: map[place][]draw.Span{}, flags: map[place]int{},
	}
	v.addNotes(verdict.Objections, t.Bad.With(t.Strong), "✗")
	v.addNotes(verdict.Warnings, t.Warning, "!")
	v.addNotes(notable, t.Accent, "»")
	for i, f := range slices.Backward(slices.Concat(verdict.Objections, notable)) {
		v.flags[placeOf(f)] = i + 1
	}
	return v
}

// place is a line of the result, or else a removed line.
type place struct{ result, removed int }

func digitsOf(d model.Diff) int {
	last := 0
	if len(d.Hunks) > 0 {
		for _, l := range d.Hunks[len(d.Hunks)-1] {
			last = max(last, l.Old, l.New)
		}
	}
	return max(len(strconv.Itoa(last)), 2)
}

func placeOf(f model.Finding) place {
	if f.Line == 0 {
		return place{removed: f.OldLine}
	}
	return place{result: f.Line}
}

func (v *view) addNotes(findings []model.Finding, style themes.Style, sign string) {
	for _, f := range findings {
		at := placeOf(f)
		if note := draw.In(style, "╰ "+sign+" "+noteOn(f)); !slices.Contains(v.notes[at], note) {
			v.notes[at] = append(v.notes[at], note)
		}
	}
}

// noteOn says in a few words why a line is marked. The finding stands in full above the change.
func noteOn(f model.Finding) string {
	switch {
	case f.Rule == model.DestructiveCommand:
		return "a risky command"
	case f.Rule == model.NewScript:
		return "a new script"
	case f.Rule == model.NewCommand:
		return "a command that is new to this file"
	case f.Rule == model.NewURL:
		return "an address that is new to this file"
	case f.Class == model.Power:
		return "lets an agent do more"
	case f.Class != "":
		return f.Class.Label() + " (rule " + string(f.Rule) + ")"
	}
	return "has a warning (rule " + string(f.Rule) + ")"
}

func (v *view) unified(hunk model.Hunk) {
	for i, others := range opposites(hunk) {
		v.lines = append(v.lines, v.line(hunk[i], others, v.numbers(hunk[i].Old, hunk[i].New)))
		v.annotate(hunk[i], len(v.lines)-1)
	}
}

func (v *view) sideBySide(hunk model.Hunk) {
	others := opposites(hunk)
	// half is line i with one of its numbers, or a blank where i is -1.
	half := func(i int, number func(model.DiffLine) int) pager.Line {
		if i < 0 {
			return pager.Line{}
		}
		return v.line(hunk[i], others[i], v.numbers(number(hunk[i])))
	}
	for _, pair := range pairs(hunk) {
		left := half(pair[0], func(l model.DiffLine) int { return l.Old })
		left.Beside = new(half(pair[1], func(l model.DiffLine) int { return l.New }))
		row := len(v.lines)
		v.lines = append(v.lines, left)
		for _, i := range slices.Compact(pair[:]) {
			if i >= 0 {
				v.annotate(hunk[i], row)
			}
		}
	}
}

// pairs returns for each row the index of its old line and of its new one, or -1 for a side that has none.
func pairs(hunk model.Hunk) [][2]int {
	var rows [][2]int
	open := 0 // the first row whose removed line has no partner yet
	for i, l := range hunk {
		switch {
		case l.IsRemoved():
			rows = append(rows, [2]int{i, -1})
		case l.IsAdded() && open < len(rows):
			rows[open][1] = i
			open++
		case l.IsAdded():
			rows = append(rows, [2]int{-1, i})
			open++
		default:
			rows = append(rows, [2]int{i, i})
			open = len(rows)
		}
	}
	return rows
}

func (v *view) line(l model.DiffLine, others []model.DiffLine, numbers string) pager.Line {
	t := v.theme
	var style, emphasis themes.Style
	sign := draw.Plain("  ")
	switch {
	case l.IsAdded():
		style, emphasis, sign = t.Added, t.AddedWord, draw.In(t.Added.With(t.Good).With(t.Strong), "+ ")
	case l.IsRemoved():
		style, emphasis, sign = t.Removed, t.RemovedWord, draw.In(t.Removed.With(t.Bad).With(t.Strong), "- ")
	}
	return pager.Line{
		// Every row repeats the sign, so that wrapped text cannot pass for a line of another kind.
		Gutter:    draw.Spans{draw.In(t.Muted, numbers), sign},
		Continued: draw.Spans{draw.Plain(draw.Spaces(len(numbers))), sign},
		Text:      l.Text, Style: style,
		Marks: func(text string) []pager.Mark {
			return append(syntax(t, v.language, l.Block, text), changedWords(text, others, emphasis)...)
		},
	}
}

// annotate adds what there is to say under a line, which was laid out as v.lines[row].
func (v *view) annotate(l model.DiffLine, row int) {
	at := place{result: l.New}
	if l.IsRemoved() {
		at.removed = l.Old
	}
	v.lines[row].Flag = cmp.Or(v.lines[row].Flag, v.flags[at])
	if l.Unterminated && (l.IsAdded() || l.IsRemoved()) {
		v.note(draw.In(v.theme.Muted, "no newline at the end of the file"))
	}
	for _, note := range v.notes[at] {
		v.note(note)
	}
}

func (v *view) note(text draw.Span) {
	gutter := draw.Spans{draw.Plain(v.numbers(0, 0) + "  ")}
	v.lines = append(v.lines, pager.Line{Gutter: gutter, Text: text.Text, Style: text.Style})
}

// numbers returns line numbers in columns, with a blank for 0.
func (v *view) numbers(numbers ...int) string {
	var text strings.Builder
	for _, n := range numbers {
		if n == 0 {
			text.WriteString(draw.Spaces(v.digits + 1))
		} else {
			fmt.Fprintf(&text, "%*d ", v.digits, n)
		}
	}
	return text.String()
}

// File lays out a whole file, numbered and coloured. notes stand under the lines whose numbers they have.
func File(t *themes.Theme, path, text string, notes map[int][]draw.Span) []pager.Line {
	var lines []pager.Line
	d := review.MaskedDiff(model.Change{After: model.Present(text)})
	lang := languageOf(path, d.Shebang)
	for _, hunk := range d.Hunks {
		for _, l := range hunk {
			gutter := draw.Spans{draw.In(t.Muted, fmt.Sprintf("%3d  ", l.New))}
			lines = append(lines, pager.Line{
				Gutter: gutter, Text: l.Text, Stop: len(notes[l.New]) > 0,
				Marks: func(text string) []pager.Mark { return syntax(t, lang, l.Block, text) },
			})
			for _, note := range notes[l.New] {
				lines = append(lines, pager.Paragraph(note.Style, note.Text, draw.Plain(draw.Spaces(gutter.Width())))...)
			}
		}
	}
	return lines
}
