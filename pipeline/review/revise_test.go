package review_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

func unrevise(p *pipelinetest.Fixture, ref model.RunRef, n int) model.Item {
	p.T.Helper()
	run := p.Judged(ref)
	storetest.Must(p.T, p.Decisions.Unrevise(run, run.Items[n]))
	return p.Judged(ref).Items[n]
}

func wantBytes(p *pipelinetest.Fixture, name, want string) {
	p.T.Helper()
	if got, err := os.ReadFile(p.Path(name)); string(got) != want {
		p.T.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func wantHistory(p *pipelinetest.Fixture, want ...string) []model.Event {
	p.T.Helper()
	events, err := p.History.List()
	var got []string
	for _, e := range events {
		got = append(got, strings.TrimSpace(fmt.Sprint(e.ID, " ", e.Proposal, " ", e.Action, " ", e.Why)))
	}
	if !slices.Equal(got, want) {
		p.T.Fatalf("the history is %q (%v), want %q", got, err, want)
	}
	return events
}

func TestARevisionIsAppliedAsSavedAndRolledBack(t *testing.T) {
	edited := pipelinetest.DeployWith("Tag it.", "Tag it once.")
	for name, result := range map[string]string{
		"plain": edited, "CRLF": strings.ReplaceAll(edited, "\n", "\r\n"), "no last newline": strings.TrimSuffix(edited, "\n"),
	} {
		t.Run(name, func(t *testing.T) {
			p := pipelinetest.New(t)
			ref := p.Accepted("r1", pipelinetest.Rewording("Tag it.", "Tag it twice."))
			root, folder := p.Tree(), storetest.Scan(t, ref.Dir)
			if r := p.Revise(ref, 0, result).Revision; r.Number != 1 || r.Who == "" || r.At.IsZero() {
				t.Errorf("the revision is %+v", r)
			}
			storetest.WantTree(t, ref.Dir, folder)
			p.WantState(ref, model.RunWaiting)
			p.WantNo(model.ActionApply, ref, "review it again")

			p.Decide(ref, model.Accepted)
			p.WantState(ref, model.RunReady)
			storetest.Must(t, p.Confirm(model.ActionApply, ref))
			wantBytes(p, pipelinetest.DeployPath, result)
			p.WantOutcomes(ref, model.Applied)
			run := p.Judged(ref)
			p.WantRefused(func() error { return p.Decisions.Unrevise(run, run.Items[0]) }, "is applied")

			p.Rollback(ref, review.WholeRun)
			storetest.WantTree(t, p.Project.Root, root)
			events := wantHistory(p, "r1 0 accepted", "r1 0 revised revision 1", "r1 0 accepted", "r1 0 applied", "r1 0 rolled-back")
			if diff, err := p.History.DiffOf(events[1]); !strings.Contains(patch.Format(diff), "+Tag it once.") {
				t.Errorf("the history keeps %+v (%v)", diff, err)
			}
		})
	}
}

func TestARevisionCanEarnOrMendARefusal(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Widening())
	if item := p.Revise(ref, 0, pipelinetest.AgentText+"Then report.\n"); !item.Verdict.Passed {
		t.Errorf("the mended proposal is refused: %+v", item.Verdict)
	}
	if item := p.Revise(ref, 0, strings.Replace(pipelinetest.AgentText, "find\n", "find, write\n", 1)); item.Subject.Objections != string(model.CapabilityWidening) {
		t.Errorf("the widening revision is judged %+v", item.Verdict)
	}
	p.WantRefused(func() error { return p.Try(ref, 0, model.Accepted) }, "no override")
}

func TestGoingBackRevivesNoDecision(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Accepted("r1", pipelinetest.Rewording("Tag it.", "Zero."))
	p.Revise(ref, 0, pipelinetest.DeployWith("Tag it.", "One."))
	p.Revise(ref, 0, pipelinetest.DeployWith("Tag it.", "Two."))
	unrevise(p, ref, 0)
	p.Revise(ref, 0, pipelinetest.DeployWith("Tag it.", "Two again."))
	for _, want := range []string{"One.", "Zero."} {
		if item := unrevise(p, ref, 0); item.Change.After.Text != pipelinetest.DeployWith("Tag it.", want) || item.Choice() != "" {
			t.Errorf("went back to %q, %s; want %s, undecided", item.Change.After.Text, item.Choice(), want)
		}
	}
	p.WantState(ref, model.RunWaiting)
	p.WantNo(model.ActionApply, ref, "review it again")
}

func TestARefusedRevisionStoresNothing(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it twice."))
	run := p.Judged(ref)
	refused := func(result, says string) {
		t.Helper()
		home := storetest.Scan(t, p.Home)
		p.WantRefused(func() error { return p.Decisions.Revise(run, run.Items[0], result) }, says)
		storetest.WantTree(t, p.Home, home)
	}
	refused(strings.Repeat("x", store.MaxFile+1), "8.0 MiB")
	refused(pipelinetest.DeployText, "reject the proposal")
	refused(run.Items[0].Change.After.Text, "no new revision")
	p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Build", "Make")
	refused(pipelinetest.DeployText+"More.\n", pipelinetest.DeployPath+" changed")
	p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Make", "Build")
	p.Revise(ref, 0, pipelinetest.DeployText+"From another console.\n")
	refused(pipelinetest.DeployText+"More.\n", "proposal 0 changed")
	run = p.Judged(ref)
	p.ReplaceIn(pipelinetest.ProposalPath(ref, 0), "twice", "thrice")
	refused(pipelinetest.DeployText+"More.\n", "proposal 0 changed")
	if item := p.Judged(ref).Items[0]; item.Revision.Number != 0 || len(item.Verdict.Warnings) != 1 || item.Verdict.Warnings[0].Rule != model.ReplacesRevised {
		t.Errorf("the rewritten proposal has %+v and %+v", item.Revision, item.Verdict)
	}
}

func TestARevisionOutlastsChangesToItsTarget(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Rewording("Push it.", "Push it twice."))
	p.Revise(ref, 0, pipelinetest.DeployWith("Push it.", "Push it once."))
	p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Push it.", "Ship it.")
	if item := p.Judged(ref).Items[0]; item.Subject.Objections != string(model.DiffDoesNotApply) || item.Revision.Number != 1 {
		t.Errorf("judged as %+v, %+v", item.Verdict, item.Revision)
	}
	storetest.Write(t, p.Path(pipelinetest.DeployPath), pipelinetest.DeployWith("Build it.", "Plan it.\nBuild it."))
	if got := p.Judged(ref).Items[0].Change.After.Text; got != pipelinetest.DeployWith("Build it.", "Plan it.\nBuild it.", "Push it.", "Push it once.") {
		t.Errorf("the result is %q", got)
	}
}

