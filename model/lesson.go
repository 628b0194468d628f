package model

import (
	"fmt"
	"time"
)

// Lesson is something that keeps happening across sessions, and that an instruction could change. All of it is masked.
type Lesson struct {
	// ID stays the same as the logs grow.
	ID    string     `json:"id"`
	Kind  LessonKind `json:"kind"`
	Title string     `json:"title"`
	// Remedy says in a sentence what would stop it.
	Remedy string `json:"remedy"`
	// Wrong is the command, path, name, rule or words that it is about, and Right the form that worked, if one is known.
	Wrong string `json:"wrong,omitempty"`
	Right string `json:"right,omitempty"`
	// Cause is the line of an agent file that names the wrong form, and Ignored one that says the right thing already.
	Cause   *Place      `json:"cause,omitempty"`
	Ignored *Place      `json:"ignored,omitempty"`
	State   LessonState `json:"state"`
	// NeedsNothing marks a lesson for which there is nothing to change: what was missing is there, or its skill is.
	NeedsNothing bool `json:"needsNothing,omitempty"`
	// Offer says what fixing it would do, as in "draft a line for CLAUDE.md". It is "" if that would be refused.
	Offer string `json:"-"`
	// Reason says why it was dismissed.
	Reason      string    `json:"reason,omitempty"`
	Sessions    int       `json:"sessions"`
	Occurrences int       `json:"occurrences"`
	First       time.Time `json:"first"`
	Last        time.Time `json:"last"`
	// Examples has up to five, from different sessions.
	Examples []Example `json:"examples"`
	// Cost is that of the line which teaches it, or else of the line that a fix would add.
	Cost LineCost `json:"-"`
	// Effect is set once the lesson has a fix.
	Effect *Effect `json:"effect,omitempty"`
}

// NeedsFix reports whether the lesson is work that is left to do.
func (l Lesson) NeedsFix() bool {
	return l.State == LessonOpen && !l.NeedsNothing || l.State == LessonRecurred
}

// LessonKind says what keeps happening.
type LessonKind string

// The kinds of Lesson.
const (
	WrongCommand    LessonKind = "wrong-command"
	MissingPath     LessonKind = "missing-path"
	MissingProgram  LessonKind = "missing-program"
	MissingSkill    LessonKind = "missing-skill"
	MissingAgent    LessonKind = "missing-agent"
	LintRule        LessonKind = "lint-rule"
	ToolMisuse      LessonKind = "tool-misuse"
	DeniedCommand   LessonKind = "denied-command"
	Correction      LessonKind = "correction"
	RepeatedRequest LessonKind = "repeated-request"
)

// LessonState says what has become of a Lesson.
type LessonState string

// The states of a Lesson.
const (
	LessonOpen      LessonState = "open"
	LessonDismissed LessonState = "dismissed"
	// A lesson that has a fix is in one of these three, unless it is dismissed.
	LessonTooEarly LessonState = "too-early"
	LessonHeld     LessonState = "held"
	LessonRecurred LessonState = "recurred"
)

// Place is a line of an agent file. Its path is from the root, or starts with ~/.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// String returns the place as path:line.
func (p Place) String() string { return fmt.Sprint(p.Path, ":", p.Line) }

// Example is one time that a Lesson happened. Line is that of the call or the prompt.
type Example struct {
	File string    `json:"file"`
	Line int       `json:"line"`
	At   time.Time `json:"at,omitzero"`
	// Text is enough to tell what happened after the log is gone.
	Text string `json:"text"`
}
