package lessonsscreen

import "github.com/refine-tui/refine-tui/model"

// Seek selects an open lesson, now or when the lessons have been found.
func (s *Screen) Seek(id string) {
	s.showsDismissed = false
	s.list()
	s.lessons.Seek(func(l model.Lesson) bool { return l.ID == id })
}
