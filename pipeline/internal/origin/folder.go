package origin

import (
	"errors"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Folder is a Run whose folder is the original, and whose changes are simply written. An origin embeds it, and
// replaces what differs.
type Folder struct {
	Ref  model.RunRef
	Own  run.State
	Onto Base
}

// State implements Run.
func (f Folder) State() run.State { return f.Own }

// Base implements Run.
func (f Folder) Base() (Base, error) { return f.Onto, nil }

// Rules implements Run.
func (Folder) Rules() Rules { return Rules{} }

// Lags implements Run.
func (Folder) Lags() bool { return false }

// Update implements Run.
func (Folder) Update(Written) (func() error, error) { return nil, nil }

// CreatedAt implements Run.
func (f Folder) CreatedAt() time.Time { return run.CreatedAt(f.Ref) }

// Files implements Run.
func (f Folder) Files() ([]string, error) { return run.ProposalFiles(f.Ref) }

// Sides implements Run.
func (Folder) Sides() (gate.Comparison, error) { return gate.Comparison{}, errors.ErrUnsupported }

// Proposal implements Run.
func (f Folder) Proposal(file string) Proposal {
	return Proposal{Stored: run.ReadProposal(f.Ref, file)}
}

// ProposalHash implements Run.
func (f Folder) ProposalHash(file string) model.Hash {
	return store.HashAt(run.ProposalPath(f.Ref, file))
}

// Revisions implements Run.
func (f Folder) Revisions() (run.Revisions, error) { return f.Own.Revisions() }

// Source implements Run.
func (Folder) Source() model.Hash { return "" }

// Summary implements Run.
func (Folder) Summary() string { return "" }

// Account implements Run.
func (Folder) Account() string { return "" }

// Plan implements Run.
func (Folder) Plan(Confirmed) (Delivery, error) { return Delivery{}, nil }

// Settle implements Run.
func (Folder) Settle(model.RunState) error { return nil }

// Unsettled implements Run.
func (Folder) Unsettled(model.RunState) error { return nil }
