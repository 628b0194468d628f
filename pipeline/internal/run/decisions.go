package run

import (
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Decision is a line of a run's decisions.jsonl, which is in our state, out of the proposer's folder.
type Decision struct {
	Version int           `json:"version"`
	Run     model.RunRef  `json:"run"`
	File    string        `json:"file"`
	Index   int           `json:"index"`
	Kind    model.RunKind `json:"kind,omitempty"`
	model.Mark
	Justification string `json:"justification,omitempty"`
	// Reserved is set if the gate had no objection but that only a person may make the change.
	Reserved bool `json:"reserved,omitempty"`
	// LostRevision is the damaged line of revisions.jsonl, if the run had one when this was decided.
	LostRevision int `json:"lostRevision,omitempty"`
}

// Check refuses a line that no reviewer's key can have led to.
func (d Decision) Check() error {
	if !slices.Contains([]model.Choice{model.Accepted, model.Rejected, model.Later, model.Seen}, d.Choice) {
		return fmt.Errorf("%q is not a decision", d.Choice)
	}
	return nil
}

// Decisions returns every decision, oldest first. See store.LoadLines for damage.
func (s State) Decisions() ([]Decision, error) {
	return store.LoadLines[Decision](s.Path(DecisionsFile))
}

// Marks returns the last decision on each of a run's proposal files. One that a damaged line may have taken back,
// by another decision or by a revision, has lapsed.
func (s State) Marks() (map[string]model.Mark, error) {
	decisions, err := s.Decisions()
	damage, err := store.SplitDamage(err)
	marks := make(map[string]model.Mark, len(decisions))
	if len(decisions) == 0 {
		return marks, err
	}
	lost := s.lostRevision()
	for _, d := range decisions[damage.Before:] {
		if d.LostRevision == lost {
			marks[d.File] = d.Mark
		} else {
			delete(marks, d.File)
		}
	}
	return marks, err
}

func (s State) lostRevision() (line int) {
	_, err := store.LoadLines[Revision](s.Path(RevisionsFile))
	damage, _ := store.SplitDamage(err) // Revisions reports any other failure
	return damage.Line
}

// Record saves decisions durably.
func (s State) Record(decisions ...Decision) error {
	lost := s.lostRevision()
	for i := range decisions {
		decisions[i].Version, decisions[i].LostRevision = store.Version, lost
	}
	return store.Append(s.Path(DecisionsFile), decisions...)
}
