package skillsscreen

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/diffview"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/editor"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

func titlesOf(concerns []model.Concern) (titles []string) {
	for _, c := range concerns {
		titles = append(titles, c.Title())
	}
	return slices.Compact(titles)
}

func turnsOf(e entry) []model.TurnRef {
	var turns []model.TurnRef
	for _, c := range e.concerns {
		turns = append(turns, c.Turns...)
	}
	return turns
}

// findings lays the concerns out, and returns with them the notes for the lines that they are about.
func (s entries) findings(concerns []model.Concern) (lines []pager.Line, notes map[int][]draw.Span) {
	t, notes := s.env.Theme, map[int][]draw.Span{}
	for _, c := range concerns {
		where := ""
		if c.Line > 0 {
			where = fmt.Sprintf(" · line %d", c.Line)
			notes[c.Line] = append(notes[c.Line], draw.In(t.Warning, "╰ ! "+c.Title()))
		}
		lines = append(lines, pager.Styled(draw.In(t.Warning.With(t.Strong), "! "+c.Title()), draw.In(t.Muted, where)))
		lines = append(lines, pager.Paragraph(themes.Style{}, c.Detail, draw.Plain("  "))...)
		for _, turn := range c.Turns {
			lines = append(lines, pager.Linef(t.Muted, "  seen in %s:%d", filepath.Base(turn.File), turn.Line))
		}
		if c.Diff != nil {
			lines = append(lines, diffview.Lines(t, *c.Diff, model.Verdict{})...)
		}
		lines = append(lines, pager.Line{})
	}
	return lines, notes
}

func (s *Screen) markChecked(e entry) {
	work.Write(s.env.Queue, func() (string, error) {
		return e.Name, s.services.Rechecker.MarkChecked(e.Skill)
	}, func(name string, err error) {
		if err != nil {
			s.env.Fail(err)
		} else {
			s.env.Say("✓ Marked " + name + " as checked.")
		}
		s.recheckNow()
	})
}

func (s *Screen) edit(e entry) {
	editor.Edit(s.env, editor.Job[model.RunRef]{
		Name: filepath.Base(e.Path),
		Load: func() (string, error) { return s.services.Rechecker.ToEdit(e.Skill) },
		Save: func(before, after string) (model.RunRef, error) {
			return s.services.Rechecker.Edit(e.Skill, e.concerns, before, after)
		},
		Saved: s.env.ShowRun,
	})
}

func (s *Screen) retire(e entry) {
	work.Write(s.env.Queue, func() (model.RunRef, error) {
		return s.services.Rechecker.Retire(e.Skill, slices.Concat(e.concerns, e.routine))
	}, func(run model.RunRef, err error) {
		if err != nil {
			s.env.Fail(err)
			return
		}
		s.env.ShowRun(run)
	})
}
