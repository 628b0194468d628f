package lessonsscreen

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/effectview"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// showCosts lists what each file of standing instructions costs, and below it its lines that teach a lesson.
func (s *Screen) showCosts() {
	work.Read(s.env.Queue, func() ([]model.Cost, error) {
		return s.services.Lessons.Costs(), nil
	}, func(costs []model.Cost, _ error) {
		if len(costs) == 0 {
			s.env.Say("There are no standing instructions, so they cost nothing.")
			return
		}
		t := s.env.Theme
		var lines []pager.Line
		for _, cost := range costs {
			lines = append(lines, pager.Paragraph(t.Strong, strings.Join(cost.Hosts, ", "), s.tokens(cost.Tokens()))...)
			for _, file := range cost.Files {
				lines = append(lines, pager.Styled(s.tokens(file.Tokens), draw.Plain("  "+file.Path)))
				lines = append(lines, s.lessonLines(file.Path)...)
			}
			lines = append(lines, pager.Line{})
		}
		lines = append(lines, pager.Paragraph(t.Muted, "This is an estimate, at about four characters a token.")...)
		screen.Read(s.env, "What standing instructions cost, in tokens a session", lines)
	})
}

func (s *Screen) tokens(n int) draw.Span {
	return draw.In(s.env.Theme.Accent, fmt.Sprintf("%7s  ", humanize.Comma(int64(n))))
}

func (s *Screen) lessonLines(path string) (lines []pager.Line) {
	t := s.env.Theme
	for _, l := range s.open {
		if l.Cost.Place == nil || l.Cost.Place.Path != path {
			continue
		}
		row := draw.Spans{s.tokens(l.Cost.Tokens), draw.Plain(fmt.Sprintf("    line %d  ", l.Cost.Place.Line))}
		if l.Effect != nil {
			row = append(row, effectview.Verdict(t, l), draw.Plain("  "))
		}
		lines = append(lines, pager.Styled(append(row, draw.In(t.Muted, l.Wrong))...))
	}
	return lines
}

// lineCost says what a lesson's line costs, or "" if it has none and its fix would add none.
func lineCost(l model.Lesson) string {
	cost := "about " + draw.Count(l.Cost.Tokens, "token") + " in every session."
	switch {
	case l.Cost.Tokens == 0 || isIdle(l):
		return ""
	case l.Cost.Place != nil:
		return fmt.Sprintf("%s costs %s", l.Cost.Place, cost)
	case l.Effect == nil || l.State == model.LessonRecurred:
		return "A line for it would cost " + cost
	}
	return ""
}
