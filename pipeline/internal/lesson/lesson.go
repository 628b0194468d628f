// Package lesson finds what keeps going wrong. Observe reduces each turn to a few small facts, which can be cached and
// kept, and Rank makes lessons of them. Neither does any I/O.
package lesson

import "github.com/refine-tui/refine-tui/model"

// Version changes whenever Observe would say something else of a turn, so that cached observations are made again.
const Version = 1

// Observation is one thing that a turn shows. All of it is masked.
type Observation struct {
	model.Example
	Session string           `json:"session"`
	Kind    model.LessonKind `json:"kind"`
	// Key is the same for the same operation, wherever and however it was tried.
	Key string `json:"key"`
	// Form is the command, path or words as they were, and Right what then worked in the same turn, if anything did.
	Form  string `json:"form,omitempty"`
	Right string `json:"right,omitempty"`
	// Worked marks a try that went well, which tells how often the operation is tried at all.
	Worked bool `json:"worked,omitempty"`
}

// Found is a lesson with all that it rests on, oldest first.
type Found struct {
	model.Lesson
	Observations []Observation
}
