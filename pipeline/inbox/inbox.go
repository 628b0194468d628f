// Package inbox is what waits for a person: it lists that for every project, and tells the notify command of it.
package inbox

import (
	"context"
	"errors"
	"sync"

	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/internal/notify"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/lessons"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// Tree is the services of one work tree.
type Tree struct {
	Project *project.Project
	Logs    *logs.Service
	Runs    *review.Runs
	Cards   *cards.Service
	Lessons *lessons.Service
}

// Service is the inbox, as it is seen from one project. It is safe for concurrent use, and but for MarkSeen and Forget
// it writes nothing besides caches.
type Service struct {
	own     Tree
	open    func(root string) (Tree, error)
	notices *notify.Sender
	home    func() string
	marking sync.Mutex
}

// New returns an inbox, which opens other projects with open.
func New(own Tree, open func(root string) (Tree, error), notices *notify.Sender) *Service {
	home := sync.OnceValue(func() string { return store.Destination(own.Project.Env("HOME")) })
	return &Service{own: own, open: open, notices: notices, home: home}
}

// Announce gives the notify command each waiting run and open card that it has not yet taken.
// The error names the runs that it failed on. A card says so itself.
func (s *Service) Announce() error {
	if !s.notices.IsOn() {
		return nil
	}
	s.own.Cards.Announce()
	listed, err := s.own.Runs.List()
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
	return s.own.Runs.Watch(ctx, s.own.Cards.Paths(), func() {
		go s.Announce() //nolint:errcheck // status tries again, and reports a failure
	})
}
