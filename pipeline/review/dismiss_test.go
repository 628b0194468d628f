package review_test

import (
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestDismissingAndReopeningStepThroughNothing(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Widening())
	p.Decide(ref, model.Accepted)
	p.Dismiss(ref)
	p.WantState(ref, model.RunDismissed)
	run := p.Judged(ref)
	if run.Reason != "Not now." || run.State.NeedsPerson() {
		t.Errorf("the run is %+v", run.RunSummary)
	}
	p.WantNo(model.ActionApply, ref, "dismissed")
	p.WantRefused(func() error { return p.Try(ref, 1, model.Seen) }, "dismissed")
	p.WantRefused(func() error { return p.Decisions.Revise(run, run.Items[0], "New.\n") }, "dismissed")

	storetest.Must(t, p.Decisions.Reopen(ref))
	p.WantRefused(func() error { return p.Decisions.Reopen(ref) }, "not dismissed")
	p.WantState(ref, model.RunWaiting)
	p.WantNo(model.ActionApply, ref, "1 proposal still unread")
	wantHistory(p, "r1 0 accepted", "r1 0 dismissed Not now.", "r1 1 dismissed Not now.", "r1 0 reopened", "r1 1 reopened")
}

func TestADismissalLapsesWithANewOrChangedProposal(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Widening())
	p.Dismiss(ref)
	p.Propose("r1", pipelinetest.Widening(), pipelinetest.Rewording("Tag it.", "Tag it once."))
	p.WantState(ref, model.RunWaiting)
	p.Dismiss(ref)
	p.ReplaceIn(pipelinetest.ProposalPath(ref, 1), "once", "twice")
	p.WantState(ref, model.RunWaiting)
}

func TestAnAppliedRunIsNotDismissedAndStopsNoOther(t *testing.T) {
	p := pipelinetest.New(t)
	applied, waiting := p.Applied("r1", pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText)), p.Propose("r2", pipelinetest.Widening())
	n, err := p.Decisions.Dismiss([]model.RunRef{applied, waiting}, "", false)
	if storetest.WantError(t, err, "r1", "is applied"); n != 1 {
		t.Errorf("dismissed %d runs", n)
	}
	p.WantState(applied, model.RunApplied)
	p.WantState(waiting, model.RunDismissed)
}
