package lesson

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
)

// Signs returns what marks a single turn as worth learning from. It needs only the steps that went wrong and the commands
// after them, and what it returns is not masked. isRepeated may be nil, or tells which of a Mark's keys other threads have.
func Signs(t *model.Turn, isRepeated func(key string) bool) (signs []model.Sign) {
	add := func(kind model.SignKind, format string, args ...any) {
		if sign := (model.Sign{Kind: kind, Detail: fmt.Sprintf(format, args...)}); !slices.Contains(signs, sign) {
			signs = append(signs, sign)
		}
	}
	for a := range attemptsIn(t) {
		if a.Disposition.Kind() == model.Denied && a.Words != "" {
			add(model.RefusedWithWords, "A person refused %s and said: %s", a.Tool, a.Words)
		}
		if worked := a.workedLine(); worked != "" {
			add(model.FailedThenWorked, "`%s` failed, and then `%s` worked.", a.Summary, worked)
		}
	}
	if isRepeated == nil {
		return signs
	}
	for a := range attemptsIn(t) {
		for _, m := range a.failures() {
			if isRepeated(m.failureKey()) {
				add(model.RepeatedFailure, "`%s` went wrong the same way in another thread: %s", a.Summary, cmp.Or(m.message, m.key))
				break
			}
		}
	}
	return signs
}

func (m mistake) failureKey() string { return string(m.kind) + " " + m.key }

// failures returns the mistakes of a step that failed or was blocked. An edit that misses is too common to mark a turn.
func (a attempt) failures() []mistake {
	if a.Disposition.Kind() == model.Blocked || a.failed() && !hosts.IsEdit(a.Tool) {
		return a.mistakes()
	}
	return nil
}

// workedLine returns the command line that did what a failed one was meant to, or "".
func (a attempt) workedLine() string {
	if !a.failed() || !hosts.IsShell(a.Tool) || len(a.later) == 0 || wasStopped(a.Result) {
		return ""
	}
	r, ok := a.parse()
	if !ok {
		return ""
	}
	worked, _ := r.workedInstead()
	return worked.line
}
