package historyscreen

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/diffview"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/effectview"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
)

// entry is an event, with the lessons that it was the fix of.
type entry struct {
	model.Event
	fixed []model.Lesson
}

// entries shows events.
type entries struct {
	env     screen.Env
	history *review.History
}

func (entries) Same(a, b entry) bool { return a.Event == b.Event }
func (entries) Title(e entry) string { return e.Path }

func (s entries) Row(e entry, width int) draw.Spans {
	t := s.env.Theme
	row := slices.Concat(
		draw.Spans{draw.In(t.Muted, fmt.Sprintf("%9s  ", draw.Age(e.At)))},
		draw.Spans{actionOf(t, e.Event)}.Fit(15),
		draw.Spans{draw.In(t.Muted, e.ID)}.Fit(min(width/7, 20)), draw.Spans{draw.Plain("  ")},
	)
	who := draw.Spans{draw.In(t.Muted, "  "+e.Who)}.Cut(width / 6)
	if e.Worktree != "" {
		who = append(who, draw.Spans{draw.In(t.Accent, " in "+filepath.Base(e.Worktree))}.Cut(width/6)...)
	}
	if len(e.fixed) > 0 {
		who = append(draw.Spans{draw.Plain("  "), effectview.Verdict(t, e.fixed[0])}, who...)
	}
	return append(row, draw.Plain(draw.Tail(e.Path, width-row.Width()-who.Width()))).Against(who, width)
}

func actionOf(t *themes.Theme, e model.Event) draw.Span {
	if e.Interrupted {
		return draw.In(t.Bad, "! interrupted")
	}
	switch e.Action {
	case model.ActionApply, model.ActionRestore, model.ActionKeep:
		return draw.In(t.Good.With(t.Strong), "● "+string(e.Action))
	case model.ActionPutBack:
		return draw.In(t.Warning, "↺ put back")
	case model.ActionOwnEdit:
		return draw.In(t.Good.With(t.Strong), "● own edit")
	case model.ActionRollback:
		return draw.In(t.Warning, "↺ rolled back")
	case model.Action(model.Accepted):
		return draw.In(t.Good, "✓ "+e.Word())
	case model.Action(model.Rejected):
		return draw.In(t.Bad, "✗ "+e.Word())
	case model.Action(model.Seen):
		return draw.In(t.Muted, "✗ refused")
	default:
		return draw.In(t.Muted, "» "+string(e.Action))
	}
}

func (s entries) Text(e entry) []pager.Line {
	t := s.env.Theme
	facts := fmt.Sprintf(" · %s · %s · run %s, #%d", e.Who, draw.Moment(e.At), e.ID, e.Proposal)
	lines := []pager.Line{pager.Styled(actionOf(t, e.Event), draw.In(t.Muted, facts))}
	worktree := s.env.Project.Abbreviate(e.Worktree)
	for _, note := range [][2]string{{"In      ", worktree}, {"Reason  ", e.Why}, {"Why     ", e.Justification}} {
		if note[1] != "" {
			lines = append(lines, pager.Field(t, note[0], note[1])...)
		}
	}
	lines = append(lines, effectview.OfChange(t, e.fixed, 8)...)
	lines = append(lines, pager.Line{})
	diff, err := s.history.DiffOf(e.Event)
	if err != nil {
		return append(lines, pager.Failure(t, err)...)
	}
	return append(lines, diffview.Lines(t, diff, model.Verdict{})...)
}
