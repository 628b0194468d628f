// Package lessons lists what keeps going wrong, finds the instruction behind it, and makes the run that fixes it.
package lessons

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// Service is the lessons of a project. It is safe for concurrent use.
type Service struct {
	project   *project.Project
	logs      *logs.Service
	runs      *review.Runs
	history   *review.History
	collector *refine.Collector
	refiner   *refine.Service

	// mu guards latest, which is what List last found. The other methods act on that, since it is what a person saw.
	mu     sync.Mutex
	latest listing
}

type listing struct {
	found []lesson.Found
	tried tries
	// isOwn is set if the logs were the root's own.
	isOwn   bool
	skipped model.Skips
}

// New returns the lessons of a project.
func New(
	p *project.Project, turns *logs.Service, runs *review.Runs, h *review.History, c *refine.Collector, r *refine.Service,
) *Service {
	return &Service{project: p, logs: turns, runs: runs, history: h, collector: c, refiner: r}
}

// List returns the lessons in the logs at paths, or with none in the root's: best first, then fixed and dismissed ones.
// It writes nothing but caches. If only something could not be read, it returns the lessons and an error for which
// model.IsWarning is true. progress counts bytes, and may be nil.
func (s *Service) List(ctx context.Context, paths []string, progress func(done, total int64)) ([]model.Lesson, error) {
	evidence, unread := s.logs.Observations(ctx, paths, progress)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if unread != nil && len(evidence.Logs) == 0 && len(paths) > 0 {
		return nil, unread
	}
	kept, keptErr := s.loadKept()
	if len(paths) == 0 {
		kept.addTo(evidence)
	}
	found := evidence.Rank()
	kept.passOnIDs(found)
	if len(found) == 0 {
		s.remember(listing{skipped: evidence.Skipped})
		return []model.Lesson{}, model.Warning(unread, keptErr)
	}

	in := readInstructions(s.project)
	explanations, tried := make([]explained, len(found)), tries{}
	for i, f := range found {
		e := in.explain(f)
		explanations[i], tried[f.ID] = e, func() map[string]lesson.Session {
			if len(paths) > 0 {
				return evidence.SessionsThatTried(e.Found)
			}
			return kept.withTries(f.ID, evidence.SessionsThatTried(e.Found))
		}
	}
	s.remember(listing{found, tried, len(paths) == 0, evidence.Skipped})

	all, datesErr := s.measure(ctx, in, explanations, tried)
	dismissalsErr := s.markDismissed(all)
	return all, model.Warning(unread, keptErr, datesErr, dismissalsErr)
}

// Skipped returns the lines of the logs that the latest List could not read.
func (s *Service) Skipped() model.Skips {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.latest.skipped
}

func (s *Service) remember(l listing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = l
}

// listed returns a lesson of the latest List.
func (s *Service) listed(id string) (lesson.Found, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.latest.found, func(f lesson.Found) bool { return f.ID == id })
	switch {
	case id == "":
		return lesson.Found{}, errors.New("the id of the lesson is empty")
	case i < 0:
		return lesson.Found{}, fmt.Errorf("there is no lesson %s; refine-tui lessons lists them", id)
	}
	return s.latest.found[i], nil
}

func (s *Service) stateFile(name string) string {
	return filepath.Join(s.project.State, "lessons", name)
}
