package review

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
)

// Place returns the run of that id, or where it would be made. An empty id gets a fresh one.
func (r *Runs) Place(id string) (model.RunRef, error) {
	refs, err := r.project.Refs()
	if err != nil {
		return model.RunRef{}, err
	}
	exists := func() bool { return slices.ContainsFunc(refs, func(ref model.RunRef) bool { return ref.ID == id }) }
	if exists() {
		return r.Find(id)
	}
	for id == "" || exists() {
		var random [4]byte
		rand.Read(random[:])
		id = hex.EncodeToString(random[:])
	}
	own := r.project.Sessions[0]
	if own.Only != "" {
		return model.RunRef{}, fmt.Errorf("--session names the one run %s; to collect another, pass it %s", own.Only, own.Dir)
	}
	r.project.Place.Claim()
	return own.Ref(id), run.CheckID(id)
}

// New has fill make a run under a fresh id, and leaves nothing of it if that fails.
func (r *Runs) New(fill func(model.RunRef) error) (model.RunRef, error) {
	ref, err := r.Place("")
	if err != nil {
		return model.RunRef{}, err
	}
	if err := fill(ref); err != nil {
		return model.RunRef{}, errors.Join(err, os.RemoveAll(ref.Dir), os.RemoveAll(string(r.StateOf(ref))))
	}
	return ref, nil
}

// Replace lets write replace a run's proposals or evidence, unless the run has been acted on. It holds the root's lock,
// so that no apply falls between the check and the write.
func (r *Runs) Replace(ref model.RunRef, write func(run.State) error) error {
	o := r.open(ref)
	writer, err := o.to.Lock()
	if err != nil {
		return err
	}
	defer writer.Close()
	if why := (model.RunSummary{State: writer.Status.State}).Frozen(); why != "" {
		return model.Refuse("run %s stays as it is: %s, or collect under a new id", ref.ID, why)
	}
	return write(o.State())
}

// Notify announces a run if it waits for a person.
func (r *Runs) Notify(ref model.RunRef) error {
	if !r.notices.IsOn() {
		return nil
	}
	return r.notices.SendRun(r.Summary(ref))
}
