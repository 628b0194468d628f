// Package list is a cursor in a list of any length, of which only the rows in view are drawn.
package list

import (
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
)

// List is the cursor. Its owner holds the entries.
type List struct {
	// OnMove is called when Move has changed the selection.
	OnMove func()
	// Quiet hides the cursor while the list does not have the focus.
	Quiet bool
	// Headed makes all rows of an entry but its last a heading.
	Headed bool

	at, top, length, height int
}

// At returns the index of the selected entry, which is 0 in an empty list.
func (l *List) At() int { return l.at }

// Reset gives the list a new length and selection.
func (l *List) Reset(length, at int) { l.length, l.at = length, max(min(at, length-1), 0) }

// Move moves the selection.
func (l *List) Move(rows int) {
	was := l.at
	l.Reset(l.length, l.at+rows)
	if l.at != was && l.OnMove != nil {
		l.OnMove()
	}
}

// PageSize returns how many entries were last in view.
func (l *List) PageSize() int { return l.height }

// InView returns the first entry that was last in view, and the one after the last.
func (l *List) InView() (first, end int) { return l.top, l.top + l.height }

// Draw draws the entries in view inside a box. An entry may have several rows, each of the width that it is given.
func (l *List) Draw(t *themes.Theme, box draw.Box, entry func(i, width int) []draw.Spans) []string {
	width, height := box.Inside()
	l.scrollIntoView(height, func(i int) int { return len(entry(i, width-2)) })
	var rows []string
	for l.height = 0; l.top+l.height < l.length && len(rows) < height; l.height++ {
		i := l.top + l.height
		lines, first := entry(i, width-2), 0
		if l.Headed {
			first = len(lines) - 1
		}
		for n, spans := range lines {
			cursor := draw.Plain(" ")
			if i == l.at && n == first && (box.Focused || !l.Quiet) {
				cursor = draw.In(t.Accent, "▸")
			}
			row := append(draw.Spans{cursor}, spans.Cut(width-2)...).Fit(width)
			if i == l.at && n >= first && box.Focused {
				row = row.Over(t.Selected)
			}
			rows = append(rows, row.Render())
		}
	}
	box.Scroll = draw.Scroll{Top: l.top, Total: l.length - l.height + len(rows)}
	return box.Around(t, rows)
}

func (l *List) scrollIntoView(height int, rowsOf func(i int) int) {
	// firstBefore returns the first entry of the fullest view that ends with the entry last.
	firstBefore := func(last int) int {
		for first, rows := last, 0; first >= 0; first-- {
			rows += rowsOf(first)
			if rows > height {
				return min(first+1, last)
			}
		}
		return 0
	}
	if l.length == 0 {
		l.top = 0
		return
	}
	l.top = max(min(l.top, l.at, firstBefore(l.length-1)), firstBefore(l.at))
}
