package reviewscreen

import (
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/diffview"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// rivalry is the waiting proposals, of any run, that a page's proposal stands in the way of.
type rivalry struct {
	some  []model.Rival
	total int
}

func (v *runView) findRivals() {
	p, run := v.page, v.run
	if p == nil || v.run.Glimpsed {
		return
	}
	if run.Frozen() != "" {
		p.rivals = rivalry{}
		return
	}
	work.Glance(v.env.Queue, &v.comparing, v.findRivals, func() (r rivalry, _ error) {
		r.some, r.total = v.surveyor.Rivals(run, p.item)
		return r, nil
	}, func(r rivalry, _ error) { p.rivals = r })
}

func (v *runView) nameOf(r model.Rival) string {
	if r.Run == v.run.RunRef {
		return fmt.Sprintf("proposal %d", r.Index)
	}
	return fmt.Sprintf("%s #%d", r.Run.ID, r.Index)
}

func fateOf(t *themes.Theme, r model.Rival) draw.Span {
	if r.GoesStale {
		return draw.In(t.Warning, " goes stale")
	}
	return draw.In(t.Muted, " same lines")
}

// drawRivals returns no rows where there is no rival.
func (v *runView) drawRivals(width, most int) []string {
	if v.page == nil || v.page.rivals.total == 0 {
		return nil
	}
	t, rivals := v.env.Theme, v.page.rivals
	box := draw.Box{
		Width: width, Height: min(len(rivals.some)+2, most),
		Title: draw.Spans{draw.In(t.Warning.With(t.Strong), draw.Count(rivals.total, "rival"))}, Status: draw.Spans{draw.In(t.Accent, "w"), draw.Plain(" compare")},
	}
	var rows []string
	for _, r := range rivals.some {
		rows = append(rows, draw.Spans{draw.Plain(" " + v.nameOf(r))}.Against(draw.Spans{fateOf(t, r), draw.Plain(" ")}, width-2).Render())
	}
	return box.Around(t, rows)
}

func (v *runView) showRivals() {
	t, p := v.env.Theme, v.page
	section := func(heading pager.Line, why string, diff model.Diff) []pager.Line {
		heading.Stop, diff.Hunks = true, slices.Clone(diff.Hunks)
		for i, hunk := range diff.Hunks { // the context is the same for all, and would push them apart
			diff.Hunks[i] = slices.DeleteFunc(slices.Clone(hunk), func(l model.DiffLine) bool { return !l.IsAdded() && !l.IsRemoved() })
		}
		return slices.Concat([]pager.Line{heading}, pager.Paragraph(t.Muted, why), diffview.Lines(t, diff, model.Verdict{}), []pager.Line{{}})
	}
	lines := section(pager.Line{Text: "This proposal", Style: t.Accent}, p.sheet.Proposal.Justification, p.sheet.Diff)
	for _, r := range p.rivals.some {
		lines = append(lines, section(pager.Styled(draw.In(t.Accent, v.nameOf(r)+" ·"), fateOf(t, r)), r.Justification, r.Diff)...)
	}
	if more := p.rivals.total - len(p.rivals.some); more > 0 {
		lines = append(lines, pager.Line{Text: "⋯ " + draw.Count(more, "more rival"), Style: t.Muted})
	}
	screen.Read(v.env, "Rivals for "+p.sheet.Diff.Path, lines)
}
