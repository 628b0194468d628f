package model

import (
	"fmt"
	"time"
)

// NoProof goes with every Effect that is shown.
const NoProof = "Other things changed too, so this is no proof of cause."

// Effect compares the sessions before a lesson's fix with those after it.
type Effect struct {
	FixedAt time.Time `json:"fixedAt"`
	By      FixKind   `json:"by"`
	// Run is the id of the run in History that made or kept the change. Commit is set instead for a commit.
	Run    string `json:"run,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Path is the agent file that the fix changed. A date that the person gave has none.
	Path   string `json:"path,omitempty"`
	Before Tries  `json:"before"`
	After  Tries  `json:"after"`
	// Needs is how many more sessions must try it, and none fail, for a fix that is too early to have held.
	// It is 0 if no number would do.
	Needs int `json:"needs,omitempty"`
	// Uncounted marks a lesson about what a person says. Nothing tries that, so only the lesson's Last tells of the fix.
	Uncounted bool `json:"uncounted,omitempty"`
	// Next says in a sentence what to do about a fix that did not help.
	Next string `json:"next,omitempty"`
	// Sessions are those that were counted, oldest first.
	Sessions []Try `json:"sessions,omitempty"`
}

// FixKind says what is taken for a lesson's fix.
type FixKind string

// The kinds of fix.
const (
	FixedByApply   FixKind = "apply"
	FixedByOwnEdit FixKind = "own-edit"
	FixedByCommit  FixKind = "commit"
	FixedByKept    FixKind = "kept-change"
	FixedByDate    FixKind = "date"
)

// Tries counts the sessions that tried an operation, in its wrong form or its right one, and those that got it wrong.
type Tries struct {
	Tried  int `json:"tried"`
	Failed int `json:"failed"`
}

// String returns the count as "3 of 12".
func (t Tries) String() string { return fmt.Sprint(t.Failed, " of ", t.Tried) }

// Try is a session that tried a lesson's operation.
type Try struct {
	Began  time.Time `json:"began"`
	Failed bool      `json:"failed"`
	After  bool      `json:"after"`
}

// IsOf reports whether an event of the history is the fix.
func (e Effect) IsOf(event Event) bool {
	isWrite := event.Action == ActionApply || event.Action == ActionOwnEdit || event.Action == ActionRestore
	isSame := event.ID == e.Run && event.At.Equal(e.FixedAt)
	return (isWrite || event.Action == ActionKeep) && isSame && event.Path == e.Path
}

// Source says when the fix was made and by what, as in "2026-03-01, by commit 1a2b3c4 to CLAUDE.md".
func (e Effect) Source() string {
	day := e.FixedAt.Local().Format(time.DateOnly)
	switch e.By {
	case FixedByApply:
		return fmt.Sprintf("%s, by a proposal that you applied to %s", day, e.Path)
	case FixedByOwnEdit:
		return fmt.Sprintf("%s, by your own edit of %s", day, e.Path)
	case FixedByCommit:
		return fmt.Sprintf("%s, by commit %.7s to %s", day, e.Commit, e.Path)
	case FixedByKept:
		return fmt.Sprintf("%s, by a change to %s that you kept", day, e.Path)
	default:
		return day + ", a date that you gave"
	}
}

// Outcome says in whole sentences what has happened since a lesson's fix, or "" if it has none.
func (l Lesson) Outcome() string {
	e := l.Effect
	switch {
	case e == nil:
		return ""
	case e.Uncounted && l.Last.After(e.FixedAt):
		return fmt.Sprintf("It was last seen on %s, after the fix.", l.Last.Local().Format(time.DateOnly))
	case e.Uncounted:
		return fmt.Sprintf("It was last seen on %s, before the fix.", l.Last.Local().Format(time.DateOnly))
	}
	before := fmt.Sprintf("Before the fix, it went wrong in %s sessions that tried it.", e.Before)
	since := fmt.Sprintf(" Since then, in %s.", e.After)
	if e.After.Tried == 0 {
		since = " No session has tried it since."
	}
	switch {
	case l.State != LessonTooEarly:
		return before + since
	case e.Needs == 0:
		return before + since + " It was too rare to tell whether the fix helps."
	case e.Needs == 1:
		return before + since + " If the next one gets it right, it counts as stopped."
	default:
		return before + since + fmt.Sprintf(" If the next %d get it right, it counts as stopped.", e.Needs)
	}
}
