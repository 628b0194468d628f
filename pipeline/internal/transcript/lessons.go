package transcript

import (
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// Lessons returns what a turn teaches on its own. Failures adds what takes other turns to see.
func Lessons(t *model.Turn) []model.Sign { return lesson.Signs(t, nil) }

// Failure stands for a mistake, wherever it was made.
type Failure uint64

// FailureOf returns the failure that has one of the keys of a lesson.Mark.
func FailureOf(key string) Failure { return Failure(logline.Hash(key)) }

// Failures knows which failures came up in more than one thread. The zero Failures is empty.
type Failures struct {
	// threads holds the one thread that had a failure, or several.
	threads map[Failure]uint64
	// Repeats counts the failures that have.
	Repeats int
}

const several = 0

// FailuresOf returns the failures of a turn that would be a lesson if they recurred, and whether it has Lessons anyway.
func FailuresOf(t *model.Turn) (all []Failure, hasLessons bool) {
	for _, m := range lesson.Marks(t) {
		hasLessons = hasLessons || m.IsSign
		for _, key := range m.FailureKeys {
			if f := FailureOf(key); !slices.Contains(all, f) {
				all = append(all, f)
			}
		}
	}
	return all, hasLessons
}

// Add notes the failures of a turn.
func (fs *Failures) Add(t *model.Turn, failures []Failure) {
	if fs.threads == nil {
		fs.threads = map[Failure]uint64{}
	}
	for _, f := range failures {
		thread := logline.Hash(t.Channel, t.Thread)
		if first, ok := fs.threads[f]; !ok {
			fs.threads[f] = thread
		} else if first != thread && first != several {
			fs.threads[f] = several
			fs.Repeats++
		}
	}
}

// Repeated reports whether a failure came up in more than one thread.
func (fs *Failures) Repeated(f Failure) bool {
	thread, ok := fs.threads[f]
	return ok && thread == several
}

// Lessons returns all the lessons of a turn.
func (fs *Failures) Lessons(t *model.Turn) []model.Sign {
	if fs.Repeats == 0 {
		return Lessons(t)
	}
	return lesson.Signs(t, func(key string) bool { return fs.Repeated(FailureOf(key)) })
}