func TestARevisionGoesToTheFollowUpRun(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText), pipelinetest.Rewording("Tag it.", "Tag it twice."))
	result := p.Revise(ref, 1, pipelinetest.DeployWith("Tag it.", "Tag it once.")).Change.After.Text
	p.Decide(ref, model.Accepted, model.Later)
	storetest.Must(t, p.Confirm(model.ActionApply, ref))
	later, err := p.Runs.Find("r1-later")
	storetest.Must(t, err)
	if item := p.Judged(later).Items[0]; item.Change.After.Text != result {
		t.Errorf("the follow-up has %q", item.Change.After.Text)
	}
	wantHistory(p, "r1 1 revised revision 1", "r1 0 accepted", "r1 1 later", "r1 0 applied")

	result = p.Revise(later, 0, pipelinetest.DeployWith("Tag it.", "Tag it last.")).Change.After.Text
	p.Rollback(ref, review.WholeRun)
	storetest.Must(t, p.Confirm(model.ActionApply, ref))
	p.Decide(later, model.Accepted)
	storetest.Must(t, p.Confirm(model.ActionApply, later))
	wantBytes(p, pipelinetest.DeployPath, result)
}

func TestARefutationHoldsForEveryRevisionAndAPassForOne(t *testing.T) {
	p, _ := pipelinetest.NewVerifiedProject(t, pipelinetest.VerdictOf("refuted", "The log says otherwise."), pipelinetest.VerdictOf("upheld", "It does."), pipelinetest.VerdictOf("upheld", "It still does."))
	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it twice."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	storetest.Must(t, p.Refiner.Verify(t.Context(), ref, nil))
	p.Revise(ref, 1, pipelinetest.NewText+"Breathe.\n")
	if item := p.Revise(ref, 0, pipelinetest.DeployWith("Tag it.", "Tag it once.")); item.Verdict.Passed {
		t.Error("a revision lifted the refutation")
	}
	p.WantVerified(ref, model.Refuted, "")
	storetest.Must(t, p.Refiner.Verify(t.Context(), ref, nil))
	p.WantVerified(ref, model.Refuted, model.Upheld)
}

func TestLeavingOutAHunkKeepsEveryOtherByte(t *testing.T) {
	token := "ghp_" + "R7dQ2mXv9Lk4Zt8Bn3Wc6Hy1Fs5Jp0Ae2Ug7"
	body := "Step A.\nStep B.\n" + strings.Repeat("Wait.\n", 30) + "Step C.\nStep D.\n"
	for name, saved := range map[string]*strings.Replacer{
		"secrets": strings.NewReplacer("Step B.", "Use "+token, "Step C.", "Use "+token),
		"CRLF":    strings.NewReplacer("\n", "\r\n"),
		"Latin-1": strings.NewReplacer("Step B.", "Caf\xe9 B.", "Step C.", "Caf\xe9 C."),
	} {
		for _, context := range []int{0, 1, 3, 10} {
			t.Run(fmt.Sprint(name, "/", context), func(t *testing.T) {
				p := pipelinetest.New(t)
				before := saved.Replace(pipelinetest.DeployText + body)
				storetest.Write(t, p.Path(pipelinetest.DeployPath), before)
				after := strings.NewReplacer("Step A.", "Step one.", "Step D.", "Step four.").Replace(before)
				ref := p.Propose("r1", pipelinetest.ProposalOf(model.Change{Path: pipelinetest.DeployPath, Before: model.Present(before), After: model.Present(after)}))
				run := p.Judged(ref)
				whole := review.ShowWithContext(run.Items[0], math.MaxInt).Diff.Hunks
				if len(whole) != 1 || len(whole[0]) != strings.Count(before, "\n")+2 || strings.Contains(fmt.Sprint(whole), token) {
					t.Fatalf("the whole file is %+v", whole)
				}
				p.WantRefused(func() error { return p.Decisions.LeaveOut(run, run.Items[0], whole[0]) }, "reject the proposal")

				hunk := review.ShowWithContext(run.Items[0], context).Diff.Hunks[0]
				storetest.Must(t, p.Decisions.LeaveOut(run, run.Items[0], hunk))
				run = p.Judged(ref)
				p.WantRefused(func() error { return p.Decisions.LeaveOut(run, run.Items[0], hunk) }, "not part of this change")
				p.Decide(ref, model.Accepted)
				storetest.Must(t, p.Confirm(model.ActionApply, ref))
				wantBytes(p, pipelinetest.DeployPath, strings.Replace(before, "Step D.", "Step four.", 1))
			})
		}
	}
}
