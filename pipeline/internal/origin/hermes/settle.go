package hermes

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// keptRun is a record's run as it was applied. Once the queue is cleared, it is the only durable copy.
type keptRun struct {
	Version int   `json:"version"`
	Files   Files `json:"files"`
	// Cleared is set from just before we take the record out of the queue until it is back.
	Cleared bool `json:"cleared,omitempty"`
}

func loadKept(state run.State) (kept keptRun, err error) {
	found, err := state.Load(run.HermesFile, &kept)
	if err == nil && !found {
		err = fmt.Errorf("our copy of Hermes's record, %s, is missing", state.Path(run.HermesFile))
	}
	return kept, err
}

func (r *recordRun) keep(files Files, cleared bool) error {
	return r.Own.Save(run.HermesFile, keptRun{store.Version, files, cleared})
}

// Plan refuses a write that the record no longer asks for.
func (r *recordRun) Plan(origin.Confirmed) (origin.Delivery, error) {
	if _, queued := r.queue.Read(r.name); !queued {
		return origin.Delivery{}, r.hasLeft()
	}
	if !r.queue.Holds(r.name, r.files.Record()) {
		return origin.Delivery{}, model.Refuse("record %s in Hermes's queue cannot be read, or is no longer the one that was reviewed", r.name)
	}
	return origin.Delivery{Prepare: func() error {
		if err := r.keep(r.files, false); err != nil {
			return fmt.Errorf("cannot keep a copy of Hermes's record: %w", err)
		}
		return nil
	}}, nil
}

// Settle clears the record of an applied run from the queue, and puts back that of one that is rolled back.
func (r *recordRun) Settle(state model.RunState) error {
	kept, err := loadKept(r.Own)
	if err != nil {
		return err
	}
	switch record, path := kept.Files.Record(), r.queue.Path(r.name); {
	case state == model.RunApplied && r.queue.Holds(r.name, record):
		if err = r.keep(kept.Files, true); err == nil {
			err = r.queue.Clear(r.name)
		}
		if err != nil {
			return fmt.Errorf("%s is applied, but still in Hermes's queue: %w; do not approve it there", path, store.Cause(err))
		}
	case state == model.RunRolledBack && kept.Cleared:
		if err := r.queue.PutBack(r.name, record); err != nil {
			return fmt.Errorf("%s is not back in Hermes's queue: %w; there is a copy at %s",
				path, store.Cause(err), filepath.Join(r.Ref.Dir, recordFile))
		}
		return r.keep(kept.Files, false)
	}
	return nil
}

var errQueueBehind = errors.New("a write is not finished in Hermes's queue; do not act on the record there, and open the console to finish")

func (r *recordRun) Unsettled(state model.RunState) error {
	if state != model.RunApplied && state != model.RunRolledBack {
		return nil
	}
	kept, err := loadKept(r.Own)
	_, queued := r.queue.Read(r.name)
	stillQueued := state == model.RunApplied && r.queue.Holds(r.name, kept.Files.Record())
	notBack := state == model.RunRolledBack && kept.Cleared && !queued
	if err == nil && (stillQueued || notBack) {
		return errQueueBehind
	}
	return err
}
