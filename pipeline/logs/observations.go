package logs

import (
	"cmp"
	"context"
	"errors"

	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
)

// Observations returns what the logs at paths show, or with none the root's, each call and prompt once.
// progress, which may be nil, is told how many bytes are read. The logs that can be read are, whatever the error.
func (s *Service) Observations(
	ctx context.Context, paths []string, progress func(done, total int64),
) (*lesson.Evidence, error) {
	files, err := s.Files(paths)
	all, problems := s.cache.Observations(ctx, files, progress)
	return all, cmp.Or(ctx.Err(), errors.Join(err, errors.Join(problems...)))
}
