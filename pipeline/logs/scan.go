package logs

import (
	"errors"
	"fmt"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

// CheckFilter says what is wrong with a filter of the logs, if anything.
func CheckFilter(filter string) error {
	_, err := query.Parse(filter, time.Now())
	return err
}

// Scan says what one pass over some logs met.
type Scan struct {
	Files, Matches int
	Skipped        model.Skips
	Looked         []string
}

// CountTurns counts the turns that match a filter. Here and below, the logs that can be read are, whatever the error.
func (s *Service) CountTurns(paths []string, filter string) (Scan, error) {
	return s.scan(paths, filter, logline.Outline, func(model.Turn) bool { return true })
}

// EachRow streams what a list shows of the turns that match a filter, masked, until yield returns false.
func (s *Service) EachRow(paths []string, filter string, yield func(model.Turn) bool) (Scan, error) {
	return eachMasked(s, paths, filter, logline.Brief, transcript.MaskedRow, yield)
}

// EachRecord streams the turns that match a filter as masked lines of the capture format, with where each was found.
func (s *Service) EachRecord(paths []string, filter string, yield func(line []byte) bool) (Scan, error) {
	q, _ := query.Parse(filter, time.Now()) // scan says what is wrong
	return eachMasked(s, paths, filter, logline.Full, func(t model.Turn) []byte {
		r := transcript.MaskedRecord(t)
		r.File, r.Line = t.File, t.Line
		if q.AsksForLessons() {
			for _, l := range transcript.MaskedRow(t).Lessons {
				r.Lessons = append(r.Lessons, transcript.RecordLesson(l))
			}
		}
		return r.JSON()
	}, yield)
}

// eachMasked masks on every core, since that takes longer than reading does.
func eachMasked[T any](
	s *Service, paths []string, filter string, detail logline.Detail, mask func(model.Turn) T, yield func(T) bool,
) (scan Scan, err error) {
	turns := func(next func(model.Turn) bool) { scan, err = s.scan(paths, filter, detail, next) }
	parallel.Stream(turns, mask)(yield)
	return scan, err
}

func (s *Service) scan(paths []string, filter string, detail logline.Detail, yield func(model.Turn) bool) (Scan, error) {
	q, err := query.Parse(filter, time.Now())
	if err != nil {
		return Scan{}, fmt.Errorf("bad filter %w", err)
	}
	found := s.cache.Find(s.Finder(paths))
	scan := Scan{Files: len(found.Files), Looked: found.Looked}
	files, findErr := pathsOf(found)
	report := s.cache.Scan(files, q, detail, func(t model.Turn) bool {
		scan.Matches++
		return yield(t)
	})
	scan.Skipped = model.Skips{Count: report.Skipped, First: report.First}
	for i, l := range report.First {
		scan.Skipped.First[i].Reason = scrub.Cut(l.Reason, 200)
	}
	return scan, errors.Join(findErr, errors.Join(report.Problems...))
}
