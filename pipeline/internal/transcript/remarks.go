package transcript

import (
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// queued is a remark as it was typed. The log does not say which entry leaves the queue, so absorbed is only likely.
type queued struct {
	model.Remark
	absorbed bool
}

// remark follows what a person types during a turn. It shows where it was typed, unless a later line has it again.
func (a *assembler) remark(l *line, e *logline.Event) {
	if e.Kind == logline.Absorbed || e.Kind == logline.Dequeued {
		for _, s := range a.open {
			for i := range s.queue {
				s.queue[i].absorbed = e.Kind == logline.Absorbed
			}
		}
		return
	}
	if e.Kind != logline.Queued {
		a.unqueue(l, e)
	}
	if e.Kind == logline.Withdrawn || e.Kind == logline.Queued && len(a.open) == 0 { // the latter is the first prompt
		return
	}
	s := a.current(l)
	remark := model.Remark{Text: e.Text, Line: l.Line, After: len(s.Steps)}
	s.Remarks = append(s.Remarks, remark)
	if e.Kind == logline.Queued {
		s.queue = append(s.queue, queued{Remark: remark})
	}
}

// unqueue removes the queued remarks that an event repeats. It may join several, each on lines of its own.
func (a *assembler) unqueue(l *line, e *logline.Event) {
	rest := ""
	for _, s := range slices.Backward(a.open) {
		for i, q := range slices.Backward(s.queue) {
			if rest == "" {
				rest = "\n" + strings.TrimPrefix(e.Text, logline.OwnCommand) + "\n"
			}
			before, after, found := strings.Cut(rest, "\n"+strings.TrimPrefix(q.Text, logline.OwnCommand)+"\n")
			if !found || q.absorbed && e.Kind == logline.Prompt {
				continue
			}
			rest = before + "\n" + after
			s.queue = slices.Delete(s.queue, i, i+1)
			s.Remarks = slices.DeleteFunc(s.Remarks, func(r model.Remark) bool { return r == q.Remark })
			s.End = l.end // so that the turn reads the same on its own
		}
	}
}

// answer takes in what the agent says. What it said before becomes a note, unless this only logs that again.
func (s *Span) answer(l *line, e *logline.Event) {
	isNew := e.Text != s.Answer && (len(s.Steps) > s.answerAfter || !strings.HasPrefix(e.Text, s.Answer))
	if isNew && s.Answer != "" {
		s.Notes = append(s.Notes, model.Remark{Text: s.Answer, Line: s.answerLine, After: s.answerAfter})
	}
	if isNew || s.Answer == "" {
		s.answerLine, s.answerAfter = l.Line, len(s.Steps)
	}
	s.Answer, s.answerSize, s.Error, s.fresh = e.Text, e.ID, "", false
}
