package reviewscreen

import (
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// sourceView is a piece of evidence, read a page at a time as the user scrolls.
type sourceView struct {
	env     screen.Env
	service *review.Evidence
	run     model.RunRef
	source  listedSource
	text    *pager.Pager
	// read counts the lines that are in text.
	read          int
	more, loading bool
}

const closedSource = "The agent listed this file as evidence, and it is outside the project and its logs. " +
	"Press Y to read it. Its cited lines are then shown and kept, and a model that you ask about this run can read it too."

// begin shows the source from its start.
func (s *sourceView) begin() {
	t := s.env.Theme
	lines := []pager.Line{{Text: s.source.Kind + " · " + s.env.Project.Abbreviate(s.source.Path), Style: t.Muted}, {}}
	if s.source.missing {
		lines = append(lines, pager.Paragraph(themes.Style{}, s.source.Reason, draw.In(t.Warning, "Missing  "))...)
	}
	if s.source.Closed {
		lines = append(lines, pager.Paragraph(themes.Style{}, closedSource, draw.In(t.Warning, "Not read  "))...)
	}
	s.text = pager.New(t, lines)
	s.more = !s.source.missing && !s.source.Closed
	s.load()
}

// allow records that the user lets a closed source be read, and shows it.
func (s *sourceView) allow(allowed func()) {
	work.Write(s.env.Queue, func() (struct{}, error) {
		return struct{}{}, s.service.Open(s.run, s.source.Source)
	}, func(_ struct{}, err error) {
		if err != nil {
			s.env.Fail(err)
			return
		}
		s.source.Closed = false
		s.begin()
		allowed()
	})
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
	first, source := s.read+1, s.source.Source
	work.Background(s.env.Queue, func() (p page, err error) {
		p.lines, p.more, err = s.service.Page(s.run, source, first)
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
	s.text.Move(rows)
	if s.text.NearEnd() {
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
