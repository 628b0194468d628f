package model

import "time"

// Project is a folder in which agents work, with its repository's other work trees, or else what is personal.
type Project struct {
	// Root is the main work tree, or "~" for what is personal. Name is the same, short and masked.
	Root string `json:"root"`
	Name string `json:"name"`
	// Worktrees are the linked work trees that we have opened, or that logs name.
	Worktrees []string `json:"worktrees,omitempty"`
}

// PersonalRoot is the Root of what belongs to no project: the agent files under ~, and the installed plugins.
const PersonalRoot = "~"

// Inbox is what waits in one project, the most pressing first. Its texts are masked.
type Inbox struct {
	Project
	Items []InboxItem `json:"items"`
	// Problem says why some or all of the project could not be read. Gone is set if its folder is no longer there.
	Problem string `json:"problem,omitempty"`
	Gone    bool   `json:"gone,omitempty"`
}

// InboxItem is one thing that waits, or is news.
type InboxItem struct {
	Kind  InboxKind `json:"kind"`
	Title string    `json:"title"`
	At    time.Time `json:"at,omitzero"`
	// Root is the work tree to open for it.
	Root string `json:"root"`
	// Run is set for a run, a change and a plugin, and File, which is an Item's, for the last two.
	Run  RunRef `json:"run,omitzero"`
	File string `json:"file,omitempty"`
	// Power is set for a change or a plugin that lets an agent do more.
	Power bool `json:"power,omitempty"`
	// Card and Lesson are ids.
	Card   string `json:"card,omitempty"`
	Lesson string `json:"lesson,omitempty"`
	// Sessions counts those in which a lesson happened.
	Sessions int `json:"sessions,omitempty"`
}

// InboxKind says what an InboxItem is.
type InboxKind string

// The kinds of InboxItem. The first four wait for a decision, and the others are news.
const (
	InboxRun      InboxKind = "run"
	InboxCard     InboxKind = "card"
	InboxChange   InboxKind = "change"
	InboxPlugin   InboxKind = "plugin"
	InboxLesson   InboxKind = "lesson"
	InboxHeld     InboxKind = "held"
	InboxRecurred InboxKind = "recurred"
)
