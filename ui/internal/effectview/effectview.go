// Package effectview shows whether a lesson's fix worked, in the same way on every screen.
package effectview

import (
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
)

// Fixed returns the lessons that have a fix and are not dismissed.
func Fixed(all []model.Lesson) []model.Lesson {
	return slices.DeleteFunc(slices.Clone(all), func(l model.Lesson) bool {
		return l.Effect == nil || l.State == model.LessonDismissed
	})
}

// Verdict returns what came of a lesson's fix, short enough for a row.
func Verdict(t *themes.Theme, l model.Lesson) draw.Span {
	switch {
	case l.Effect.Uncounted && l.Last.After(l.Effect.FixedAt):
		return draw.In(t.Warning, "! seen since")
	case l.Effect.Uncounted:
		return draw.In(t.Muted, "· not seen since")
	case l.State == model.LessonHeld:
		return draw.In(t.Good, "✓ stopped")
	case l.State == model.LessonRecurred:
		return draw.In(t.Bad, "! came back")
	}
	return draw.In(t.Muted, "· too early to tell")
}

// Lines returns the verdict with its counts and its chart, beside labels that are so many cells wide.
func Lines(t *themes.Theme, l model.Lesson, labelWidth int) []pager.Line {
	label, indent := draw.In(t.Accent, fmt.Sprintf("%-*s", labelWidth, "Fix")), draw.Plain(draw.Spaces(labelWidth))
	verdict := pager.Styled(Verdict(t, l))
	verdict.Gutter = draw.Spans{label}
	lines := append([]pager.Line{verdict}, pager.Paragraph(themes.Style{}, l.Outcome(), indent)...)
	for _, row := range chart(t, *l.Effect) {
		line := pager.Styled(row...)
		line.Gutter = draw.Spans{indent}
		lines = append(lines, line)
	}
	return append(lines, pager.Paragraph(t.Muted, "Fixed on "+l.Effect.Source()+".\n"+model.NoProof, indent)...)
}

// OfChange names each lesson that a change was the fix of, above its Lines.
func OfChange(t *themes.Theme, fixed []model.Lesson, labelWidth int) (lines []pager.Line) {
	label := draw.In(t.Accent, fmt.Sprintf("%-*s", labelWidth, "Lesson"))
	for _, l := range fixed {
		lines = slices.Concat(lines, pager.Paragraph(themes.Style{}, l.Title, label), Lines(t, l, labelWidth))
	}
	return lines
}
