package logcache

import (
	"context"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// mark is a lesson.Mark with nothing in it to mask.
type mark struct {
	turnLine, stepLine int
	isSign             bool
	failures           []transcript.Failure
}

func marksOf(t *model.Turn) (marks []mark) {
	for _, m := range lesson.Marks(t) {
		var failures []transcript.Failure
		for _, key := range m.FailureKeys {
			failures = append(failures, transcript.FailureOf(key))
		}
		marks = append(marks, mark{t.Line, m.Line, m.IsSign, failures})
	}
	return marks
}

// takeMarks is given each turn of a log in order, once it is admitted or not. It sums up the marks of the steps that are left.
func (l *log) takeMarks(s *transcript.Span) (all mark) {
	for ; len(l.marks) > 0 && l.marks[0].turnLine == s.Line; l.marks = l.marks[1:] {
		m := l.marks[0]
		if slices.ContainsFunc(s.Steps, func(step model.Step) bool { return step.Line == m.stepLine }) {
			all.isSign, all.failures = all.isSign || m.isSign, append(all.failures, m.failures...)
		}
	}
	return all
}

// failuresIn returns the failures of some logs. The pass that follows says what could not be read.
func (c *Cache) failuresIn(paths []string) (failures transcript.Failures) {
	var seen transcript.Seen
	for l := range c.logs(context.Background(), paths, pass{adds: marks}) {
		l.each(new(transcript.Report), func(s *transcript.Span) bool {
			isOwn := seen.Admit(s)
			if m := l.takeMarks(s); isOwn {
				failures.Add(&s.Turn, m.failures)
			}
			return true
		})
	}
	return failures
}

func (w *writer) mark(m mark) {
	w.number(int64(m.turnLine), int64(m.stepLine))
	w.flags(m.isSign)
	w.number(int64(len(m.failures)))
	for _, f := range m.failures {
		w.number(int64(f))
	}
}

func (r *reader) mark() mark {
	m := mark{int(r.number()), int(r.number()), r.flag(), make([]transcript.Failure, r.number())}
	for i := range m.failures {
		m.failures[i] = transcript.Failure(r.number())
	}
	return m
}
