package model

import "time"

// Manifest lists a run's evidence. Every candidate source is either present or missing.
type Manifest struct {
	RunID     string    `json:"runId"`
	CreatedAt time.Time `json:"createdAt"`
	Present   []Source  `json:"present"`
	Missing   []Source  `json:"missing"`
}

// Source points at one piece of evidence.
type Source struct {
	Kind  string `json:"kind"`
	Label string `json:"label"`
	Path  string `json:"path"`
	// Bytes is the size of a present source when it was collected, and SHA256 the hash of those bytes, if known.
	Bytes  *int64 `json:"bytes,omitempty"`
	SHA256 Hash   `json:"sha256,omitempty"`
	// Reason says why a source is missing.
	Reason string `json:"reason,omitempty"`
	// Closed marks a file outside the project and its logs, which is not read until a person opens it. No manifest sets it.
	Closed bool `json:"-"`
}

// Citation points into a source, by the source's label.
type Citation struct {
	Source  string `json:"source"`
	Locator string `json:"locator"`
}

// Excerpt holds the lines that a citation points at, with secrets masked.
type Excerpt struct {
	Citation Citation     `json:"citation"`
	Lines    []SourceLine `json:"lines"`
	// Omitted counts the cited lines beyond Lines.
	Omitted int `json:"omitted,omitempty"`
}

// SourceLine is a line of a source. Numbers count from 1.
type SourceLine struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	// FromLog marks a line of an agent's log, whose Text says in words what its JSON holds.
	FromLog bool `json:"fromLog,omitempty"`
}
