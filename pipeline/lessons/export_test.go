package lessons

import "github.com/refine-tui/refine-tui/pipeline/internal/lesson"

// Assume takes a lesson to be what List last found.
func (s *Service) Assume(f lesson.Found) {
	s.latest = listing{found: []lesson.Found{f}, tried: tries{f.ID: func() map[string]lesson.Session { return nil }}, isOwn: true}
}
