package model

import (
	"strings"
	"time"
)

// Choice is what a reviewer did with a proposal.
type Choice string

// The choices. Seen is all that a refused proposal needs.
const (
	Accepted Choice = "accepted"
	Rejected Choice = "rejected"
	Later    Choice = "later"
	Seen     Choice = "seen"
)

// TurnsDown reports whether the choice is the last word on a proposal that will not be applied.
func (c Choice) TurnsDown() bool { return c == Rejected || c == Seen }

// Subject identifies exactly what a reviewer was shown.
type Subject struct {
	Proposal Hash   `json:"proposal"`
	Path     string `json:"path"`
	Before   Hash   `json:"before"`
	After    Hash   `json:"after"`
	// Revision counts the times that the proposal was revised or taken back, so that going back revives no decision.
	Revision int `json:"revision,omitempty"`
	// Objections lists the rules that refused the proposal.
	Objections string `json:"objections,omitempty"`
	// Dispute identifies the proposal's entry in gate-results.json, where that disagrees with the gate.
	Dispute Hash `json:"dispute,omitempty"`
}

// Mark is a decision on a proposal.
type Mark struct {
	Choice  Choice    `json:"choice"`
	Reason  string    `json:"reason,omitempty"`
	Subject Subject   `json:"subject"`
	Who     string    `json:"who"`
	At      time.Time `json:"at"`
}

// Action is something that a person did, as the history names it. A Choice is one too.
type Action string

// The actions that write to the tree.
const (
	ActionApply    Action = "applied"
	ActionRollback Action = "rolled-back"
	ActionRestore  Action = "restored" // a rollback undone
	ActionOwnEdit  Action = "own-edit"
	ActionPutBack  Action = "put-back"
)

// Writes reports whether the action changes a file.
func (a Action) Writes() bool {
	return a == ActionApply || a == ActionRollback || a == ActionRestore || a == ActionOwnEdit || a == ActionPutBack
}

// ActionKeep makes a change on disk reviewed, and writes nothing.
const ActionKeep Action = "kept"

// ActionRequest is an apply that opened a pull request in place of writing.
const ActionRequest Action = "pull-request"

// The actions that change what is under review. None of them is a decision.
const (
	ActionDismiss Action = "dismissed"
	ActionReopen  Action = "reopened"
	ActionRevise  Action = "revised"
)

// Event is an entry in the history: one action on one proposal.
type Event struct {
	RunRef
	At       time.Time `json:"at"`
	Who      string    `json:"who"`
	Action   Action    `json:"action"`
	Proposal int       `json:"proposal"`
	Path     string    `json:"path"`
	// Kind is set on a decision about a change that had been made already.
	Kind RunKind `json:"kind,omitempty"`
	// Why is the reviewer's reason for a rejection or a dismissal, and Justification the proposer's for the change.
	Why           string `json:"why,omitempty"`
	Justification string `json:"justification,omitempty"`
	// Reserved marks a proposal that was seen to be one which only a person may make.
	Reserved bool `json:"reserved,omitempty"`
	// Worktree is set if it happened in another work tree of the root's repository.
	Worktree string `json:"worktree,omitempty"`
	// Interrupted marks a write that was cut short.
	Interrupted bool `json:"interrupted,omitempty"`
	// Before and After identify the file's bytes on each side of the change.
	Before Hash `json:"before,omitempty"`
	After  Hash `json:"after,omitempty"`
}

// Word is what a person would call the action.
func (e Event) Word() string {
	word := e.Kind.Word(Choice(e.Action))
	if e.Kind == OnDisk && Choice(e.Action) != Later {
		return "to " + word // it is done only when the run is confirmed
	}
	return word
}

// Label says in plain words what was done.
func (e Event) Label() string {
	switch choice := Choice(e.Action); {
	case choice == Accepted, choice == Rejected:
		return e.Word()
	case choice == Seen && e.Reserved:
		return "only read"
	case choice == Seen:
		return "refused"
	}
	return strings.ReplaceAll(string(e.Action), "-", " ")
}
