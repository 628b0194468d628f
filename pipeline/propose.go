package pipeline

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/propose"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Brief returns what the retrospective of a run is told, for use by hand.
func (w *Workspace) Brief(ref model.RunRef) (string, error) {
	r, err := w.retrospective(ref)
	if err != nil {
		return "", err
	}
	return r.Brief.Instructions + "\n" + r.Brief.Manifest, nil
}

func (w *Workspace) retrospective(ref model.RunRef) (propose.Retrospective, error) {
	sources := w.sourcesOf(ref)
	if sources.Problem != "" {
		return propose.Retrospective{}, fmt.Errorf("run %s has no evidence to read: %s; collect it first", ref.ID, sources.Problem)
	}
	sources.RunID = ref.ID
	scope := w.scopeOf(ref, forModel(sources.Manifest))
	return propose.Retrospective{Scope: scope, Brief: propose.NewBrief(scope, w.settings.Surface)}, nil
}

// Propose asks the model for a run's proposals, which replace any earlier ones. With deliberate above 1, that many
// retrospectives work the set out together. A failure leaves the run as it was. progress may be nil.
func (w *Workspace) Propose(ctx context.Context, ref model.RunRef, deliberate int, progress func(Progress)) error {
	if err := checkDeliberate(deliberate); err != nil {
		return err
	}
	status, err := w.site(ref).Status()
	if err != nil {
		return err
	}
	if err := checkReplaceable(ref, status); err != nil { // before any token is spent
		return err
	}
	r, err := w.retrospective(ref)
	if err != nil {
		return err
	}
	if r.Backend, err = w.backend(); err != nil {
		return err
	}
	report := &reporter{to: progress, now: Progress{Run: ref, Stage: stagePropose}}
	r.Doing = func(what string) { report.update(func(p *Progress) { p.Doing = what }) }
	r.Used = func(in, out int) { report.update(func(p *Progress) { p.TokensIn += in; p.TokensOut += out }) }
	r.Doing("asking the model")

	var answer propose.Answer
	var room string
	if deliberate > 1 {
		answer, room, err = r.Deliberate(ctx, roomLabel(ref), deliberate)
	} else {
		answer, err = r.Propose(ctx)
	}
	if err != nil {
		return err
	}
	return w.saveProposals(ref, answer, room)
}

// ProposeFrom stores any agent's answer as a run's proposals, in the place of any earlier ones.
func (w *Workspace) ProposeFrom(ref model.RunRef, from io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(from, propose.MaxAnswer+1))
	if err != nil {
		return fmt.Errorf("cannot read the answer: %w", err)
	}
	answer, err := propose.Parse(string(text))
	if err != nil {
		return fmt.Errorf("the answer is not valid, so nothing was stored: %w", err)
	}
	return w.saveProposals(ref, answer, "")
}

// saveProposals holds the root's lock, so that no apply falls between the check and the write.
func (w *Workspace) saveProposals(ref model.RunRef, answer propose.Answer, room string) error {
	texts := make([]string, len(answer.Proposals))
	for i, p := range answer.Proposals {
		texts[i] = store.Indented(p)
	}
	defer w.notifyRun(ref) //nolint:errcheck // after the lock is released; Announce tries again, and reports a failure
	writer, err := w.site(ref).Lock()
	if err != nil {
		return err
	}
	defer writer.Close()
	if err := checkReplaceable(ref, writer.Status); err != nil {
		return err
	}
	if err := runs.ReplaceProposals(ref, texts, room); err != nil {
		return err
	}
	if note, found := refiningOf(w.site(ref).State); found && note.Finished == stageCollect {
		note.Finished = stagePropose
		_ = w.saveRefining(note) // without it, only an empty set would be asked for again
	}
	return nil
}

// checkReplaceable refuses to have the proposals or the evidence of a run replaced once it has been acted on.
func checkReplaceable(ref model.RunRef, status apply.Status) error {
	if why := (model.RunSummary{State: status.State}).Frozen(); why != "" {
		return refuse("run %s stays as it is: %s, or collect under a new id", ref.ID, why)
	}
	return nil
}

// reporter passes on the progress of several goroutines, one report at a time.
type reporter struct {
	to  func(Progress)
	mu  sync.Mutex
	now Progress
}

func (r *reporter) update(change func(*Progress)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if change(&r.now); r.to != nil {
		r.to(r.now)
	}
}

// begin reports a stage, and returns where its own reports go. Its tokens are added to those of the earlier ones.
func (r *reporter) begin(run model.RunRef, stage, doing string) func(Progress) {
	var earlier Progress
	r.update(func(p *Progress) { p.Run, p.Stage, p.Doing, earlier = run, stage, doing, *p })
	return func(own Progress) {
		r.update(func(p *Progress) {
			p.Doing, p.TokensIn, p.TokensOut = own.Doing, earlier.TokensIn+own.TokensIn, earlier.TokensOut+own.TokensOut
		})
	}
}
