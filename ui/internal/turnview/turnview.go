// Package turnview lays an agent's turn out for a pager.
package turnview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
)

// Sign returns the one character that stands for a disposition.
func Sign(t *themes.Theme, d model.Disposition) draw.Span {
	switch d.Kind() {
	case model.Ran:
		return draw.In(t.Good, "·")
	case model.Failed:
		return draw.In(t.Bad.With(t.Strong), "✗")
	case model.Denied:
		return draw.In(t.Warning.With(t.Strong), "D")
	case model.Blocked:
		return draw.In(t.Keyword.With(t.Strong), "B")
	case model.Parked:
		return draw.In(t.Warning.With(t.Strong), "P")
	default:
		return draw.In(t.Muted, "?")
	}
}

// Layout is a turn as lines.
type Layout struct {
	Lines []pager.Line
	// Steps holds the first line of each step.
	Steps []int
}

// Of lays a turn out. Unless whole is set, a long text is folded to its ends.
func Of(t *themes.Theme, turn model.Turn, whole bool) Layout {
	w := writer{t: t, whole: whole}
	for _, lesson := range turn.Lessons {
		w.add(t.Warning, lesson.Detail, draw.In(t.Warning, "★ "))
	}
	if turn.Undone {
		w.add(t.Warning, "The person took this turn back.", draw.In(t.Warning, "Undone   "))
	}
	if turn.Relayed {
		w.add(themes.Style{}, turn.Request, draw.In(t.Muted, "Task     "))
	} else if turn.Request != "" {
		w.add(t.Strong, turn.Request, draw.In(t.Accent, "Request  "))
	}
	said := saidIn(t, turn)
	for i, step := range turn.Steps {
		for ; len(said) > 0 && said[0].After <= i; said = said[1:] {
			w.paragraph(said[0])
		}
		w.step(step)
	}
	for _, p := range said {
		w.paragraph(p)
	}
	if turn.Answer != "" {
		w.Lines = append(w.Lines, pager.Line{})
		w.add(themes.Style{}, turn.Answer, draw.In(t.Accent, "Answer   "))
	}
	if turn.Error != "" {
		w.paragraph(paragraph{model.Remark{Text: turn.Error}, t.Bad, draw.In(t.Bad, "Error    ")})
	}
	return w.Layout
}

// paragraph is something said, and how it is drawn.
type paragraph struct {
	model.Remark
	style themes.Style
	label draw.Span
}

// saidIn returns what the person and the agent said in the middle of a turn, in order.
func saidIn(t *themes.Theme, turn model.Turn) (said []paragraph) {
	for _, r := range turn.Notes {
		said = append(said, paragraph{r, themes.Style{}, draw.In(t.Muted, "Agent    ")})
	}
	for _, r := range turn.Remarks {
		said = append(said, paragraph{r, t.Strong, draw.In(t.Accent, "Person   ")})
	}
	slices.SortStableFunc(said, func(a, b paragraph) int { return cmp.Or(a.After-b.After, a.Line-b.Line) })
	return said
}

func (w *writer) paragraph(p paragraph) {
	w.Lines = append(w.Lines, pager.Line{})
	w.add(p.style, p.Text, p.label)
}

type writer struct {
	Layout
	t     *themes.Theme
	whole bool
}

func (w *writer) step(s model.Step) {
	t, sign := w.t, Sign(w.t, s.Disposition)
	indent := draw.Plain("  ")
	w.Lines = append(w.Lines, pager.Line{})
	w.Steps = append(w.Steps, len(w.Lines))

	summary, _, long := strings.Cut(s.Summary, "\n")
	heading := pager.Styled(draw.In(sign.Style, fmt.Sprintf("%-7s ", s.Disposition)),
		draw.In(t.Strong, s.Tool+"  "), draw.In(t.Code, summary))
	heading.Gutter, heading.Stop = draw.Spans{sign, draw.Plain(" ")}, true
	w.Lines = append(w.Lines, heading)
	if s.Skill != "" {
		w.add(t.Keyword, "loaded the skill "+s.Skill, indent)
	}
	if args := gjson.Parse(s.Args); args.IsObject() {
		args.ForEach(func(name, value gjson.Result) bool {
			if long || value.String() != s.Summary {
				w.add(themes.Style{}, value.String(), indent, draw.In(t.Muted, fmt.Sprintf("%.20s: ", name.String())))
			}
			return true
		})
	} else if s.Args != "" && (long || s.Args != s.Summary) {
		w.add(themes.Style{}, s.Args, indent)
	}
	if s.Words != "" {
		w.add(t.Warning, s.Words, indent, draw.In(t.Warning, "they said: "))
	}
	if s.Result != "" {
		first := len(w.Lines)
		w.add(t.Muted, s.Result)
		for i := first; i < len(w.Lines); i++ {
			w.Lines[i].Gutter = draw.Spans{indent, draw.In(t.Border, "│ ")}
			w.Lines[i].Continued = w.Lines[i].Gutter
		}
	}
}

func (w *writer) add(style themes.Style, text string, gutter ...draw.Span) {
	const head, tail, longLine = 6, 4, 400
	lines := pager.Paragraph(style, text, gutter...)
	if !w.whole {
		if left := len(lines) - head - tail; left > 1 {
			lines[head].Text, lines[head].Style = "⋯ "+draw.Count(left, "more line"), w.t.Border
			lines = append(lines[:head+1], lines[head+left:]...)
		}
		for i, l := range lines {
			if short := fmt.Sprintf("%.*s", longLine, l.Text); short != l.Text {
				lines[i].Text = short + "⋯"
			}
		}
	}
	w.Lines = append(w.Lines, lines...)
}
