package draw

import (
	"strings"

	"github.com/charmbracelet/bubbles/progress"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/refine-tui/refine-tui/themes"
)

// Box is a pane's frame.
type Box struct {
	Width, Height int
	Focused       bool
	// Title stands in the top edge, and Status at the right of the bottom one.
	Title, Status Spans
	Scroll        Scroll
}

// Scroll says which part of a longer text a box shows.
type Scroll struct{ Top, Total int }

// Inside returns the size of what the box holds.
func (b Box) Inside() (width, height int) { return b.Width - 2, b.Height - 2 }

// Around frames rows that have the box's inner width. Too few rows are padded.
//
// A lipgloss border would pad the rows by its own measure, which can be less than Cells, and push text off the screen.
func (b Box) Around(t *themes.Theme, rows []string) []string {
	border := t.Border
	if b.Focused {
		border = t.FocusedBorder
	}
	width, height := b.Inside()
	title, status := label(b.Title, width), label(b.Status, width)
	edge := lipgloss.RoundedBorder()
	top := strings.Repeat(edge.Top, width-title.Width()) + edge.TopRight
	bottom := edge.BottomLeft + strings.Repeat(edge.Bottom, width-status.Width())
	side, thumb := border.Render(edge.Left), border.Render(lipgloss.ThickBorder().Right)
	from, to := b.Scroll.thumb(height)

	framed := make([]string, 0, b.Height)
	framed = append(framed, border.Render(edge.TopLeft)+title.Render()+border.Render(top))
	for i := range height {
		row, right := Spaces(width), side
		if i < len(rows) {
			row = rows[i]
		}
		if from <= i && i < to {
			right = thumb
		}
		framed = append(framed, side+row+right)
	}
	return append(framed, border.Render(bottom)+status.Render()+border.Render(edge.BottomRight))
}

func label(text Spans, width int) Spans {
	if len(text) == 0 {
		return nil
	}
	return append(append(Spans{Plain(" ")}, text.Cut(width-2)...), Plain(" "))
}

func (s Scroll) thumb(height int) (from, to int) {
	if s.Total <= height {
		return 0, 0
	}
	size := max(height*height/s.Total, 1)
	from = s.Top * (height - size) / (s.Total - height)
	return from, from + size
}

// Bar draws a part of a whole in some cells. Any part above nothing fills one.
func Bar[N int | int64](t *themes.Theme, part, whole N, cells int) Spans {
	share := float64(part) / float64(max(whole, 1))
	if part > 0 {
		share = max(share, 1/float64(cells))
	}
	bar := progress.Model{Width: cells, Full: '■', Empty: '·'}.ViewAs(share)
	full := strings.TrimRight(bar, "·")
	return Spans{In(t.Link, full), In(t.Border, bar[len(full):])}
}

// Across returns a row of exactly width, with text of any origin at its right. At its left stand words of our own,
// which lipgloss has laid out and can be trusted to measure. They give way.
func Across(own string, right Spans, width int) string {
	right = right.Cut(width)
	room := width - right.Width()
	return lipgloss.PlaceHorizontal(room, lipgloss.Left, ansi.Truncate(own, room, "…")) + right.Render()
}

// Beside joins two columns of equal height.
func Beside(left, right []string) []string {
	rows := make([]string, len(left))
	for i := range rows {
		rows[i] = left[i] + right[i]
	}
	return rows
}

// Above centres a dialog on a faded copy of the rows below it.
func Above(t *themes.Theme, below, dialog []string) []string {
	width, dialogWidth := Cells(ansi.Strip(below[0])), Cells(ansi.Strip(dialog[0]))
	left, top := (width-dialogWidth)/2, (len(below)-len(dialog))/2
	right := width - left - dialogWidth
	rows := make([]string, len(below))
	for i, row := range below {
		row = ansi.Strip(row)
		if i < top || i >= top+len(dialog) {
			rows[i] = t.Border.Render(row)
			continue
		}
		if lipgloss.Width(row) != width {
			row = "" // terminals disagree on its width, and it must not push the dialog aside
		}
		// A margin of one cell keeps the two apart where there is no colour to do it.
		before := lipgloss.PlaceHorizontal(left, lipgloss.Left, ansi.Truncate(row, max(left-1, 0), ""))
		after := lipgloss.PlaceHorizontal(right, lipgloss.Right, ansi.TruncateLeft(row, width-right+1, ""))
		rows[i] = t.Border.Render(before) + dialog[i-top] + t.Border.Render(after)
	}
	return rows
}
