package logsscreen

import (
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/turnview"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// detail is the selected turn, in full.
type detail struct {
	turn model.Turn
	text *pager.Pager
	// steps holds the line of text at which each step starts.
	steps []int
	whole bool
	// soughtLine is a line of the log whose step is to be scrolled to.
	soughtLine int
}

// loadDetail reads the selected turn, unless it is there already. A turn that grew is not swapped under its reader.
func (s *Screen) loadDetail() {
	d, at, selection := &s.detail, s.cursor.At(), s.snapshot.selection
	row, known := s.snapshot.rows[at]
	loaded := d.text != nil && d.turn.TurnRef == row.TurnRef && (s.reading || d.turn.LastLine == row.LastLine)
	if !known || row.TurnRef != s.selected() || loaded {
		return
	}
	work.Background(s.env.Queue.Single(&s.detailing, s.loadDetail), func() (model.Turn, error) {
		return selection.Turn(at)
	}, func(turn model.Turn, err error) {
		if row.TurnRef != s.selected() {
			s.loadDetail()
			return
		}
		d.turn = turn
		if err != nil {
			d.turn.TurnRef, d.turn.LastLine, d.steps = row.TurnRef, row.LastLine, nil
			d.text = pager.New(s.env.Theme, pager.Failure(s.env.Theme, err))
			return
		}
		line := d.soughtLine
		step := slices.IndexFunc(turn.Steps, func(step model.Step) bool {
			return line != turn.Line && line > 0 && (step.Line == line || step.ResultLine == line)
		})
		d.soughtLine = 0
		s.layOut(step)
	})
}

// layOut lays the turn out anew, scrolled to a step, or to its top for -1.
func (s *Screen) layOut(step int) {
	d := &s.detail
	layout := turnview.Of(s.env.Theme, d.turn, d.whole)
	d.text, d.steps = pager.New(s.env.Theme, layout.Lines), layout.Steps
	if step >= 0 {
		d.text.GoTo(d.steps[step])
	}
}

// stepAtTop returns the step that the top row belongs to, or -1 above the first.
func (d *detail) stepAtTop() int {
	after, _ := slices.BinarySearch(d.steps, d.text.TopLine()+1)
	return after - 1
}

func (s *Screen) unfold() {
	s.detail.whole = !s.detail.whole
	s.layOut(s.detail.stepAtTop())
}

// showRaw shows the turn's lines as the log has them, from the step at the top of the view on.
func (s *Screen) showRaw() {
	const most = 40
	turn, first := s.detail.turn, s.detail.stepAtTop()
	var numbers []int
	if first < 0 {
		numbers = append(numbers, turn.Line)
	}
	for _, step := range turn.Steps[max(first, 0):] {
		numbers = append(numbers, step.Line, step.ResultLine)
	}
	numbers = append(numbers, turn.LastLine)
	slices.Sort(numbers)
	numbers = slices.DeleteFunc(slices.Compact(numbers), func(n int) bool { return n == 0 })

	var lines []model.SkippedLine
	for _, n := range numbers[:min(len(numbers), most)] {
		lines = append(lines, model.SkippedLine{File: turn.File, Line: n})
	}
	s.showLines("Raw lines", lines, len(numbers))
}

func (s *Screen) showSkipped() {
	const most = 100
	skipped := s.logs.Skipped()
	s.showLines("Skipped lines", skipped[:min(len(skipped), most)], s.snapshot.progress.Skipped)
}

func (s *Screen) showLines(title string, places []model.SkippedLine, total int) {
	t, logs, problems := s.env.Theme, s.logs, s.snapshot.progress.Problems
	work.Background(s.env.Queue, func() (lines []pager.Line, _ error) {
		for _, problem := range problems {
			lines = append(lines, pager.Line{Text: problem, Style: t.Bad}, pager.Line{})
		}
		for _, at := range places {
			place := fmt.Sprintf("%s:%d", s.env.Project.Abbreviate(at.File), at.Line)
			heading := pager.Styled(draw.In(t.Accent, place), draw.In(t.Warning, "  "+at.Reason))
			heading.Stop = true
			raw, err := logs.RawLine(at.File, at.Line)
			body := pager.Paragraph(themes.Style{}, raw)
			if err != nil {
				body = pager.Failure(t, err)
			}
			lines = slices.Concat(lines, []pager.Line{heading}, body, []pager.Line{{}})
		}
		if total > len(places) {
			lines = append(lines, pager.Line{Text: "⋯ " + draw.Count(total-len(places), "more line"), Style: t.Muted})
		}
		return lines, nil
	}, func(lines []pager.Line, _ error) { screen.Read(s.env, title, lines) })
}
