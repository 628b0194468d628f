package review

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Tidy lets each origin finish what a kill has left undone, and remove what no run needs.
// The console calls it as it starts, since a command that only reads does not.
func (r *Runs) Tidy() (err error) {
	for _, o := range r.origins {
		err = errors.Join(err, o.Tidy(r))
	}
	return err
}

// Settle implements origin.Ledger.
func (r *Runs) Settle(ref model.RunRef) error {
	o := r.open(ref)
	writer, err := o.to.Lock()
	if err != nil {
		return err
	}
	defer writer.Close()
	return o.Settle(writer.Status.State)
}

// Known implements origin.Ledger.
func (r *Runs) Known() ([]model.RunRef, error) {
	refs, err := r.project.Refs()
	if err != nil {
		return nil, err
	}
	for _, state := range r.states() {
		ref, err := state.Collected()
		if err != nil {
			return nil, err
		}
		if ref.ID != "" && !slices.Contains(refs, ref) {
			others, _ := run.Session{Dir: filepath.Dir(ref.Dir)}.List() // its follow-up runs are beside it
			refs = append(refs, others...)
		}
	}
	return refs, nil
}

// NeededFiles returns a test of whether a file is among the evidence of an open run.
func (r *Runs) NeededFiles() (isNeeded func(path string) bool, err error) {
	refs, err := r.Known()
	if err != nil {
		return nil, err
	}
	needed := map[string]bool{}
	for _, s := range parallel.Map(refs, r.Summary) {
		if slices.Contains([]model.RunState{model.RunApplied, model.RunRolledBack, model.RunClosed, model.RunRequested}, s.State) {
			continue
		}
		sources := run.ReadEvidence(s.RunRef)
		if sources.Arriving {
			return nil, errors.New(sources.Problem)
		}
		for _, source := range sources.Present {
			if resolved, err := store.Resolve(source.Path); err == nil {
				needed[resolved] = true
			}
		}
	}
	return func(path string) bool {
		resolved, _ := store.Resolve(path) // no source resolves to ""
		return needed[resolved]
	}, nil
}
