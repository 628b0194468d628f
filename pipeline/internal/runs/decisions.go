package runs

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Decision is a line of a run's decisions.jsonl, which is in our state, out of the proposer's folder.
type Decision struct {
	Version int          `json:"version"`
	Run     model.RunRef `json:"run"`
	File    string       `json:"file"`
	Index   int          `json:"index"`
	model.Mark
	Justification string `json:"justification,omitempty"`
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

// DecisionsPath returns the file of decisions in a run's state folder.
func DecisionsPath(state string) string { return filepath.Join(state, "decisions.jsonl") }

// Decisions returns every decision in a run's state folder, oldest first. See store.LoadLines for damage.
func Decisions(state string) ([]Decision, error) {
	return store.LoadLines[Decision](DecisionsPath(state))
}

// Marks returns the last decision on each of a run's proposal files. One that a damaged line may have taken back,
// by another decision or by a revision, has lapsed.
func Marks(state string) (map[string]model.Mark, error) {
	decisions, err := Decisions(state)
	damage, err := store.SplitDamage(err)
	marks := make(map[string]model.Mark, len(decisions))
	if len(decisions) == 0 {
		return marks, err
	}
	lost := lostRevision(state)
	for _, d := range decisions[damage.Before:] {
		if d.LostRevision == lost {
			marks[d.File] = d.Mark
		} else {
			delete(marks, d.File)
		}
	}
	return marks, err
}

func lostRevision(state string) (line int) {
	_, err := store.LoadLines[Revision](RevisionsPath(state))
	damage, _ := store.SplitDamage(err) // LoadRevisions reports any other failure
	return damage.Line
}

// Record saves decisions durably.
func Record(state string, decisions ...Decision) error {
	lost := lostRevision(state)
	for i := range decisions {
		decisions[i].Version, decisions[i].LostRevision = store.Version, lost
	}
	return store.Append(DecisionsPath(state), decisions...)
}
