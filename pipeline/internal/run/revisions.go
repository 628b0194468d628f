package run

import (
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Revision is a line of a run's revisions.jsonl, which is in our state: a reviewer's version of a proposal's change,
// or a return to the version before.
type Revision struct {
	Version  int          `json:"version"`
	Run      model.RunRef `json:"run"`
	File     string       `json:"file"`
	Index    int          `json:"index"`
	Proposal model.Hash   `json:"proposal"`
	Who      string       `json:"who"`
	At       time.Time    `json:"at"`
	// Number is the version that holds from here on, where 0 is the original.
	Number int `json:"number"`
	// Diff is bytes, because a JSON string cannot hold those of every file. A return has none.
	Diff   []byte     `json:"diff,omitempty"`
	Path   string     `json:"path"`
	Before model.Hash `json:"before,omitempty"`
	After  model.Hash `json:"after,omitempty"`
	// Carried marks a copy that came with its proposal to a follow-up run.
	Carried bool `json:"carried,omitempty"`
}

// Revisions is what a reviewer did to proposals, oldest first.
type Revisions []Revision

// Revisions reads the sound revisions. Marks sees to what rested on any other.
func (s State) Revisions() (Revisions, error) {
	revisions, err := store.LoadLines[Revision](s.Path(RevisionsFile))
	_, err = store.SplitDamage(err)
	return revisions, err
}

// Revise saves revisions durably.
func (s State) Revise(rs ...Revision) error {
	for i := range rs {
		rs[i].Version = store.Version
	}
	return store.Append(s.Path(RevisionsFile), rs...)
}

// Of returns those of a proposal's file, while it held the proposal of that hash.
func (rs Revisions) Of(file string, proposal model.Hash) Revisions {
	var of Revisions
	for _, r := range rs {
		if r.File == file && r.Proposal == proposal {
			of = append(of, r)
		}
	}
	return of
}

// Current returns the version that holds after the revisions of one proposal. The zero Revision is the original.
func (rs Revisions) Current() Revision {
	for _, r := range slices.Backward(rs) {
		if r.Number == rs[len(rs)-1].Number && r.Diff != nil {
			return r
		}
	}
	return Revision{}
}
