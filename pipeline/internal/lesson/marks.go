package lesson

import "github.com/refine-tui/refine-tui/model"

// Mark is what Signs would make of one step, without its words.
type Mark struct {
	Line int
	// IsSign is set if the step is a sign on its own. It is one too if another thread has one of its FailureKeys.
	IsSign bool
	// FailureKeys are not masked.
	FailureKeys []string
}

// Marks returns the marks of the steps that have one.
func Marks(t *model.Turn) (marks []Mark) {
	for a := range attemptsIn(t) {
		m := Mark{Line: a.Line, IsSign: a.Disposition.Kind() == model.Denied && a.Words != "" || a.workedLine() != ""}
		for _, failure := range a.failures() {
			m.FailureKeys = append(m.FailureKeys, failure.failureKey())
		}
		if m.IsSign || m.FailureKeys != nil {
			marks = append(marks, m)
		}
	}
	return marks
}
