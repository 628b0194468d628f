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
	style, sign := t.Muted, "» "
	switch e.Action {
	case model.ActionApply, model.ActionRestore, model.ActionKeep, model.ActionOwnEdit:
		style, sign = t.Good.With(t.Strong), "● "
	case model.ActionPutBack, model.ActionRollback:
		style, sign = t.Warning, "↺ "
	case model.Action(model.Accepted):
		style, sign = t.Good, "✓ "
	case model.Action(model.Rejected):
		style, sign = t.Bad, "✗ "
	case model.Action(model.Seen):
		if sign = "✗ "; e.Reserved {
			sign = "○ "
		}
	default:
	}
	return draw.In(style, sign+e.Label())
}

func (s entries) Text(e entry) []pager.Line {
	t := s.env.Theme
	facts := fmt.Sprintf(" by %s on %s", e.Who, draw.Moment(e.At))
	lines := []pager.Line{pager.Styled(actionOf(t, e.Event), draw.In(t.Muted, facts))}
	field := func(label, text string) {
		if text != "" {
			lines = append(lines, pager.Field(t, label, text)...)
		}
	}
	field("In      ", s.env.Project.Abbreviate(e.Worktree))
	record := e.Why // that of an own edit is ours, and names the run
	if e.Action != model.ActionOwnEdit {
		field("Reason  ", e.Why)
		record = fmt.Sprintf("run %s, #%d", review.ProposedIn(e.RunRef).ID, e.Proposal)
	}
	field("Why     ", e.Justification)
	gap := []pager.Line{{}}
	return slices.Concat(lines, effectview.OfChange(t, e.fixed, 8), gap, s.change(e), gap, pager.Paragraph(t.Muted, record))
}

func (s entries) change(e entry) []pager.Line {
	diff, err := s.history.DiffOf(e.Event)
	if err != nil {
		return pager.Failure(s.env.Theme, err)
	}
	return diffview.Lines(s.env.Theme, diff, model.Verdict{})
}
