// Package lesson finds what keeps going wrong. Observe reduces each turn to a few small facts, which can be cached and
// kept, and Rank makes lessons of them. Neither does any I/O.
package lesson

import (
	"slices"

	"github.com/refine-tui/refine-tui/model"
)

// Version changes whenever Observe would say something else of a turn, so that cached observations are made again.
const Version = 8

// Observation is one thing that a turn shows. All of it is masked.
type Observation struct {
	model.Example
	Session string `json:"session"`
	// Host is the id of the host whose log it is from.
	Host string           `json:"host,omitempty"`
	Kind model.LessonKind `json:"kind"`
	// Key is the same for the same operation, wherever and however it was tried.
	Key string `json:"key"`
	// Form is the command, path or words as they were, and Right what then worked in the same turn, if anything did.
	Form  string `json:"form,omitempty"`
	Right string `json:"right,omitempty"`
	// Fault narrows Kind down, and Message is what the program or the host said of it.
	Fault   Fault  `json:"fault,omitempty"`
	Message string `json:"message,omitempty"`
	// Worked marks a try that went well. It has no Text. For a MissingPath, Key is a folder in which a file was found.
	Worked bool `json:"worked,omitempty"`
	// Each turn has one Worked observation of no Kind, which lists all that it tried, and where.
	Tried []Operation `json:"-"`
	Cwd   string      `json:"-"`
}

// Fault is a way to get a kind of lesson wrong that has its own wording or weight.
type Fault string

// The faults. The misuses of a host's tools add their own.
const (
	unknownWord    Fault = "unknown-word" // an option, subcommand or target
	refusedRequest Fault = "refused-request"
	unmatchedGlob  Fault = "unmatched-glob"
	wrongFolder    Fault = "wrong-folder"
	missingModule  Fault = "missing-module"
	needsMore      Fault = "needs-more" // it worked once something was put before or after it
	otherError     Fault = "other-error"
	unformatted    Fault = "unformatted"
	blockedByRule  Fault = "blocked"
)

// Found is a lesson with all that it rests on, oldest first.
type Found struct {
	model.Lesson
	Observations []*Observation
	// isLoose marks a lesson of different mistakes, so that Wrong is only what they are about.
	isLoose bool
	score   float64
}

// RulesOut reports whether Wrong is a path, a command or a name that is never right, and not only what the lesson is about.
func (f Found) RulesOut() bool {
	switch f.Kind {
	case model.MissingPath, model.MissingProgram, model.MissingSkill, model.MissingAgent, model.DeniedCommand:
		return true
	case model.WrongCommand:
		isUnknown := func(o *Observation) bool { return o.Fault == unknownWord }
		return f.Right != "" || !f.isLoose && slices.ContainsFunc(f.Observations, isUnknown)
	default:
		return false
	}
}

// IsOfTheShell reports whether Wrong is a command line, and not a path, a name or one of the host's tools.
func (f Found) IsOfTheShell() bool {
	return f.Kind == model.WrongCommand || f.Kind == model.MissingProgram || f.Kind == model.DeniedCommand && !reachesOut(f.Wrong)
}
