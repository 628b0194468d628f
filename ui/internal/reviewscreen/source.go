package reviewscreen

import (
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// sourceView is a piece of evidence, read a page at a time as the user scrolls.
type sourceView struct {
	env    screen.Env
	run    model.RunRef
	source model.Source
	text   *pager.Pager
	// read counts the lines that are in text.
	read          int
	more, loading bool
}

// listedSource is an entry of the evidence pane.
type listedSource struct {
	model.Source
	missing bool
	// uncitable marks the proposers' own room, which is there to be read and is no evidence.
	uncitable bool
}

func sourcesOf(run model.Run) []listedSource {
	var sources []listedSource
	for _, s := range run.Manifest.Present {
		sources = append(sources, listedSource{Source: s})
	}
	for _, s := range run.Manifest.Missing {
		sources = append(sources, listedSource{Source: s, missing: true})
	}
	if run.Room.Path != "" {
		sources = append(sources, listedSource{Source: run.Room, uncitable: true})
	}
	return sources
}

func (v *runView) openSource() {
	t := v.env.Theme
	source := v.sources[v.evidence.At()]
	lines := v.sourceHeading(source.Source)
	if source.missing {
		lines = slices.Concat(lines, pager.Paragraph(themes.Style{}, source.Reason, draw.In(t.Warning, "Missing  ")))
	}
	if source.Closed {
		lines = slices.Concat(lines, pager.Paragraph(themes.Style{}, closedSource, draw.In(t.Warning, "Not read  ")))
	}
	v.source = &sourceView{env: v.env, run: v.run.RunRef, source: source.Source, text: pager.New(t, lines), more: !source.missing && !source.Closed}
	v.focus = readingPane
	v.source.load()
}

const closedSource = "The agent listed this file as evidence, and it is outside the project and its logs. " +
	"Press Y to read it. Its cited lines are then shown and kept, and a model that you ask about this run can read it too."

// unclose opens the closed source that is on screen.
func (v *runView) unclose() {
	s := v.source
	work.Write(v.env.Queue, func() (struct{}, error) { return struct{}{}, v.env.Workspace.OpenSource(s.run, s.source) }, func(_ struct{}, err error) {
		if err != nil {
			v.env.Fail(err)
			return
		}
		s.source.Closed, s.more = false, true
		s.text = pager.New(v.env.Theme, v.sourceHeading(s.source))
		s.load()
		v.refresh()
	})
}

func (v *runView) sourceHeading(source model.Source) []pager.Line {
	return []pager.Line{{Text: source.Kind + " · " + v.env.Workspace.Abbreviate(source.Path), Style: v.env.Theme.Muted}, {}}
}

func (s *sourceView) load() {
	if !s.more || s.loading {
		return
	}
	s.loading = true
	type page struct {
		lines []model.SourceLine
		more  bool
	}
	first, source := s.read+1, s.source
	work.Aside(s.env.Queue, func() (p page, err error) {
		p.lines, p.more, err = s.env.Workspace.SourcePage(s.run, source, first)
		return p, err
	}, func(p page, err error) {
		t := s.env.Theme
		s.loading, s.more, s.read = false, p.more, s.read+len(p.lines)
		s.text.Append(sourceLines(t, p.lines))
		if err != nil {
			s.text.Append(pager.Failure(t, err))
		} else if s.read == 0 {
			s.text.Append(pager.Paragraph(t.Muted, "The file is empty."))
		}
	})
}

func (s *sourceView) Move(rows int) {
	if s.text.Move(rows); s.text.NearEnd() {
		s.load()
	}
}

func (s *sourceView) PageSize() int { return s.text.PageSize() }

func (s *sourceView) draw(box draw.Box) []string {
	t := s.env.Theme
	box.Title = draw.Spans{draw.In(t.Strong, s.source.Label)}
	if s.more && s.read > 0 {
		box.Status = draw.Spans{draw.In(t.Muted, "first "+draw.Count(s.read, "line")+"; more load as you scroll")}
	}
	return s.text.Draw(box)
}

// citedTurns returns where the page's citations point into logs.
func (v *runView) citedTurns() []model.TurnRef {
	if v.page == nil {
		return nil
	}
	var turns []model.TurnRef
	for _, e := range v.page.item.Excerpts {
		at := slices.IndexFunc(v.run.Manifest.Present, func(s model.Source) bool { return s.Label == e.Citation.Source })
		if line := slices.IndexFunc(e.Lines, func(l model.SourceLine) bool { return l.FromLog }); at >= 0 && line >= 0 {
			turns = append(turns, model.TurnRef{File: v.run.Manifest.Present[at].Path, Line: e.Lines[line].Number})
		}
	}
	return turns
}

func (v *runView) openCited() {
	turns := v.citedTurns()
	v.env.ShowLog(turns[v.page.opened%len(turns)])
	v.page.opened++
}
