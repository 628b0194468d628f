// Package inbox is what waits for a person: it watches for runs and cards, and tells the notify command of them.
package inbox

import (
	"context"
	"errors"

	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/internal/notify"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// Service is the inbox of a project.
type Service struct {
	runs    *review.Runs
	cards   *cards.Service
	notices *notify.Sender
}

// New returns an inbox.
func New(runs *review.Runs, all *cards.Service, notices *notify.Sender) *Service {
	return &Service{runs, all, notices}
}

// Announce gives the notify command each waiting run and open card that it has not yet taken.
// The error names the runs that it failed on. A card says so itself.
func (s *Service) Announce() error {
	if !s.notices.IsOn() {
		return nil
	}
	s.cards.Announce()
	listed, err := s.runs.List()
	for _, waiting := range listed {
		err = errors.Join(err, s.notices.SendRun(waiting))
		if errors.Is(err, notify.ErrTooSlow) {
			break // each of the others would take as long
		}
	}
	return err
}

// Watch watches the runs and the cards until ctx ends. It announces those that turn up meanwhile.
func (s *Service) Watch(ctx context.Context) *review.Watcher {
	return s.runs.Watch(ctx, s.cards.Paths(), func() {
		go s.Announce() //nolint:errcheck // status tries again, and reports a failure
	})
}
