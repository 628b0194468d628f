package draw

import (
	"strings"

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
func (b Box) Around(t *themes.Theme, rows []string) []string {
	border := t.Border
	if b.Focused {
		border = t.FocusedBorder
	}
	width, height := b.Inside()
	title, status := label(b.Title, width), label(b.Status, width)
	side, thumb := border.Render("│"), border.Render("┃")
	from, to := b.Scroll.thumb(height)

	framed := make([]string, 0, b.Height)
	framed = append(framed, border.Render("╭")+title.Render()+border.Render(strings.Repeat("─", width-title.Width())+"╮"))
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
	return append(framed, border.Render("╰"+strings.Repeat("─", width-status.Width()))+status.Render()+border.Render("╯"))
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
	filled := int((min(part, whole)*N(cells) + whole - 1) / max(whole, 1))
	return Spans{In(t.Link, strings.Repeat("■", max(filled, 0))), In(t.Border, strings.Repeat("·", cells-max(filled, 0)))}
}

// Beside joins two columns of equal height.
func Beside(left, right []string) []string {
	rows := make([]string, len(left))
	for i := range rows {
		rows[i] = left[i] + right[i]
	}
	return rows
}

// Above centres a smaller block of rows on a faded copy of the rows below it.
func Above(t *themes.Theme, below, block []string) []string {
	width, blockWidth := Cells(ansi.Strip(below[0])), Cells(ansi.Strip(block[0]))
	left, top := (width-blockWidth)/2, (len(below)-len(block))/2
	rows := make([]string, len(below))
	for i, row := range below {
		row = ansi.Strip(row)
		if i < top || i >= top+len(block) {
			rows[i] = t.Border.Render(row)
			continue
		}
		// A margin of one cell keeps the two apart where there is no colour to do it.
		before, after := row[:fitting(row, left-1)], row[fitting(row, left+blockWidth+1):]
		for after != "" && Cells(after) >= width-left-blockWidth {
			after = after[Break(after, 1):]
		}
		before += Spaces(left - Cells(before))
		after = Spaces(width-left-blockWidth-Cells(after)) + after
		rows[i] = t.Border.Render(before) + block[i-top] + t.Border.Render(after)
	}
	return rows
}
