package run

import (
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Lesson is the lesson that a run was made from.
type Lesson struct {
	Version int              `json:"version"`
	ID      string           `json:"lesson"`
	Kind    model.LessonKind `json:"kind"`
	Wrong   string           `json:"wrong,omitempty"`
	Right   string           `json:"right,omitempty"`
	// Asked marks a run for a model. Any other changes Target, whose hash was then Before.
	Asked  bool       `json:"asked,omitempty"`
	Target string     `json:"target,omitempty"`
	Before model.Hash `json:"before,omitempty"`
}

// MarkLesson notes which lesson the run was made from.
func (s State) MarkLesson(l Lesson) error {
	l.Version = store.Version
	return s.Save(LessonFile, l)
}

// Lesson returns what MarkLesson noted, or the zero Lesson.
func (s State) Lesson() (Lesson, error) {
	var l Lesson
	_, err := s.Load(LessonFile, &l)
	return l, err
}
