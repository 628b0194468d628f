package pipeline_test

import (
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func (p *fixture) dismiss(refs ...model.RunRef) {
	p.t.Helper()
	if n, err := p.Decisions.Dismiss(refs, "Not now.", false); n != len(refs) || err != nil {
		p.t.Fatalf("dismissed %d of %d runs (%v)", n, len(refs), err)
	}
}

func TestDismissingAndReopeningStepThroughNothing(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", rewording("Tag it.", "Tag it once."), widening())
	p.decide(ref, model.Accepted)
	p.dismiss(ref)
	p.wantState(ref, model.RunDismissed)
	run := p.judge(ref)
	if run.Reason != "Not now." || run.State.NeedsPerson() {
		t.Errorf("the run is %+v", run.RunSummary)
	}
	p.wantNo(model.ActionApply, ref, "dismissed")
	p.wantRefused(func() error { return p.try(ref, 1, model.Seen) }, "dismissed")
	p.wantRefused(func() error { return p.Decisions.Revise(run, run.Items[0], "New.\n") }, "dismissed")

	storetest.Must(t, p.Decisions.Reopen(ref))
	p.wantRefused(func() error { return p.Decisions.Reopen(ref) }, "not dismissed")
	p.wantState(ref, model.RunWaiting)
	p.wantNo(model.ActionApply, ref, "1 proposal still unread")
	p.wantHistory("r1 0 accepted", "r1 0 dismissed Not now.", "r1 1 dismissed Not now.", "r1 0 reopened", "r1 1 reopened")
}

func TestADismissalLapsesWithANewOrChangedProposal(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", widening())
	p.dismiss(ref)
	p.propose("r1", widening(), rewording("Tag it.", "Tag it once."))
	p.wantState(ref, model.RunWaiting)
	p.dismiss(ref)
	p.replaceIn(proposalPath(ref, 1), "once", "twice")
	p.wantState(ref, model.RunWaiting)
}

func TestAnAppliedRunIsNotDismissedAndStopsNoOther(t *testing.T) {
	p := newProject(t)
	applied, waiting := p.applied("r1", creating(newPath, newText)), p.propose("r2", widening())
	n, err := p.Decisions.Dismiss([]model.RunRef{applied, waiting}, "", false)
	if storetest.WantError(t, err, "r1", "is applied"); n != 1 {
		t.Errorf("dismissed %d runs", n)
	}
	p.wantState(applied, model.RunApplied)
	p.wantState(waiting, model.RunDismissed)
}
