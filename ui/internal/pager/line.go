package pager

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
)

// Line is a line of a text, of any length.
type Line struct {
	// Gutter stands before the first row, and Continued before the others. Without a Continued they are indented.
	Gutter, Continued draw.Spans
	Text              string
	Style             themes.Style
	// Marks styles parts of the text, which it is given as it is drawn. It is called once the line comes into view.
	Marks func(text string) []Mark
	// Stop marks a line that the hunk keys jump to.
	Stop bool
	// Flag, from 1, is the line's turn among those that NextFlagged jumps to.
	Flag int
	// Beside is a line that stands to the right of this one. Each then has half the width.
	Beside *Line
}

// Mark lays a style over the bytes from From up to To.
type Mark struct {
	From, To int
	Style    themes.Style
}

// Paragraph returns text as lines, with a gutter before the first and an indent before the rest.
func Paragraph(style themes.Style, text string, gutter ...draw.Span) []Line {
	var lines []Line
	for part := range strings.SplitSeq(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n") {
		lines = append(lines, Line{Gutter: gutter, Text: part, Style: style})
		gutter = draw.Spans{draw.Plain(draw.Spaces(draw.Spans(gutter).Width()))}
	}
	return lines
}

// Linef returns a line in one style.
func Linef(style themes.Style, format string, args ...any) Line {
	return Line{Text: fmt.Sprintf(format, args...), Style: style}
}

// Field returns plain text as lines, after a label.
func Field(t *themes.Theme, label, text string) []Line {
	return Paragraph(themes.Style{}, text, draw.In(t.Accent, label))
}

// Failure returns an error as lines.
func Failure(t *themes.Theme, err error) []Line {
	return Paragraph(t.Bad, err.Error(), draw.In(t.Bad, "✗ "))
}

// Placeholder returns what stands in place of an empty list: why it could not be read, or else a heading and advice.
func Placeholder(t *themes.Theme, err error, heading, advice string) []Line {
	if err != nil {
		return Failure(t, err)
	}
	return []Line{{}, {Text: heading, Style: t.Strong}, {}, {Text: advice}}
}

// Styled returns a line that is made of spans.
func Styled(spans ...draw.Span) Line {
	var text strings.Builder
	var marks []Mark
	at := 0
	for _, s := range spans {
		size := len(visible.Line(s.Text))
		marks = append(marks, Mark{at, at + size, s.Style})
		at += size
		text.WriteString(visible.Line(s.Text))
	}
	return Line{Text: text.String(), Marks: func(string) []Mark { return marks }}
}

// line is a Line made visible.
type line struct {
	Line
	beside *line
	hidden []Mark
	marks  []Mark
	// indent is the width of the gutter, and hang how much further the later rows are indented.
	indent, hang int
	firstRow     int
}

var spacing = strings.NewReplacer("\t", visible.Tab, "\n", visible.Line("\n"))

func reveal(l Line, hiddenStyle themes.Style) line {
	var b strings.Builder
	var hidden []Mark
	at := 0
	for _, h := range visible.Find(l.Text) {
		b.WriteString(spacing.Replace(l.Text[at:h.Start]))
		hidden = append(hidden, Mark{b.Len(), b.Len() + len(h.Label), hiddenStyle})
		b.WriteString(h.Label)
		at = h.End
	}
	if at > 0 || strings.ContainsAny(l.Text, "\t\n") {
		l.Text = b.String() + spacing.Replace(l.Text[at:])
	}
	revealed := line{Line: l, hidden: hidden}
	if l.Beside != nil {
		revealed.beside = new(reveal(*l.Beside, hiddenStyle))
	}
	return revealed
}

// lead is what stands before the text of a list item or an indented line. Later rows hang under its end.
var lead = regexp.MustCompile(`^ *(?:(?:[-*+>]|\d{1,3}[.)]) )?`)

// part is the bytes of a line that one row holds. Where the other column is longer, a row holds none.
type part struct {
	from, to int
	held     bool
}

// leastRoom is the width of the widest character with all that may cling to it.
const leastRoom = 6

// wrap breaks the line for a width, and adds the parts to some.
func (l *line) wrap(width int, parts []part) []part {
	// In a narrow pane the gutter gives way, never the text.
	l.indent = min(l.Gutter.Width(), width*2/3, max(width-leastRoom, 0))
	room := width - l.indent
	at := draw.Break(l.Text, room)
	if at < len(l.Text) {
		l.hang = min(len(lead.FindString(l.Text[:at])), room/3, max(room-leastRoom, 0))
	}
	parts = append(parts, part{0, at, true})
	for at < len(l.Text) {
		end := at + draw.Break(l.Text[at:], room-l.hang)
		parts = append(parts, part{at, end, true})
		at = end
	}
	return parts
}

// draw returns a part of the line, at exactly the width that it was wrapped for.
func (l *line) draw(p part, width int, hits []Mark) string {
	if !p.held {
		return draw.Spaces(width)
	}
	gutter, hang := l.Gutter, 0
	if p.from > 0 {
		gutter, hang = l.Continued, l.hang
	}
	rest := width - l.indent - hang - draw.Cells(l.Text[p.from:p.to])
	return gutter.Fit(l.indent).Render() + l.Style.Render(draw.Spaces(hang)) +
		l.paint(p.from, p.to, hits) + l.Style.Render(draw.Spaces(rest))
}

// paint returns the bytes from up to to with every mark laid over them, later ones on top.
func (l *line) paint(from, to int, hits []Mark) string {
	if l.Marks != nil {
		l.marks, l.Marks = l.Marks(l.Text), nil
	}
	cuts := []int{from, to}
	var marks []Mark
	for _, layer := range [][]Mark{l.marks, within(l.hidden, from, to), within(hits, from, to)} {
		for _, m := range layer {
			if m.From < to && m.To > from {
				m.From, m.To = draw.Boundary(l.Text, m.From), draw.Boundary(l.Text, m.To)
				marks = append(marks, m)
				cuts = append(cuts, min(max(m.From, from), to), min(m.To, to))
			}
		}
	}
	slices.Sort(cuts)
	var b strings.Builder
	for i := 1; i < len(cuts); i++ {
		style := l.Style
		for _, m := range marks {
			if m.From <= cuts[i-1] && cuts[i] <= m.To {
				style = style.With(m.Style)
			}
		}
		b.WriteString(style.Render(l.Text[cuts[i-1]:cuts[i]]))
	}
	return b.String()
}

// within returns those of some ordered, separate marks that touch the bytes from up to to.
func within(marks []Mark, from, to int) []Mark {
	first, _ := slices.BinarySearchFunc(marks, from+1, func(m Mark, at int) int { return m.To - at })
	last, _ := slices.BinarySearchFunc(marks[first:], to, func(m Mark, at int) int { return m.From - at })
	return marks[first : first+last]
}
