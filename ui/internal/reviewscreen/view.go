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
	side := min(width/5+14, 44)
	if v.zoomed {
		side = 0
	}
	v.readingWidth = width - side
	frame := v.drawReading(draw.Box{Width: width - side, Height: height, Focused: v.focus == readingPane})
	if side > 0 {
		frame.Rows = draw.Beside(v.drawSidebar(side, height), frame.Rows)
	}
	frame.Rows = slices.Concat(banner, frame.Rows)
	frame.Status = v.status()
	return frame
}

// drawSidebar gives the proposals the rows that they need, and the evidence at least a third.
func (v *runView) drawSidebar(width, height int) []string {
	if v.run.Kind.IsMade() {
		return v.proposals.draw(draw.Box{Width: width, Height: height, Focused: v.focus == proposalsPane}, v.unstepped)
	}
	var rivals []string
	if v.page != nil && height >= 9 { // three boxes, of a row each
		rivals = v.page.rivals.draw(v.env.Theme, width, max(height/4, 3))
	}
	height -= len(rivals)
	upper := min(v.proposals.height(), height-min(max(height/3, 3), v.evidence.height()))
	return slices.Concat(
		v.proposals.draw(draw.Box{Width: width, Height: upper, Focused: v.focus == proposalsPane}, v.unstepped),
		rivals,
		v.evidence.draw(draw.Box{Width: width, Height: height - upper, Focused: v.focus == evidencePane}),
	)
}

// banner says what the reviewer must know before reading on.
func (v *runView) banner() draw.Span {
	t, item := v.env.Theme, v.proposals.selected()
	switch {
	case v.run.State == model.RunInterrupted:
		return draw.In(t.Bad, "! A write of this run was interrupted, so its files may be half changed. R rolls it back.")
	case v.run.State == model.RunDismissed:
		return draw.In(t.Muted, strings.TrimSpace("This run is dismissed; D reopens it. "+v.run.Reason))
	case v.run.Problem != "" && v.page != nil:
		return draw.In(t.Bad, "! "+v.run.Problem)
	case v.page != nil && v.page.stale && item.File != v.page.item.File:
		return draw.In(t.Warning, "! This "+v.run.Kind.Noun()+" is gone from the run. r moves on.")
	case v.page != nil && v.page.stale && v.run.Kind.IsMade():
		return draw.In(t.Warning, "! This file has changed again. r shows it as it is now.")
	case v.page != nil && v.page.stale:
		return draw.In(t.Warning, "! This proposal, its target or its verdict changed on disk. r shows it as it is now.")
	case item.Lapse() != "" && item.Revision.Number == 0 && v.run.Frozen() == "":
		return draw.In(t.Warning, fmt.Sprintf("! Your decision has lapsed: %s. Review it again.", item.Lapse()))
	case awaitsPutBack(v.run):
		return draw.In(t.Warning, "Nothing is put back yet. Decide on every change, then confirm with A.")
	case v.page != nil && v.page.text != nil && mayEdit(v, item):
		return draw.In(t.Accent, "Agents may not change "+v.page.shown.Diff.Path+". Press O to make this edit yourself.")
	case v.run.From == model.FromLesson && isWritten(v.run):
		return draw.In(t.Good, "The fix is in. Lessons will show whether it happens again.")
	case v.run.ManifestProblem != "":
		return draw.In(t.Warning, "! "+v.run.ManifestProblem)
	case v.run.State == model.RunRequested:
		r := v.run.Request
		return draw.In(t.Link, cmp.Or(r.URL, "Branch "+r.Branch)+" · opened "+draw.Age(r.OpenedAt))
	case v.run.Destination != "":
		return draw.In(t.Link, "This run is bound for the catalog "+v.env.Project.Abbreviate(v.run.Destination)+".")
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
	case !v.judged && !v.run.Partial || v.problem != nil || v.run.State == model.RunDismissed:
		return nil
	case v.run.State == model.RunRequested:
		return draw.Spans{stateOf(t, v.run.State), draw.Plain(" " + v.run.Request.State)}
	case v.run.Frozen() != "":
		return draw.Spans{stateOf(t, v.run.Standing())}
	case isReported(v):
		return draw.Spans{draw.In(t.Good, "✓ reported")}
	case v.lock == "":
		return draw.Spans{draw.In(t.Good.With(t.Strong), "ready to "+v.wording().confirm)}
	case len(v.run.Items) > 1:
		return draw.Spans{draw.In(t.Muted, v.lock)}
	}
	return nil
}

func (v *runView) drawReading(box draw.Box) screen.Frame {
	t, p := v.env.Theme, v.page
	switch {
	case v.evidence.open != nil:
		return screen.Frame{Rows: v.evidence.open.draw(box)}
	case p == nil || p.text == nil:
		return screen.Frame{Rows: pager.New(t, v.placeholder()).Draw(box)}
	}

	p.text.Fit(box)
	item := v.proposals.selected()
	box.Title, box.Status = p.title(t, item.Outcome, box.Width-4), p.status(t, v.run, item)
	frame := screen.Frame{Rows: p.text.Draw(box)}
	expose := p.text.Exposure()
	if expose != nil || v.awaitsSeen() && p.objectionsShown() {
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
	case !v.judged && !v.run.Partial:
		return pager.Paragraph(t.Muted, "Judging the run…")
	case v.page != nil:
		return nil
	case v.run.Kind.IsMade():
		return pager.Placeholder(t, nil, "Nothing to review.", "No agent file has a change that waits for you.")
	}
	return []pager.Line{
		{}, {Text: "No proposals.", Style: t.Strong}, {},
		{Text: "If a model has read the logs, that is a normal result: most work teaches nothing that is worth a change."}, {},
		{Text: "If none has, m asks one. A proposal that comes later shows here."},
	}
}
