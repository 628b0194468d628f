package reviewscreen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/filter"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
)

func (s *Screen) drawRuns(width, height int) screen.Frame {
	t := s.env.Theme
	box := draw.Box{Width: width, Height: height, Focused: true, Title: draw.Spans{draw.In(t.Strong, "Runs")}}
	if len(s.runs) == 0 {
		return screen.Frame{Rows: pager.New(t, s.welcome()).Draw(box)}
	}

	box.Status = draw.Spans{draw.In(t.Muted, screen.HowToReviewABranch)}
	waiting, stales, idWidth := 0, 0, 0
	for _, r := range s.runs {
		idWidth = max(idWidth, len(r.Name()))
		if s.stateOf(r) == stale {
			stales++
		} else if r.State.NeedsPerson() {
			waiting++
		}
	}
	box.Title = append(box.Title, draw.In(t.Muted, fmt.Sprintf(" · %d waiting of %d", waiting, len(s.runs))))
	if stales > 0 {
		box.Title = append(box.Title, draw.In(t.Muted, fmt.Sprintf(", %d stale", stales)))
	}
	if how := s.filter.String(); how != "" {
		box.Title = append(box.Title, draw.In(t.Muted, " · "), draw.In(t.Accent, how),
			draw.In(t.Muted, fmt.Sprintf(" · %d listed", len(s.entries))))
	}
	if len(s.entries) == 0 {
		return screen.Frame{Rows: pager.New(t, pager.Placeholder(t, nil, "No run matches.", "Esc drops the filter.")).Draw(box)}
	}
	return screen.Frame{Rows: s.cursor.Draw(t, box, func(i, width int) []draw.Spans {
		r := s.runs[s.entries[i].Index]
		o := s.outlines[r.RunRef]
		return headed(t, s.entries[i], slices.Concat(
			draw.Spans{draw.Plain(" "), stateOf(t, s.stateOf(r))}.Fit(16),
			draw.Spans{draw.Plain(r.Name())}.Fit(min(idWidth, width/4)),
			draw.Spans{draw.In(t.Muted, fmt.Sprintf(" %9s  ", draw.Age(r.CreatedAt))), draw.Plain(contentsOf(r, o))},
			draw.Spans{draw.In(t.Muted, "  "+cmp.Or(o.Summary, targetsOf(o)))}))
	})}
}

// headed puts the heading of a group above its first row.
func headed(t *themes.Theme, e filter.Entry, row draw.Spans) []draw.Spans {
	if e.Heading == "" {
		return []draw.Spans{row}
	}
	return []draw.Spans{{draw.In(t.Accent, e.Heading)}, row}
}

func stateOf(t *themes.Theme, state model.RunState) draw.Span {
	switch state {
	case model.RunWaiting:
		return draw.In(t.Warning, "● waiting")
	case stale:
		return draw.In(t.Bad, "○ stale")
	case ownEdited:
		return draw.In(t.Good, "✓ own edit")
	case model.RunReady:
		return draw.In(t.Accent, "▶ ready")
	case model.RunApplied, model.RunConfirmed:
		return draw.In(t.Good, "✓ "+string(state))
	case model.RunRequested:
		return draw.In(t.Keyword, "» pull request")
	case model.RunRolledBack:
		return draw.In(t.Muted, "↺ rolled back")
	case model.RunInterrupted, model.RunUnreadable:
		return draw.In(t.Bad, "! "+string(state))
	default:
		return draw.In(t.Muted, "· "+string(state))
	}
}

func contentsOf(r model.RunSummary, outline model.Outline) string {
	switch {
	case r.Problem != "":
		return r.Problem
	case r.State == model.RunDismissed && r.Reason != "":
		return "“" + r.Reason + "”"
	case outline.Summary != "":
		return targetsOf(outline)
	case r.Proposals == 0:
		return "no " + r.Kind.Noun() + "s"
	case r.Undecided > 0 && r.Undecided < r.Proposals:
		return fmt.Sprintf("%s, %d undecided", draw.Count(r.Proposals, r.Kind.Noun()), r.Undecided)
	}
	return draw.Count(r.Proposals, r.Kind.Noun())
}

// welcome says what to do next.
func (s *Screen) welcome() []pager.Line {
	t := s.env.Theme
	if !s.listed {
		return nil
	}
	if s.problem != nil {
		return pager.Failure(t, s.problem)
	}
	lines := pager.Placeholder(t, nil, "Nothing to review yet.",
		"A run is a set of changes to your agent files. One shows here when CLAUDE.md, a skill, a setting or a plugin "+
			"changes, when an agent proposes a change, and when you fix a lesson.")
	lines = append(lines, pager.Line{}, pager.Line{Text: "Press 6 for the mistakes that your agent keeps making, and their fixes."})
	for _, step := range [][2]string{
		{"To have a model read your agent's latest log and propose changes:", "refine-tui refine"},
		{"To review a branch, or with --pr N a pull request:", "refine-tui review --head BRANCH"},
		{"To see what is set up, and the next step for what is not:", "refine-tui doctor"},
		{"To try the console on an example:", "refine-tui demo"},
	} {
		lines = append(lines, pager.Line{}, pager.Line{Text: step[0]}, pager.Line{Text: "  " + step[1], Style: t.Code})
	}
	return lines
}
