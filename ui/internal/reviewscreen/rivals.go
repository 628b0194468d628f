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
	run   model.RunRef
	some  []model.Rival
	total int
}

func (v *runView) findRivals() {
	p, run := v.page, v.run
	if p == nil || v.run.Partial {
		return
	}
	if run.Frozen() != "" || run.Kind.IsMade() {
		p.rivals = rivalry{}
		return
	}
	work.Background(v.env.Queue.Single(&v.comparing, v.findRivals), func() (rivalry, error) {
		r := rivalry{run: run.RunRef}
		r.some, r.total = v.outliner.Rivals(run, p.item)
		return r, nil
	}, func(r rivalry, _ error) { p.rivals = r })
}

func (r rivalry) nameOf(rival model.Rival) string {
	if rival.Run == r.run {
		return fmt.Sprintf("proposal %d", rival.Index)
	}
	return fmt.Sprintf("%s #%d", rival.Run.ID, rival.Index)
}

func fateOf(t *themes.Theme, r model.Rival) draw.Span {
	if r.GoesStale {
		return draw.In(t.Warning, " goes stale")
	}
	return draw.In(t.Muted, " same lines")
}

// draw returns no rows where there is no rival.
func (r rivalry) draw(t *themes.Theme, width, most int) []string {
	if r.total == 0 {
		return nil
	}
	box := draw.Box{
		Width: width, Height: min(len(r.some)+2, most),
		Title:  draw.Spans{draw.In(t.Warning.With(t.Strong), draw.Count(r.total, "rival"))},
		Status: draw.Spans{draw.In(t.Accent, "w"), draw.Plain(" compare")},
	}
	var rows []string
	for _, rival := range r.some {
		name, fate := draw.Spans{draw.Plain(" " + r.nameOf(rival))}, draw.Spans{fateOf(t, rival), draw.Plain(" ")}
		rows = append(rows, name.Against(fate, width-2).Render())
	}
	return box.Around(t, rows)
}

func (p *page) showRivals(env screen.Env) {
	t := env.Theme
	section := func(heading pager.Line, why string, diff model.Diff) []pager.Line {
		heading.Stop, diff.Hunks = true, slices.Clone(diff.Hunks)
		for i, hunk := range diff.Hunks { // the context is the same for all, and would push them apart
			diff.Hunks[i] = slices.DeleteFunc(slices.Clone(hunk), func(l model.DiffLine) bool {
				return !l.IsAdded() && !l.IsRemoved()
			})
		}
		change := diffview.Lines(t, diff, model.Verdict{})
		return slices.Concat([]pager.Line{heading}, pager.Paragraph(t.Muted, why), change, []pager.Line{{}})
	}
	lines := section(pager.Line{Text: "This proposal", Style: t.Accent}, p.shown.Proposal.Justification, p.shown.Diff)
	for _, r := range p.rivals.some {
		heading := pager.Styled(draw.In(t.Accent, p.rivals.nameOf(r)+" ·"), fateOf(t, r))
		lines = append(lines, section(heading, r.Justification, r.Diff)...)
	}
	if more := p.rivals.total - len(p.rivals.some); more > 0 {
		lines = append(lines, pager.Line{Text: "⋯ " + draw.Count(more, "more rival"), Style: t.Muted})
	}
	screen.Read(env, "Rivals for "+p.shown.Diff.Path, lines)
}
