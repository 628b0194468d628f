package transcript

import (
	"errors"
	"fmt"
	"os"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

// Report is what a scan could not read.
type Report struct {
	// Skipped counts lines, and First holds the first few. A captured line that is whole at both ends is looked into
	// only if it could match, so with a filter there may be more.
	Skipped int
	First   []model.SkippedLine
	// Problems has an error for each file that could not be read to its end, or is no log.
	Problems []error
}

// Scan streams the turns of some logs that match a query, file by file, until yield returns false. Each tool call comes once.
// It parses only the captured lines that could match. Repeated failures are marked only if the query asks for lessons.
// Below logline.Full, turns come without most of their text, and sooner.
func Scan(paths []string, q query.Query, detail logline.Detail, yield func(model.Turn) bool) Report {
	var failures Failures
	if q.AsksForLessons() {
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
				return Report{Problems: []error{fmt.Errorf("%s: is:lesson reads a log twice, so it needs a file and not a pipe", path)}}
			}
		}
		scan(paths, query.Query{}, logline.Outline, func(s *Span) bool {
			failures.Add(&s.Turn, FailuresOf(&s.Turn))
			return true
		})
	}
	if q.ReadsText() {
		detail = logline.Full
	}
	var facts query.Facts
	return scan(paths, q, detail, func(s *Span) bool {
		if q.AsksForLessons() {
			s.Lessons = failures.Lessons(&s.Turn)
		}
		facts = query.FactsOf(&s.Turn)
		if !q.Match(&facts, (*decoded)(&s.Turn)) {
			return true
		}
		if !q.AsksForLessons() && detail > logline.Outline {
			s.Lessons = Lessons(&s.Turn)
		}
		return yield(s.Turn)
	})
}

// Skim is Scan for a caller that picks its own turns and needs no lessons. The query only spares it the captured lines
// that cannot match.
func Skim(paths []string, q query.Query, detail logline.Detail, yield func(*model.Turn) bool) Report {
	return scan(paths, q, detail, func(s *Span) bool { return yield(&s.Turn) })
}

// decoded is a turn as a query.Text.
type decoded model.Turn

func (*decoded) Raw() []byte         { return nil }
func (d *decoded) Turn() *model.Turn { return (*model.Turn)(d) }

// ErrNoLog says that no line of a file is of a known format.
var ErrNoLog = fmt.Errorf("not a log of %s, which have one JSON object on each line", hosts.NamesWithLogs())

func scan(paths []string, q query.Query, detail logline.Detail, yield func(*Span) bool) (report Report) {
	const listed = 5
	var wanted func([]byte) bool
	if q.HasNeedles() {
		wanted = q.MayMatch
	}
	var seen Seen
	for more := true; more && len(paths) > 0; paths = paths[1:] {
		s, err := Open(paths[0])
		if err != nil {
			report.Problems = append(report.Problems, err)
			continue
		}
		before := report
		r := Reading{File: paths[0], Detail: detail, Wanted: wanted, Skip: func(l model.SkippedLine) {
			report.Skipped++
			if len(report.First) < listed {
				report.First = append(report.First, l)
			}
		}}
		err = errors.Join(r.Read(s, s.size(), func(span *Span) bool {
			more = !seen.Admit(span) || yield(span)
			return more
		}), s.Close())
		if err == nil && r.IsNoLog() {
			report, err = before, ErrNoLog
		}
		if err != nil {
			report.Problems = append(report.Problems, fmt.Errorf("%s: %w", paths[0], err))
		}
	}
	return report
}
