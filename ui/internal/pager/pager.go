// Package pager scrolls wrapped text, and knows which of its rows have been on screen.
package pager

import (
	"regexp"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
)

// Pager is a text and a window on it.
type Pager struct {
	theme *themes.Theme
	lines []line

	rows          []row
	width, height int
	top           int
	// start is the line to show first, once the text has been wrapped.
	start int
	// sight is replaced whenever the rows are, so that a frame of the old rows cannot count for the new.
	sight *model.Sight

	sought *regexp.Regexp
	// hit is the row of the search hit that was last jumped to, and flag the Flag of the line that was.
	hit, flag int
}

// row is what one row of the screen holds of a line, and of the line beside it.
type row struct {
	line        int
	left, right part
}

// New returns a pager at the top of some lines.
func New(t *themes.Theme, lines []Line) *Pager {
	p := &Pager{theme: t, sight: &model.Sight{}}
	p.Append(lines)
	return p
}

// Append adds lines to the end.
func (p *Pager) Append(lines []Line) {
	first := len(p.lines)
	for _, l := range lines {
		p.lines = append(p.lines, reveal(l, p.theme.Hidden))
	}
	if p.width > 0 {
		p.wrapFrom(first)
	}
}

// AnyShown reports whether any row has been on screen.
func (p *Pager) AnyShown() bool { return p.Unshown(0, len(p.lines)) < len(p.rows) }

// Fit wraps the text for a box, and returns how many rows it then has. The reader's place is kept,
// and so is every line that was shown whole.
func (p *Pager) Fit(box draw.Box) int {
	width, height := box.Inside()
	width -= 2
	if width != p.width {
		shown := make([]bool, len(p.lines))
		for i := range p.lines {
			shown[i] = p.Unshown(i, i+1) == 0
		}
		place := row{line: p.start}
		if p.top < len(p.rows) {
			place = p.rows[p.top]
		}
		p.width, p.rows, p.sight = width, nil, &model.Sight{}
		p.wrapFrom(0)
		for i := range p.lines {
			if shown[i] {
				p.sight.Show(p.rowOf(i), p.rowOf(i+1))
			}
		}
		p.top = p.rowAt(place.line, place.left.from)
		p.hit = p.top - 1
	}
	p.height = height
	p.top = max(min(p.top, len(p.rows)-p.height), 0)
	return len(p.rows)
}

// columnGap parts two columns.
const columnGap = " │ "

func (p *Pager) columnWidths(l *line) (left, right int) {
	if l.beside == nil {
		return p.width, 0
	}
	both := p.width - draw.Width(columnGap)
	return both / 2, both - both/2
}

func (p *Pager) wrapFrom(first int) {
	var left, right []part
	for i := first; i < len(p.lines); i++ {
		l := &p.lines[i]
		leftWidth, rightWidth := p.columnWidths(l)
		l.firstRow = len(p.rows)
		left, right = l.wrap(leftWidth, left[:0]), right[:0]
		if l.beside != nil {
			right = l.beside.wrap(rightWidth, right)
		}
		for n := range max(len(left), len(right)) {
			r := row{line: i}
			if n < len(left) {
				r.left = left[n]
			}
			if n < len(right) {
				r.right = right[n]
			}
			p.rows = append(p.rows, r)
		}
	}
}

func (p *Pager) rowOf(line int) int {
	if line >= len(p.lines) {
		return len(p.rows)
	}
	return p.lines[line].firstRow
}

// rowAt returns the row that holds a byte of a line.
func (p *Pager) rowAt(line, offset int) int {
	r := p.rowOf(line)
	for r+1 < p.rowOf(line+1) && p.rows[r].left.held && p.rows[r].left.to <= offset && offset > 0 {
		r++
	}
	return r
}

// Move scrolls by some rows.
func (p *Pager) Move(rows int) {
	p.top = max(min(p.top+rows, len(p.rows)-p.height), 0)
	p.hit = p.top - 1
}

// TopLine returns the line that the top row belongs to.
func (p *Pager) TopLine() int {
	if len(p.rows) == 0 {
		return p.start
	}
	return p.rows[p.top].line
}

// GoTo scrolls a line to the top.
func (p *Pager) GoTo(line int) {
	p.start = line
	p.Move(p.rowOf(line) - p.top)
}

// Dialog returns the box for the text as a dialog on a screen of that size.
func (p *Pager) Dialog(width, height int) draw.Box {
	const readable = 116
	box := draw.Box{Width: min(width, readable), Height: height, Focused: true}
	box.Height = min(p.Fit(box)+2, height)
	return box
}

// PageSize returns how far a page key scrolls. One row stays, for the eye to hold on to.
func (p *Pager) PageSize() int { return p.height - 1 }

// NearEnd reports whether less than two pages are left below the window.
func (p *Pager) NearEnd() bool { return len(p.rows)-p.top < 3*p.height }

// Draw draws the rows in view inside a box.
func (p *Pager) Draw(box draw.Box) []string {
	box.Scroll.Total = p.Fit(box)
	box.Scroll.Top = p.top
	var rows []string
	for _, r := range p.rows[p.top:p.bottom()] {
		l := &p.lines[r.line]
		leftWidth, rightWidth := p.columnWidths(l)
		text := l.draw(r.left, leftWidth, p.hitsIn(l, r.left))
		if l.beside != nil {
			text += p.theme.Border.Render(columnGap) + l.beside.draw(r.right, rightWidth, p.hitsIn(l.beside, r.right))
		}
		rows = append(rows, " "+text+" ")
	}
	return box.Around(p.theme, rows)
}

func (p *Pager) bottom() int { return min(p.top+p.height, len(p.rows)) }

// Exposure returns the function that counts the rows last drawn as shown, to be called if their frame reaches the
// terminal. It is nil if they all count already.
func (p *Pager) Exposure() func() {
	sight, from, to := p.sight, p.top, p.bottom()
	if unshown, _ := sight.Unshown(from, to); unshown == 0 {
		return nil
	}
	return func() { sight.Show(from, to) }
}

// Unshown counts the rows of the lines from up to to that have never been on screen.
func (p *Pager) Unshown(from, to int) int {
	if p.width == 0 {
		return to - from
	}
	count, _ := p.sight.Unshown(p.rowOf(from), p.rowOf(to))
	return count
}

// Ahead counts the rows before the line to that the reader has still to scroll to, and says in which direction
// the first of them is. Rows now in view are about to be shown, and are left out.
func (p *Pager) Ahead(to int) (rows int, arrow string) {
	end := p.rowOf(to)
	above, _ := p.sight.Unshown(0, min(p.top, end))
	below, _ := p.sight.Unshown(p.bottom(), end)
	if above > 0 {
		return above + below, "↑"
	}
	return below, "↓"
}
