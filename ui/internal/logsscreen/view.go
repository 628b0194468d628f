package logsscreen

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/channel"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/turnview"
)

// Draw draws the screen.
func (s *Screen) Draw(width, height int) screen.Frame {
	t := s.env.Theme
	upper := draw.Box{Width: width, Height: height, Focused: true, Title: s.title(), Status: s.status()}
	switch {
	case s.snapshot.len() == 0:
		return screen.Frame{Rows: pager.New(t, s.placeholder()).Draw(upper)}
	case s.reading:
		return screen.Frame{Rows: s.drawDetail(draw.Box{Width: width, Height: height, Focused: true})}
	}
	upper.Height = min(s.snapshot.len()+2, (height-1)*11/20)
	lower := draw.Box{Width: width, Height: height - 1 - upper.Height}
	chart := []string{s.chart(width).Render()}
	return screen.Frame{Rows: slices.Concat(chart, s.cursor.Draw(t, upper, s.row), s.drawDetail(lower))}
}

func (s *Screen) title() draw.Spans {
	t, found := s.env.Theme, s.snapshot
	name := "Logs"
	if len(s.paths) == 1 {
		name = filepath.Base(s.paths[0])
	}
	count := humanize.Comma(int64(found.len()))
	if found.query != "" {
		count += " of " + humanize.Comma(int64(found.progress.Turns))
	}
	title := draw.Title(t, name, count+" turns")
	if s.query != "" {
		title = append(title, draw.In(t.Muted, " · "), draw.In(t.Accent, s.query))
	}
	return title
}

func (s *Screen) status() draw.Spans {
	t, p := s.env.Theme, s.snapshot.progress
	var status draw.Spans
	if s.snapshot.len() > 0 && p.Done && p.Skipped+len(p.Problems) == 0 {
		status = legend(t)
	}
	if n := p.Skipped; n > 0 {
		status = append(status, draw.In(t.Warning, draw.Count(n, "line")+" skipped · "))
	}
	if n := len(p.Problems); n > 0 {
		status = append(status, draw.In(t.Bad, draw.Count(n, "file")+" unreadable · "))
	}
	switch {
	case !p.Done && p.Total > 0:
		return slices.Concat(status, draw.Spans{draw.In(t.Muted, "indexing ")}, draw.Bar(t, p.Read, p.Total, 12),
			draw.Spans{draw.In(t.Muted, fmt.Sprintf(" %d%%", 100*p.Read/p.Total))})
	case s.snapshot.selection == nil || s.query != s.snapshot.query || !s.snapshot.selection.Complete():
		return append(status, draw.In(t.Muted, "searching…"))
	case s.following:
		return append(status, draw.In(t.Good, "following"))
	}
	return append(status, draw.In(t.Muted, "paused"))
}

// legend explains the signs in the rows.
func legend(t *themes.Theme) draw.Spans {
	signs := draw.Spans{draw.In(t.Warning, "★"), draw.In(t.Muted, " lesson  ")}
	for _, d := range []model.Disposition{model.Ran, model.Failed, model.Denied, model.Unknown} {
		signs = append(signs, turnview.Sign(t, d), draw.In(t.Muted, " "+string(d)+"  "))
	}
	return signs
}

func (s *Screen) placeholder() []pager.Line {
	t, p := s.env.Theme, s.snapshot.progress
	switch {
	case !p.Done:
		return nil
	case p.Turns > 0:
		return []pager.Line{{}, {Text: "No turn matches. Esc drops the filter.", Style: t.Strong}}
	}
	lines := []pager.Line{{}, {Text: "No turns yet.", Style: t.Strong}, {}}
	for _, problem := range p.Problems {
		lines = append(lines, pager.Line{Text: problem, Style: t.Bad})
	}
	lines = append(lines, pager.Line{Text: "Each request that you make of an agent in this project shows here, with its steps. " +
		"The logs were looked for in:"})
	for _, place := range s.snapshot.places {
		lines = append(lines, pager.Line{Text: "  " + place, Style: t.Muted})
	}
	return append(lines, pager.Line{}, pager.Line{Text: "If your agent works in another folder, start refine-tui there. To read any log:"},
		pager.Line{Text: "  refine-tui logs PATH", Style: t.Code})
}

// chart draws turns over time. Where a quarter or more had a problem, the bar takes the colour of one.
func (s *Screen) chart(width int) draw.Spans {
	const day = "Jan _2 15:04"
	t := s.env.Theme
	activity := s.snapshot.selection.Activity(width - 2*len(day) - 4)
	if activity.From.IsZero() || len(activity.Turns) == 0 {
		return draw.Spans{}.Fit(width)
	}
	bars, most := []rune(" ▁▂▃▄▅▆▇█"), max(slices.Max(activity.Turns), 1)
	chart := draw.Spans{draw.In(t.Muted, " "+activity.From.Local().Format(day)+" ")}
	for i, turns := range activity.Turns {
		style := t.Link
		if 4*activity.Problems[i] >= turns {
			style = t.Bad
		}
		chart = append(chart, draw.In(style, string(bars[(turns*8+most-1)/most])))
	}
	return append(chart, draw.In(t.Muted, " "+activity.To.Local().Format(day))).Fit(width)
}

func (s *Screen) row(i, width int) []draw.Spans {
	t := s.env.Theme
	turn, known := s.snapshot.rows[i]
	if !known {
		return []draw.Spans{{draw.In(t.Muted, " …")}}
	}
	when, star := draw.Spaces(12), "  "
	if !turn.At.IsZero() {
		when = turn.At.Local().Format("Jan _2 15:04")
	}
	if len(turn.Lessons) > 0 {
		star = " ★"
	}
	row := slices.Concat(
		draw.Spans{draw.In(t.Muted, when+" ")}, draw.Spans{draw.In(t.Link, channel.Title(turn.Channel))}.Fit(min(max(width/7, 11), 16)),
		draw.Spans{draw.In(t.Warning, star), draw.Plain(" " + strings.Join(strings.Fields(turn.Request), " "))},
	)
	return []draw.Spans{row.Against(strip(t, turn.Steps, min(width/6, 24)), width)}
}

// strip gives each step a cell. Where steps have to share one, a problem wins it.
func strip(t *themes.Theme, steps []model.Step, width int) draw.Spans {
	cells := draw.Spans{draw.Plain(" ")}
	for cell, n := 0, min(len(steps), width); cell < n; cell++ {
		shared := steps[cell*len(steps)/n : (cell+1)*len(steps)/n]
		worst := max(slices.IndexFunc(shared, func(s model.Step) bool { return s.Disposition.IsProblem() }), 0)
		cells = append(cells, turnview.Sign(t, shared[worst].Disposition))
	}
	return cells.Fit(width + 1)
}

func (s *Screen) drawDetail(box draw.Box) []string {
	t, d := s.env.Theme, &s.detail
	if d.text == nil {
		return box.Around(t, nil)
	}
	facts := []string{draw.Count(len(d.turn.Steps), "step"), d.turn.User}
	if !d.turn.At.IsZero() {
		facts = append(facts, draw.Moment(d.turn.At))
	}
	if d.turn.Thread != "" {
		facts = append(facts, talkOf(d.turn)+" "+d.turn.Thread)
	}
	facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
	box.Title = draw.Title(t, channel.Title(d.turn.Channel), strings.Join(facts, " · "))
	place := fmt.Sprintf("%s:%d", s.env.Project.Abbreviate(d.turn.File), d.turn.Line)
	box.Status = draw.Spans{draw.In(t.Muted, draw.Tail(place, box.Width*2/3))}
	return d.text.Draw(box)
}
