package reviewscreen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
)

func (v *runView) draw(width, height int) screen.Frame {
	banner := v.bannerRows(width, height/4)
	height -= len(banner)
	side := min(max(width*3/10, 28), 44)
	if v.zoomed {
		side = 0
	}
	v.readingWidth = width - side
	frame := v.drawReading(draw.Box{Width: width - side, Height: height, Focused: v.focus == readingPane})
	if side > 0 {
		frame.Rows = draw.Beside(v.drawSidebar(side, height), frame.Rows)
	}
	frame.Rows, frame.Status = slices.Concat(banner, frame.Rows), v.status()
	return frame
}

// banner says what the reviewer must know before reading on.
func (v *runView) banner() draw.Span {
	t, item := v.env.Theme, v.selected()
	switch {
	case v.run.State == model.RunInterrupted:
		return draw.In(t.Bad, "! A write of this run was interrupted, so the tree may be half changed. R rolls it back.")
	case v.run.State == model.RunDismissed:
		return draw.In(t.Muted, strings.TrimSpace("This run is dismissed; D reopens it. "+v.run.Reason))
	case v.run.Problem != "" && v.page != nil:
		return draw.In(t.Bad, "! "+v.run.Problem)
	case v.page != nil && v.page.stale && item.File != v.page.item.File:
		return draw.In(t.Warning, "! This proposal is gone from the run. r moves on.")
	case v.page != nil && v.page.stale:
		return draw.In(t.Warning, "! This proposal, its target or its verdict changed on disk. r shows it as it is now.")
	case item.Lapse() != "" && item.Revision.Number == 0 && v.run.Frozen() == "":
		return draw.In(t.Warning, fmt.Sprintf("! Your decision has lapsed: %s. Step through it again.", item.Lapse()))
	case v.run.ManifestProblem != "":
		return draw.In(t.Warning, "! "+v.run.ManifestProblem)
	case v.run.State == model.RunRequested:
		return draw.In(t.Link, fmt.Sprintf("%s · opened %s", cmp.Or(v.run.Request.URL, "Branch "+v.run.Request.Branch), draw.Age(v.run.Request.OpenedAt)))
	case v.run.Destination != "":
		return draw.In(t.Link, "This run is bound for the catalog "+v.env.Workspace.Abbreviate(v.run.Destination)+".")
	case v.run.Foreign:
		return draw.In(t.Warning, "! Another tool applied this run. R previews its rollback.")
	}
	return draw.Span{}
}

func (v *runView) bannerRows(width, most int) []string {
	banner := v.banner()
	rows := draw.Wrap(visible.Line(banner.Text), width-2)
	for i, text := range rows {
		rows[i] = draw.Spans{draw.In(banner.Style.With(v.env.Theme.Strong), " "+text)}.Fit(width).Render()
	}
	return rows[:min(len(rows), most)]
}

// status says what stands between the reviewer and the next write.
func (v *runView) status() draw.Spans {
	t := v.env.Theme
	switch {
	case !v.judged && !v.run.Glimpsed || v.problem != nil || v.run.State == model.RunDismissed:
		return nil
	case v.run.State == model.RunApplied || v.run.State == model.RunInterrupted:
		return draw.Spans{stateOf(t, v.run.State), draw.In(t.Accent, "  R"), draw.Plain(" roll back")}
	case v.run.State == model.RunRequested:
		return draw.Spans{stateOf(t, v.run.State), draw.Plain(" " + v.run.Request.State)}
	}
	verb := " apply: "
	if v.run.Destination != "" {
		verb = " promote: "
	}
	if v.lock != "" {
		return draw.Spans{draw.In(t.Muted, "A"+verb+v.lock)}
	}
	return draw.Spans{draw.In(t.Accent, "A"), draw.In(t.Good.With(t.Strong), verb+"ready")}
}

func (v *runView) drawReading(box draw.Box) screen.Frame {
	t, p := v.env.Theme, v.page
	switch {
	case v.source != nil:
		return screen.Frame{Rows: v.source.draw(box)}
	case p == nil || p.text == nil:
		return screen.Frame{Rows: pager.New(t, v.placeholder()).Draw(box)}
	}

	p.text.Fit(box)
	box.Title, box.Status = v.pageTitle(box.Width-4), v.pageStatus()
	frame := screen.Frame{Rows: p.text.Draw(box)}
	expose := p.text.Exposure()
	if expose != nil || v.awaitsSeen() && p.allShown() {
		frame.Painted = func() {
			if expose != nil {
				expose()
			}
			v.noteSeen(p)
		}
	}
	return frame
}

func (v *runView) placeholder() []pager.Line {
	t := v.env.Theme
	switch {
	case v.problem != nil:
		return pager.Failure(t, v.problem)
	case !v.judged && !v.run.Glimpsed:
		return pager.Paragraph(t.Muted, "Judging the run…")
	case v.page != nil:
		return nil
	}
	return []pager.Line{
		{}, {Text: "No proposals.", Style: t.Strong}, {},
		{Text: "After a retrospective, that is a normal result: most work teaches nothing that is worth a change."}, {},
		{Text: "If none has been run, m asks the model. A proposal that comes later shows here."},
	}
}

func (v *runView) pageTitle(width int) draw.Spans {
	t, s := v.env.Theme, v.page.sheet
	var facts draw.Spans
	if s.Change.Before != s.Change.After {
		facts = append(facts, draw.In(t.Muted, " · "+s.Diff.Stat()))
	}
	switch {
	case s.Arriving || v.page.item.Pending:
	case s.Verdict.Passed:
		facts = append(facts, draw.In(t.Muted, " · "), draw.In(t.Good, "passed the gate"))
	default:
		facts = append(facts, draw.In(t.Muted, " · "), draw.In(t.Bad.With(t.Strong), "refused by the gate"))
	}
	name := cmp.Or(s.Diff.Path, s.Proposal.TargetPath, v.page.item.File)
	if draw.Width(name) > width-facts.Width() {
		name = shortName(name)
	}
	const leastName = 12
	if width-facts.Width() < leastName && len(facts) > 2 {
		facts = facts[1:]
	}
	return append(draw.Spans{draw.In(t.Strong, name)}.Cut(max(width-facts.Width(), leastName)), facts...)
}

func (v *runView) pageStatus() draw.Spans {
	t, p, item := v.env.Theme, v.page, v.selected()
	rows, arrow := p.text.Ahead(p.mustShow)
	switch choice := item.Choice(); {
	case p.stale || item.Arriving || item.Pending:
		return nil
	case choice == model.Rejected && item.Mark.Reason != "":
		return draw.Spans{standingOf(t, v.run, item), draw.Plain(": " + item.Mark.Reason)}
	case choice != "" || v.run.Frozen() != "":
		return draw.Spans{standingOf(t, v.run, item)}
	case rows > 0:
		return draw.Spans{draw.In(t.Warning, fmt.Sprintf("%s not yet shown %s", draw.Count(rows, "row"), arrow))}
	}
	return draw.Spans{draw.In(t.Good, "all shown")}
}
