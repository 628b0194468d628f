package draft

import (
	"context"
	"errors"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
)

// RefreshRequests asks what has become of the open requests, and advances their cards.
func (s *Service) RefreshRequests(ctx context.Context) error {
	var failures []error
	for _, state := range run.StatesIn(s.project.RunStates()) {
		r, err := state.Request()
		if err == nil && r.Run.ID != "" {
			// The card follows even if the forge does not answer: a kill may have left it a step behind.
			err = errors.Join(s.catalog.Refresh(ctx, state, r), s.cards.Drafts().Follow(r.Run, model.RunRequested))
		}
		if err != nil && (len(failures) == 0 || failures[len(failures)-1].Error() != err.Error()) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}
