package logcache

import (
	"context"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

// Scan is transcript.Scan, but reads only the turns that the indexes cannot rule out.
// At logline.Outline it yields outlines, which are good only until yield returns.
func (c *Cache) Scan(paths []string, q query.Query, detail logline.Detail, yield func(model.Turn) bool) transcript.Report {
	if q.MatchesAll() && detail > logline.Outline {
		return transcript.Scan(paths, q, detail, yield)
	}
	if q.ReadsText() {
		detail = logline.Full
	}
	p := pass{leaves: func(f transcript.Form) bool { return isBetterStreamed(f, q, detail) }}
	scanner, more := transcript.Scanner{Query: q, Detail: detail}, true
	if q.AsksForLessons() {
		if err := transcript.CanBeReadTwice(paths); err != nil {
			return transcript.Report{Problems: []error{err}}
		}
		scanner.Failures, p.adds = c.failuresIn(paths), marks
	}
	var text turnText
	var facts query.Facts
	for l := range c.logs(context.Background(), paths, p) {
		if l.entry == nil && l.err == nil {
			more = scanner.Matches(l.path, yield)
		}
		text = turnText{path: l.path, detail: detail, seen: &scanner.Seen, buffer: text.buffer}
		l.each(&scanner.Report, func(s *transcript.Span) bool {
			text.moveTo(s)
			isOwn := scanner.Seen.Admit(s)
			m := l.takeMarks(s)
			if !isOwn {
				return true
			}
			facts = query.FactsOf(&s.Turn)
			facts.Lesson = m.isSign || slices.ContainsFunc(m.failures, scanner.Failures.Repeated)
			if !q.Match(&facts, &text) {
				return text.err == nil
			}
			turn := &s.Turn
			if detail > logline.Outline {
				turn = text.Turn()
				turn.Session, turn.Lessons = s.Session, scanner.Failures.Lessons(turn)
			}
			more = text.err != nil || yield(*turn)
			return more && text.err == nil
		})
		if err := text.close(); err != nil {
			scanner.Problems = append(scanner.Problems, err)
		}
		if !more {
			break
		}
	}
	return scanner.Report
}

// isBetterStreamed holds for a log whose turns cannot be read at an offset, and for captured turns. Those are a line each,
// so most are passed over sooner than they are indexed, and their index is several times as large.
func isBetterStreamed(f transcript.Form, q query.Query, detail logline.Detail) bool {
	return !f.Plain && detail > logline.Outline || f.Captured && (q.HasNeedles() || !q.AsksForLessons())
}
