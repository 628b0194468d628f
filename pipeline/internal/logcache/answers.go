package logcache

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// EachOutline yields the turns of some logs without their text, each call once, until ctx ends.
// It returns what could not be read.
func (c *Cache) EachOutline(ctx context.Context, paths []string, yield func(*model.Turn)) []error {
	var seen transcript.Seen
	var report transcript.Report
	for l := range c.logs(ctx, paths, pass{}) {
		l.each(&report, func(s *transcript.Span) bool {
			if seen.Admit(s) {
				turn := s.Turn
				turn.Steps = slices.Clone(s.Steps)
				yield(&turn)
			}
			return true
		})
	}
	return report.Problems
}

// each yields the outlines of a log, repeats included, and adds to the report what could not be read.
func (l log) each(report *transcript.Report, yield func(*transcript.Span) bool) {
	if l.err != nil {
		report.Problems = append(report.Problems, l.err)
	}
	if l.entry == nil {
		return
	}
	report.Skipped += int(l.Now.Skipped)
	for _, line := range l.skipped[:min(len(l.skipped), transcript.ListedSkips-len(report.First))] {
		line.File = l.path
		report.First = append(report.First, line)
	}
	l.outlines.Each(l.path, yield)
}

// Observations returns what some logs show, each call and prompt once, and what could not be read.
// progress, which may be nil, is told how many bytes are done, by one goroutine at a time.
func (c *Cache) Observations(
	ctx context.Context, paths []string, progress func(done, total int64),
) (*lesson.Evidence, []error) {
	all := new(lesson.Evidence)
	var seen transcript.Seen
	var report transcript.Report
	for l := range c.logs(ctx, paths, pass{adds: observations, advance: counter(paths, progress)}) {
		l.each(&report, func(s *transcript.Span) bool {
			var shown []lesson.Observation
			if len(l.observed) > 0 && l.observed[0].Line == s.Line {
				shown, l.observed = l.observed[0].Observations, l.observed[1:]
			}
			for _, o := range admit(&seen, s, shown) {
				o.File, o.Session = l.path, cmp.Or(s.Session, o.Session) // a fork is known only beside its parent
				all.Add(&o)
			}
			return true
		})
	}
	all.Skipped = model.Skips{Count: report.Skipped, First: report.First}
	return all, report.Problems
}

// admit returns the observations of a turn that no other turn has given.
// A fork starts with a copy, which may end in the middle of a turn.
func admit(seen *transcript.Seen, s *transcript.Span, shown []lesson.Observation) []lesson.Observation {
	if !seen.Admit(s) {
		return nil
	}
	return slices.DeleteFunc(shown, func(o lesson.Observation) bool {
		isOwn := o.Line == s.Line && !seen.RepeatsPrompt(s) ||
			slices.ContainsFunc(s.Steps, func(step model.Step) bool { return step.Line == o.Line }) ||
			slices.ContainsFunc(s.Remarks, func(r model.Remark) bool { return r.Line == o.Line })
		return !isOwn
	})
}

// counter returns a pass's advance, which tells progress of each further thousandth.
func counter(paths []string, progress func(done, total int64)) func(int64) {
	if progress == nil {
		return nil
	}
	var mu sync.Mutex
	var done, told, total int64
	for _, path := range paths {
		s, _ := stampOf(path) // reading it says what is wrong
		total += s.Size
	}
	return func(n int64) {
		mu.Lock()
		defer mu.Unlock()
		done = min(done+n, total) // a log may have grown since
		if done > told && (done-told >= total/1000 || done == total) {
			told = done
			progress(done, total)
		}
	}
}
