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

// ListedSkips is how many skipped lines a Report lists.
const ListedSkips = 5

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
	if q.ReadsText() {
		detail = logline.Full
	}
	scanner := Scanner{Query: q, Detail: detail}
	if q.AsksForLessons() {
		if err := CanBeReadTwice(paths); err != nil {
			return Report{Problems: []error{err}}
		}
		Skim(paths, query.Query{}, logline.Outline, func(t *model.Turn) bool {
			failures, _ := FailuresOf(t)
			scanner.Failures.Add(t, failures)
			return true
		})
	}
	for _, path := range paths {
		if !scanner.Matches(path, yield) {
			break
		}
	}
	return scanner.Report
}

// CanBeReadTwice returns an error if a query for lessons cannot be answered of some logs.
func CanBeReadTwice(paths []string) error {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s: is:lesson reads a log twice, so it needs a file and not a pipe", path)
		}
	}
	return nil
}

// Skim is Scan for a caller that picks its own turns and needs no lessons. The query only spares it the captured lines
// that cannot match.
func Skim(paths []string, q query.Query, detail logline.Detail, yield func(*model.Turn) bool) Report {
	scanner := Scanner{Query: q, Detail: detail}
	for _, path := range paths {
		if !scanner.read(path, func(s *Span) bool { return yield(&s.Turn) }) {
			break
		}
	}
	return scanner.Report
}

// decoded is a turn as a query.Text.
type decoded model.Turn

func (*decoded) Raw() []byte         { return nil }
func (d *decoded) Turn() *model.Turn { return (*model.Turn)(d) }

// ErrNoLog says that no line of a file is of a known format.
var ErrNoLog = fmt.Errorf("not a log of %s, which have one JSON object on each line", hosts.NamesWithLogs())

// Scanner reads one log after another.
type Scanner struct {
	Query  query.Query
	Detail logline.Detail
	Seen   Seen
	// Failures must know all the logs beforehand, if the query asks for lessons.
	Failures Failures
	Report
}

// Matches is Scan for one more log. It reports whether to go on.
func (sc *Scanner) Matches(path string, yield func(model.Turn) bool) bool {
	var facts query.Facts
	return sc.read(path, func(s *Span) bool {
		if sc.Query.AsksForLessons() {
			s.Lessons = sc.Failures.Lessons(&s.Turn)
		}
		facts = query.FactsOf(&s.Turn)
		if !sc.Query.Match(&facts, (*decoded)(&s.Turn)) {
			return true
		}
		if sc.Detail > logline.Outline && !sc.Query.AsksForLessons() {
			s.Lessons = Lessons(&s.Turn)
		}
		return yield(s.Turn)
	})
}

func (sc *Scanner) read(path string, yield func(*Span) bool) bool {
	s, err := Open(path)
	if err != nil {
		sc.Problems = append(sc.Problems, err)
		return true
	}
	before, more := sc.Report, true
	r := Reading{File: path, Detail: sc.Detail, Skip: func(l model.SkippedLine) {
		sc.Skipped++
		if len(sc.First) < ListedSkips {
			sc.First = append(sc.First, l)
		}
	}}
	if sc.Query.HasNeedles() {
		r.Wanted = sc.Query.MayMatch
	}
	err = errors.Join(r.Read(s, s.size(), func(span *Span) bool {
		more = !sc.Seen.Admit(span) || yield(span)
		return more
	}), s.Close())
	if err == nil && r.IsNoLog() {
		sc.Report, err = before, ErrNoLog
	}
	if err != nil {
		sc.Problems = append(sc.Problems, fmt.Errorf("%s: %w", path, err))
	}
	return more
}
