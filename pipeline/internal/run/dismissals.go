package run

import (
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Dismissal is a line of a run's dismissals.jsonl, which is in our state: the run was dismissed, or reopened.
type Dismissal struct {
	Version   int          `json:"version"`
	Run       model.RunRef `json:"run"`
	Action    model.Action `json:"action"`
	Reason    string       `json:"reason,omitempty"`
	Who       string       `json:"who"`
	At        time.Time    `json:"at"`
	Proposals []Dismissed  `json:"proposals"`
	// Record is the hash of the record that the run was made from, if it was.
	Record model.Hash `json:"record,omitempty"`
}

// Dismissed is a proposal as it was when its run was dismissed.
type Dismissed struct {
	File          string     `json:"file"`
	Hash          model.Hash `json:"hash"`
	Path          string     `json:"path"`
	Justification string     `json:"justification,omitempty"`
}

// Dismissals returns the dismissals and reopenings, oldest first.
func (s State) Dismissals() ([]Dismissal, error) {
	return store.LoadLines[Dismissal](s.Path(DismissalsFile))
}

// Dismiss saves a dismissal or a reopening durably.
func (s State) Dismiss(d Dismissal) error {
	d.Version = store.Version
	return store.Append(s.Path(DismissalsFile), d)
}

// StandingDismissal returns the dismissal of a run with these proposal files, or nil if there is none,
// or the run may have been reopened, or a proposal is new or has changed. A run made from a record changes only with that.
func (s State) StandingDismissal(ref model.RunRef, record func() model.Hash, files []string) (*Dismissal, error) {
	all, err := s.Dismissals()
	damage, err := store.SplitDamage(err)
	if len(all) == damage.Before || all[len(all)-1].Action != model.ActionDismiss {
		return nil, err
	}
	last := &all[len(all)-1]
	if last.Record != "" {
		if last.Record != record() {
			return nil, nil
		}
		return last, nil
	}
	hashes := make(map[string]model.Hash, len(last.Proposals))
	for _, p := range last.Proposals {
		hashes[p.File] = p.Hash
	}
	differs := func(file string) bool {
		hash, known := hashes[file]
		return !known || store.HashAt(ProposalPath(ref, file)) != hash
	}
	if slices.ContainsFunc(files, differs) {
		return nil, nil
	}
	return last, nil
}
