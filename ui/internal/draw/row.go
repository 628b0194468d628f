// Package draw turns text into rows of an exact width. Whatever it is given is made visible first, so text stays text.
package draw

import (
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/themes"
)

// Span is some text in one style.
type Span struct {
	Text  string
	Style themes.Style
}

// In returns text in a style.
func In(style themes.Style, text string) Span { return Span{text, style} }

// Plain returns text in no style.
func Plain(text string) Span { return Span{Text: text} }

// Spans is text in several styles, for one row.
type Spans []Span

// Title returns a pane's name, and after it what the pane holds.
func Title(t *themes.Theme, name, holds string) Spans {
	return Spans{In(t.Strong, name), In(t.Muted, " · "+holds)}
}

// Width returns how many cells the spans take.
func (spans Spans) Width() int {
	width := 0
	for _, s := range spans {
		width += Width(s.Text)
	}
	return width
}

// Width returns how many cells text takes in a row.
func Width(text string) int { return Cells(visible.Line(text)) }

// Over returns the spans laid over a style, such as the background of a selected row.
func (spans Spans) Over(base themes.Style) Spans {
	over := make(Spans, len(spans))
	for i, s := range spans {
		over[i] = Span{s.Text, base.With(s.Style)}
	}
	return over
}

// Cut returns as much of the spans as fits in width, with an ellipsis where more would follow.
func (spans Spans) Cut(width int) Spans {
	if spans.Width() <= width {
		return spans
	}
	var kept Spans
	for _, s := range spans {
		if Width(s.Text) >= width {
			return append(kept, Span{head(visible.Line(s.Text), width), s.Style})
		}
		kept = append(kept, s)
		width -= Width(s.Text)
	}
	return kept
}

// head returns the start of text and an ellipsis, in no more than width.
func head(text string, width int) string {
	// A cut can leave something that has to be spelt out, and so takes more room.
	for room := width - 1; room >= 0; room-- {
		if cut := text[:fitting(text, room)] + "…"; Width(cut) <= width {
			return cut
		}
	}
	return ""
}

// Fit cuts or pads the spans to exactly width.
func (spans Spans) Fit(width int) Spans {
	cut := spans.Cut(width)
	return append(slices.Clip(cut), Plain(Spaces(width-cut.Width())))
}

// Against returns a row of exactly width, with the spans at its left and right at its right. The spans give way.
func (spans Spans) Against(right Spans, width int) Spans {
	right = right.Cut(width)
	return append(spans.Fit(width-right.Width()), right...)
}

// Render returns the spans as the terminal gets them.
func (spans Spans) Render() string {
	var b strings.Builder
	for _, s := range spans {
		b.WriteString(s.Style.Render(visible.Line(s.Text)))
	}
	return b.String()
}

// Spaces returns n spaces, and none for a negative n.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Tail returns the end of text that fits in width, which for a path is the part that tells most.
func Tail(text string, width int) string {
	text = visible.Line(text)
	if Cells(text) <= width {
		return text
	}
	excess := Cells(text) - width
	for excess > 0 || text != "" && Width("…"+text) > width {
		n := Break(text, 1)
		excess -= Cells(text[:n])
		text = text[n:]
		if text == "" {
			break
		}
	}
	return "…" + text
}
