package runs

import (
	"path/filepath"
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

// DismissalsPath returns the file of dismissals in a run's state folder.
func DismissalsPath(state string) string { return filepath.Join(state, "dismissals.jsonl") }

// Dismissals returns the dismissals and reopenings in a run's state folder, oldest first.
func Dismissals(state string) ([]Dismissal, error) {
	return store.LoadLines[Dismissal](DismissalsPath(state))
}

// Save adds the dismissal to a run's state folder, durably.
func (d Dismissal) Save(state string) error {
	d.Version = store.Version
	return store.Append(DismissalsPath(state), d)
}

// StandingDismissal returns the dismissal of a run with these proposal files, or nil if there is none,
// or the run may have been reopened, or a proposal is new or has changed. A run made from a record changes only with that.
func StandingDismissal(state string, ref model.RunRef, files []string) (*Dismissal, error) {
	all, err := Dismissals(state)
	damage, err := store.SplitDamage(err)
	if len(all) == damage.Before || all[len(all)-1].Action != model.ActionDismiss {
		return nil, err
	}
	last := &all[len(all)-1]
	if last.Record != "" {
		if last.Record != RecordHash(ref) {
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
		content, _ := store.Read(ProposalPath(ref, file), store.MaxFile) // an unreadable file has no hash
		return !known || content.Hash() != hash
	}
	if slices.ContainsFunc(files, differs) {
		return nil, nil
	}
	return last, nil
}
