package logs

import (
	"cmp"
	"context"
	"errors"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

// Observations returns what the logs at paths show, or with none the root's, each call and prompt once.
// progress, which may be nil, is told how many bytes are read. The logs that can be read are, whatever the error.
func (s *Service) Observations(
	ctx context.Context, paths []string, progress func(done, total int64),
) (all []lesson.Observation, err error) {
	files, err := s.Files(paths)
	report := transcript.Skim(files, query.Query{}, logline.Full, func(t *model.Turn) bool {
		all = append(all, lesson.Observe(t)...)
		return ctx.Err() == nil
	})
	if progress != nil {
		progress(1, 1)
	}
	return all, cmp.Or(ctx.Err(), errors.Join(err, errors.Join(report.Problems...)))
}
