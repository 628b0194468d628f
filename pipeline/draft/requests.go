package draft

import (
	"context"
	"errors"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
)

// RefreshRequests asks what has become of the open requests, and advances their cards.
func (s *Service) RefreshRequests(ctx context.Context) error {
	var failures []error
	limited := false
	for _, state := range run.StatesIn(s.project.RunStates()) {
		r, err := state.Request()
		if err == nil && r.Run.ID != "" {
			if !limited {
				err = s.catalog.Refresh(ctx, state, r)
				limited = errors.Is(err, forge.ErrRateLimited)
			}
			// The card follows even if the forge does not answer: a kill may have left it a step behind.
			err = errors.Join(err, s.cards.Drafts().Follow(r.Run, model.RunRequested))
		}
		if err != nil && (len(failures) == 0 || failures[len(failures)-1].Error() != err.Error()) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}
