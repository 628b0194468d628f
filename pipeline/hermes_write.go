package pipeline

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/hermes"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const keptRunFile = "hermes.json"

// keptRun is a record's run as it was applied. Once the queue is cleared, it is the only durable copy.
type keptRun struct {
	Version int          `json:"version"`
	Files   hermes.Files `json:"files"`
	// Cleared is set from just before we take the record out of the queue until it is back.
	Cleared bool `json:"cleared,omitempty"`
}

func loadKept(state string) (kept keptRun, err error) {
	path := filepath.Join(state, keptRunFile)
	found, err := store.Load(path, &kept)
	if err == nil && !found {
		err = fmt.Errorf("our copy of Hermes's record, %s, is missing", path)
	}
	return kept, err
}

func (k keptRun) save(state string) error {
	k.Version = store.Version
	return writeBelow(state, keptRunFile, store.Compact(k), store.Private())
}

// prepareHermes refuses a write that would part a record's changes, or that its record no longer asks for.
func (w *Workspace) prepareHermes(writer *apply.Writer, p *prepared) (err error) {
	status, name := writer.Status, recordName(p.Run.ID)
	switch p.Action {
	case model.ActionRollback:
		if p.Proposal != WholeRun && status.Record != nil && len(status.Record.Live) > 1 {
			return refuse("Hermes's record %s is applied all or none, so it can be rolled back only as a whole", name)
		}
	case model.ActionApply:
		if status.State == model.RunApplied || status.State == model.RunInterrupted {
			return nil // which any apply refuses
		}
		if _, queued := w.hermes.Read(name); !queued {
			return refuse("record %s has left Hermes's queue: it was approved or discarded there", name)
		}
		if p.hermesFiles, err = w.refreshHermes(p.Run, status); err == nil && !w.hermes.Holds(name, p.hermesFiles.Record()) {
			return refuse("record %s in Hermes's queue cannot be read, or is no longer the one that was reviewed", name)
		}
	default:
	}
	return err
}

// settleQueue clears the record of an applied run from the queue, and puts back that of one that is rolled back.
// It can be repeated after a kill at any point. The caller holds the lock.
func (w *Workspace) settleQueue(ref model.RunRef) error {
	if !w.hermes.owns(ref) {
		return nil
	}
	q, state, name := w.hermes, w.stateOf(ref), recordName(ref.ID)
	status, err := w.site(ref).Status()
	if err != nil {
		return err
	}
	kept, err := loadKept(state)
	switch record := kept.Files.Record(); {
	case err != nil:
	case status.State == model.RunApplied && q.Holds(name, record):
		kept.Cleared = true
		if err = kept.save(state); err == nil {
			err = q.Clear(name)
		}
		if err != nil {
			return fmt.Errorf("%s is applied, but still in Hermes's queue: %w; do not approve it there", q.Path(name), store.Cause(err))
		}
	case status.State == model.RunRolledBack && kept.Cleared:
		if err := q.PutBack(name, record); err != nil {
			return fmt.Errorf("%s is not back in Hermes's queue: %w; there is a copy at %s",
				q.Path(name), store.Cause(err), filepath.Join(ref.Dir, hermes.RecordFile))
		}
		kept.Cleared = false
		err = kept.save(state)
	}
	return err
}

var errQueueBehind = errors.New("a write is not finished in Hermes's queue; do not act on the record there, and open the console to finish")

// checkQueue returns errQueueBehind if a kill has come between a write and settleQueue.
func (w *Workspace) checkQueue(ref model.RunRef) error {
	kept, err := loadKept(w.stateOf(ref))
	if err != nil || !kept.Cleared && !w.hermes.Holds(recordName(ref.ID), kept.Files.Record()) {
		return err
	}
	return errQueueBehind
}

// finishQueues does what a kill has left undone in Hermes's queue.
func (w *Workspace) finishQueues() (err error) {
	for _, run := range w.hermesRuns() {
		if run.Problem == errQueueBehind.Error() {
			err = errors.Join(err, w.finishQueue(run.RunRef))
		}
	}
	return err
}

func (w *Workspace) finishQueue(ref model.RunRef) error {
	writer, err := w.site(ref).Lock()
	if err != nil {
		return err
	}
	defer writer.Close()
	if writer.Status.State == model.RunInterrupted {
		return nil
	}
	return w.settleQueue(ref)
}
