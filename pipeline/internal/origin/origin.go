// Package origin says where a run comes from, what it is compared with, and what confirming it does.
// Review knows runs only through these interfaces. Each origin has a folder.
package origin

import (
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
)

// Origin is a source of runs.
type Origin interface {
	// List returns its runs. Where an entry has no State, the run's folder must be read for it.
	List() ([]model.RunSummary, error)
	// Find returns its runs of that id.
	Find(id string) ([]model.RunRef, error)
	// Opener returns a way to open its runs, which reports false for another origin's. Runs from one Opener share
	// what they read, so each pass over the runs takes a new one.
	Opener() Opener
	// StateDir is the folder that holds its runs' state, or "" if they keep it with another origin's.
	StateDir() string
	// WatchPaths returns what changes when List does, and whether something there is still being written.
	WatchPaths() (paths []string, arriving bool)
	// Tidy finishes what a kill has left undone, and removes what no run needs any more.
	Tidy(Ledger) error
}

// Opener opens a run.
type Opener func(model.RunRef) (Run, bool)

// Ledger is what review knows of the runs.
type Ledger interface {
	// Known returns the runs in the sessions, and those collected into any other.
	Known() ([]model.RunRef, error)
	Summary(model.RunRef) model.RunSummary
	// Settle calls a run's Settle under the lock.
	Settle(model.RunRef) error
}

// Run is one run, as its origin knows it. It serves one operation, and is then opened anew.
type Run interface {
	State() run.State
	Base() (Base, error)
	Rules() Rules

	// Lags reports, cheaply, whether the run's folder is behind what it is made from.
	Lags() bool
	// Update returns what brings the folder up to date, or nil if it is.
	Update(Written) (func() error, error)
	CreatedAt() time.Time
	// Files names its proposals, in order. For changes that have been made, those are the names of the changed files.
	Files() ([]string, error)
	// Sides returns both sides of changes that have been made. It is asked only if the Kind of its Rules says so.
	Sides() (gate.Comparison, error)
	Proposal(file string) Proposal
	// ProposalHash is the Hash of Proposal, for less work.
	ProposalHash(file string) model.Hash
	Revisions() (run.Revisions, error)
	// Source identifies what the folder is made from, or is "" if the folder is the original.
	Source() model.Hash
	// Summary says in a line what the run is about, and Account what stands in place of its cited lines. Either may be "".
	Summary() string
	Account() string

	// Plan says what confirming an apply does. It writes nothing.
	Plan(Confirmed) (Delivery, error)
	// Settle follows a write. It is safe to repeat after a kill, and Unsettled says whether it must be.
	Settle(model.RunState) error
	Unsettled(model.RunState) error
}

// Base is what a run's proposals are compared with.
type Base struct {
	// Root is resolved. Name says what it stands for, if it is only a copy, which is never written.
	Root, Name string
	// Surface lists the folders whose Markdown files may change. In a project, the hosts' own folders count too.
	Surface   []string
	IsProject bool
	// MayBeAbsent marks a root that is made by the first write.
	MayBeAbsent bool
}

// Rules are how a run is reviewed.
type Rules struct {
	Kind      model.RunKind
	AllOrNone bool
	// Warning, if it has a Rule, holds for every proposal.
	Warning model.Finding
}

// Written is what has been written for a run. At is zero if it was never applied.
type Written struct {
	State model.RunState
	At    time.Time
}

// Proposal is a proposal, under the hash that decisions, revisions and findings know it by.
type Proposal struct {
	run.Stored
	// Author is set for a change that has been made. Its Hash then covers both sides, and it has no diff.
	Author model.Author
	// Refusal says why a proposal that the origin made itself has no result.
	Refusal model.Finding
	// Replay is set if the diff is made afresh whenever the target changes. It returns the result on another content.
	Replay func(on model.Content) (result model.Content, applies bool)
}

// Revised returns the proposal with a reviewer's change in place of its own. That stands as a diff, even if what it
// replaces no longer matches.
func (p Proposal) Revised(r run.Revision) Proposal {
	if r.Number == 0 {
		return p
	}
	if p.Refusal.Rule == model.DiffDoesNotApply && p.Proposal.Diff != "" {
		p.Refusal = model.Finding{}
	}
	p.Proposal.Diff, p.Replay = string(r.Diff), nil
	return p
}

// Confirmed is an apply that a person is about to confirm.
type Confirmed struct {
	Accepted []model.Item
	// Changes has one for each file. Card is the one that the run is a draft of, if it is.
	Changes []model.Change
	Card    model.Card
}

// Delivery is what confirming does. With the zero Delivery, review writes the files and no more.
type Delivery struct {
	// Prepare, if set, comes before anything is written.
	Prepare func() error
	// Publish, if set, opens Request in place of writing the files.
	Publish func() error
	Request *model.RequestPlan
}
