package lessons

import "github.com/refine-tui/refine-tui/pipeline/internal/lesson"

// Assume takes a lesson to be what List last found.
func (s *Service) Assume(f lesson.Found) {
	s.latest = listing{[]lesson.Found{f}, tries{f.ID: func() map[string]lesson.Session { return nil }}, true}
}
