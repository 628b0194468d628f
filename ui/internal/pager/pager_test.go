package pager

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
)

func plain(lines ...Line) *Pager { return New(&themes.Theme{}, lines) }

func numbered(n int) []Line {
	lines := make([]Line, n)
	for i := range lines {
		lines[i].Text = fmt.Sprint("line ", i)
	}
	return lines
}

// window returns a box that has room for that much text.
func window(width, height int) draw.Box { return draw.Box{Width: width + 4, Height: height + 2} }

// textOf draws the pager, and returns the rows without the frame and the padding.
func textOf(p *Pager, box draw.Box) []string {
	rows := p.Draw(box)
	rows = rows[1 : len(rows)-1]
	for i, row := range rows {
		rows[i] = strings.TrimRight(strings.TrimPrefix(row, "│ "), " │┃")
	}
	return rows
}

// paint draws the pager for a frame that reaches the terminal.
func paint(p *Pager, box draw.Box) {
	p.Draw(box)
	if expose := p.Exposure(); expose != nil {
		expose()
	}
}

func TestLayout(t *testing.T) {
	t.Parallel()
	gutter, continued := draw.Spans{draw.Plain("1 + ")}, draw.Spans{draw.Plain("  + ")}
	for name, c := range map[string]struct {
		line Line
		want []string
	}{
		"words stay whole": {Line{Text: "run all of the tests twice"}, []string{"run all of the", "tests twice"}},
		"an item hangs":    {Line{Text: "- run all of the tests"}, []string{"- run all of the", "  tests"}},
		"a gutter indents": {Line{Gutter: gutter, Text: "run all the tests"}, []string{"1 + run all the", "    tests"}},
		"a sign repeats": {
			Line{Gutter: gutter, Continued: continued, Text: "run all the tests"}, []string{"1 + run all the", "  + tests"},
		},
		"an escape is named": {Line{Text: "a\x1b[8mb"}, []string{"a<ESC>[8mb"}},
		"wide characters":    {Line{Text: strings.Repeat("語", 10)}, []string{strings.Repeat("語", 9), "語"}},
		"two columns": {
			Line{Text: "old", Beside: &Line{Text: "newer words"}}, []string{"old     │ newer", "        │ words"},
		},
	} {
		if got := textOf(plain(c.line), window(18, len(c.want))); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestScrollingStopsAtBothEnds(t *testing.T) {
	t.Parallel()
	p, box := plain(numbered(10)...), window(20, 4)
	p.Fit(box)
	for _, step := range []struct{ by, top int }{{-1, 0}, {p.PageSize(), 3}, {100, 6}, {-2, 4}} {
		p.Move(step.by)
		if got, want := textOf(p, box)[0], fmt.Sprint("line ", step.top); got != want {
			t.Errorf("after a move by %d the top is %q, want %q", step.by, got, want)
		}
	}
}

func TestOnlyPaintedRowsCountAsShown(t *testing.T) {
	t.Parallel()
	p, box := plain(numbered(10)...), window(20, 4)
	check := func(when string, unshown, ahead int, arrow string) {
		t.Helper()
		rows, towards := p.Ahead(10)
		if got := p.Unshown(0, 10); got != unshown || rows != ahead || towards != arrow {
			t.Errorf("%s: %d unshown and %d%s ahead, want %d and %d%s", when, got, rows, towards, unshown, ahead, arrow)
		}
	}
	p.Draw(box)
	check("drawn and dropped", 10, 6, "↓")
	paint(p, box)
	check("painted", 6, 6, "↓")
	p.Move(100)
	paint(p, box)
	check("after a jump to the end", 2, 2, "↑")
	p.Move(-2)
	paint(p, box)
	check("after going back", 0, 0, "↓")
}

func TestANewWidthKeepsThePlaceAndOnlyWholeLines(t *testing.T) {
	t.Parallel()
	p := plain(slices.Insert(numbered(20), 2, Line{Text: strings.Repeat("word ", 8)})...)
	paint(p, window(20, 3)) // the long line's second row is out of view
	p.GoTo(9)
	p.Draw(window(20, 3))
	late := p.Exposure()

	p.Fit(window(60, 3))
	late()
	if short, long, rest := p.Unshown(0, 2), p.Unshown(2, 3), p.Unshown(3, 21); short != 0 || long != 1 || rest != 18 {
		t.Errorf("unshown are %d rows before the long line, %d of it and %d after; want 0, 1 and 18", short, long, rest)
	}
	if p.TopLine() != 9 {
		t.Errorf("the top line is %d, want 9", p.TopLine())
	}
}

func TestAppendedLinesAreUnshown(t *testing.T) {
	t.Parallel()
	p, box := plain(numbered(2)...), window(20, 3)
	paint(p, box)
	p.Append([]Line{{Text: "more"}})
	if got := textOf(p, box); got[2] != "more" || p.Unshown(0, 3) != 1 {
		t.Errorf("the rows are %q, of which %d are unshown", got, p.Unshown(0, 3))
	}
}

// user answers every question with the same text, and keeps the last warning.
type user struct{ answer, warned string }

func (u *user) Ask(_, _ string, answered func(string)) { answered(u.answer) }
func (u *user) Warn(text string)                       { u.warned = text }

func (u *user) press(p *Pager, key string) {
	b, _ := p.Keys(u).Find(key)
	b.Do()
}

func TestKeysJumpToMatchesAndSections(t *testing.T) {
	t.Parallel()
	lines := numbered(30)
	lines[5].Text, lines[20].Text = "see A.B", "a.b again"
	lines[12] = Line{Text: "axb", Stop: true}
	p, u := plain(lines...), &user{answer: "a.b"}
	p.Fit(window(20, 3))
	for i, step := range []struct {
		key string
		top int
	}{{"/", 5}, {"n", 20}, {"n", 5}, {"N", 20}, {"[", 12}, {"[", 0}, {"]", 12}, {"]", 12}} {
		u.press(p, step.key)
		if p.TopLine() != step.top || u.warned != "" {
			t.Fatalf("key %d, %s: the top line is %d, want %d; warned %q", i, step.key, p.TopLine(), step.top, u.warned)
		}
	}

	u.answer = "absent"
	u.press(p, "/")
	if p.TopLine() != 12 || u.warned != "Not found." {
		t.Errorf("the top line is %d, and the warning %q", p.TopLine(), u.warned)
	}
}

func TestAMatchIsFoundAcrossARowsEnd(t *testing.T) {
	t.Parallel()
	p, u := plain(append(numbered(5), Line{Text: "run all of the tests twice"})...), &user{answer: "the tests"}
	box := window(18, 2)
	p.Fit(box)
	u.press(p, "/")
	if got, want := textOf(p, box), []string{"run all of the", "tests twice"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
