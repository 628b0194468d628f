package review

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Drafts is the cards that runs are drafts of. For any other run its methods do nothing.
type Drafts interface {
	// Hold keeps the card's other drafts from being confirmed until release is called.
	Hold(model.RunRef) (release func(), err error)
	// Check returns the run's card, and refuses if the user may not confirm this draft of it.
	Check(model.RunRef) (model.Card, error)
	// Follow brings the card up to what has become of the run.
	Follow(model.RunRef, model.RunState) error
}

// Writer applies runs, rolls them back and restores them.
type Writer struct {
	project *project.Project
	runs    *Runs
	judge   *Judge
	drafts  Drafts
}

// NewWriter returns a Writer.
func NewWriter(judge *Judge, drafts Drafts) *Writer {
	return &Writer{judge.runs.project, judge.runs, judge, drafts}
}

// Plan works out what the intent would write, and writes nothing.
func (w *Writer) Plan(intent Intent) (Plan, error) {
	intent = w.aim(intent)
	o := w.runs.open(intent.Run)
	return w.underLock(o, o.to.Lock, intent, func(*prepared) error { return nil })
}

// Execute carries out a plan that a person has confirmed. It plans again under the lock, and writes nothing if anything
// that the plan rested on has changed. If model.IsWarning is true of its error, the write was made.
func (w *Writer) Execute(confirmed Plan) error {
	// The lock on the root does not hold the card, since each draft for a catalog has a root of its own.
	release, err := w.drafts.Hold(confirmed.Run)
	if err != nil {
		return err
	}
	defer release()
	if confirmed.Request != nil {
		defer w.runs.Tidy() //nolint:errcheck // the console tries again as it starts
	}
	o := w.runs.open(confirmed.Run)
	_, err = w.underLock(o, o.lockToWrite, confirmed.Intent, func(p *prepared) error {
		if p.fingerprint != confirmed.fingerprint {
			return model.Refuse("a target, a proposal or gate-results.json changed after the list was drawn; nothing was written")
		}
		return w.execute(p)
	})
	slog.Debug("wrote", "action", confirmed.Action, "run", confirmed.Run.ID, "files", len(confirmed.Files), "error", err)
	return err
}

// Rollback undoes an apply without a person's confirmation. Any process can call it, so it works only from our own
// untouched records, and gains no power.
func (w *Writer) Rollback(ref model.RunRef, proposal int) (Plan, error) {
	intent := w.aim(Intent{model.ActionRollback, ref, proposal})
	o := w.runs.open(intent.Run)
	return w.underLock(o, o.to.Lock, intent, func(p *prepared) error {
		inConsole := fmt.Sprintf("run refine-tui apply %s and press R", ref.ID)
		if proposal != WholeRun {
			inConsole = fmt.Sprintf("run refine-tui apply %s and press u on proposal %d", ref.ID, proposal)
		}
		p.unattended = true
		if p.Keeping != nil && !p.steps.Recovers {
			return model.Refuse("only a person can undo what was kept or put back. Nothing was changed. To undo it, %s", inConsole)
		}
		if p.Doubt != "" {
			return model.Refuse("%s. Nothing was changed. To see what a rollback would write, %s", p.Doubt, inConsole)
		}
		if len(p.Gains) > 0 {
			var gains strings.Builder
			for _, gain := range p.Gains {
				fmt.Fprintf(&gains, "  %s\n", gain)
			}
			return model.Refuse("this rollback would let an agent do more than it can now:\n%s"+
				"Nothing was changed. To confirm it yourself, %s", &gains, inConsole)
		}
		return w.execute(p)
	})
}

func (w *Writer) underLock(o opened, lock func() (*apply.Writer, error), intent Intent, then func(*prepared) error) (Plan, error) {
	w.runs.disk.Release()
	writer, err := lock()
	if err != nil {
		return Plan{}, err
	}
	defer writer.Close()
	p := &prepared{Plan: Plan{Intent: intent, Root: o.base.Root}, opened: o, writer: writer}
	if err = w.prepare(p); err == nil {
		err = then(p)
	}
	if refused, ok := errors.AsType[*model.RefusedError](err); ok {
		refused.Reason = scrub.Mask(refused.Reason) // it may quote a line of the file
	}
	return p.Plan, err
}

func (w *Writer) execute(p *prepared) error {
	w.project.Place.Claim()
	if p.delivery.Prepare != nil {
		if err := p.delivery.Prepare(); err != nil {
			return fmt.Errorf("%w. Nothing was changed", err)
		}
	}
	// The follow-up comes first: a kill may then leave a proposal in two runs, but never in none.
	discard, err := w.createFollowUp(p.followUp)
	if err != nil {
		return fmt.Errorf("%w. Nothing was changed", err)
	}
	moveBaselines := w.followWrite(p)
	if p.delivery.Publish != nil {
		err = p.delivery.Publish()
	} else {
		err = p.writer.Execute(p.steps, w.project.Who)
	}
	unrecorded := moveBaselines(err == nil)
	var rescued error
	if names := p.steps.Rescued; len(names) > 0 {
		rescued = fmt.Errorf("an edit was saved in the middle of a write, and is kept as %s", strings.Join(names, ", "))
	}
	if err != nil {
		return errors.Join(err, rescued, discard())
	}
	now, err := p.opened.to.Status()
	if err != nil {
		return model.Warning(rescued, unrecorded, err)
	}
	return model.Warning(rescued, unrecorded,
		p.opened.Settle(now.State), w.drafts.Follow(p.opened.ref, now.State), w.updateDossier(p.opened, now))
}
