package pipeline

import (
	"context"

	"github.com/refine-tui/refine-tui/model"
)

// Retire proposes deleting a skill, citing the first line of a file.
func (w *Workspace) Retire(ctx context.Context, target, evidence string) (model.RunRef, error) {
	return w.proposeChange(ctx, skillChange{
		Target: target, Edit: func(model.Content) model.Content { return model.Content{} }, Justification: "It is stale.",
		Sources:   CollectRequest{Artifacts: []NamedPath{{"notes", evidence}}},
		Citations: []model.Citation{{Source: "notes", Locator: "line 1"}},
	})
}

// RootOf returns the folder that the paths of a run's proposals start from.
func (w *Workspace) RootOf(ref model.RunRef) string { return w.site(ref).Root }

// StateOf returns a run's state folder.
func (w *Workspace) StateOf(ref model.RunRef) string { return w.stateOf(ref) }

// CardsPath returns the journal of cards.
func (w *Workspace) CardsPath() string { return w.cardStore().Path() }
