package pipeline_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// revise revises a proposal, and returns it as it is then judged.
func (p *fixture) revise(ref model.RunRef, n int, result string) model.Item {
	p.t.Helper()
	run := p.judge(ref)
	storetest.Must(p.t, p.Decisions.Revise(run, run.Items[n], result))
	return p.judge(ref).Items[n]
}

func (p *fixture) unrevise(ref model.RunRef, n int) model.Item {
	p.t.Helper()
	run := p.judge(ref)
	storetest.Must(p.t, p.Decisions.Unrevise(run, run.Items[n]))
	return p.judge(ref).Items[n]
}

func (p *fixture) wantBytes(name, want string) {
	p.t.Helper()
	if got, err := os.ReadFile(p.path(name)); string(got) != want {
		p.t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func (p *fixture) wantHistory(want ...string) []model.Event {
	p.t.Helper()
	events, err := p.History.List()
	var got []string
	for _, e := range events {
		got = append(got, strings.TrimSpace(fmt.Sprint(e.ID, " ", e.Proposal, " ", e.Action, " ", e.Why)))
	}
	if !slices.Equal(got, want) {
		p.t.Fatalf("the history is %q (%v), want %q", got, err, want)
	}
	return events
}

func TestARevisionIsAppliedAsSavedAndRolledBack(t *testing.T) {
	edited := deployWith("Tag it.", "Tag it once.")
	for name, result := range map[string]string{
		"plain": edited, "CRLF": strings.ReplaceAll(edited, "\n", "\r\n"), "no last newline": strings.TrimSuffix(edited, "\n"),
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			ref := p.accepted("r1", rewording("Tag it.", "Tag it twice."))
			root, folder := p.tree(), storetest.Scan(t, ref.Dir)
			if r := p.revise(ref, 0, result).Revision; r.Number != 1 || r.Who == "" || r.At.IsZero() {
				t.Errorf("the revision is %+v", r)
			}
			storetest.WantTree(t, ref.Dir, folder)
			p.wantState(ref, model.RunWaiting)
			p.wantNo(model.ActionApply, ref, "step through it again")

			p.decide(ref, model.Accepted)
			p.wantState(ref, model.RunReady)
			storetest.Must(t, p.confirm(model.ActionApply, ref))
			p.wantBytes(deployPath, result)
			p.wantOutcomes(ref, model.Applied)
			run := p.judge(ref)
			p.wantRefused(func() error { return p.Decisions.Unrevise(run, run.Items[0]) }, "is applied")

			p.rollback(ref, review.WholeRun)
			storetest.WantTree(t, p.Project.Root, root)
			events := p.wantHistory("r1 0 accepted", "r1 0 revised revision 1", "r1 0 accepted", "r1 0 applied", "r1 0 rolled-back")
			if diff, err := p.History.DiffOf(events[1]); !strings.Contains(patch.Format(diff), "+Tag it once.") {
				t.Errorf("the history keeps %+v (%v)", diff, err)
			}
		})
	}
}

func TestARevisionCanEarnOrMendARefusal(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", widening())
	if item := p.revise(ref, 0, agentText+"Then report.\n"); !item.Verdict.Passed {
		t.Errorf("the mended proposal is refused: %+v", item.Verdict)
	}
	if item := p.revise(ref, 0, strings.Replace(agentText, "find\n", "find, write\n", 1)); item.Subject.Objections != string(model.CapabilityWidening) {
		t.Errorf("the widening revision is judged %+v", item.Verdict)
	}
	p.wantRefused(func() error { return p.try(ref, 0, model.Accepted) }, "no override")
}

func TestGoingBackRevivesNoDecision(t *testing.T) {
	p := newProject(t)
	ref := p.accepted("r1", rewording("Tag it.", "Zero."))
	p.revise(ref, 0, deployWith("Tag it.", "One."))
	p.revise(ref, 0, deployWith("Tag it.", "Two."))
	p.unrevise(ref, 0)
	p.revise(ref, 0, deployWith("Tag it.", "Two again."))
	for _, want := range []string{"One.", "Zero."} {
		if item := p.unrevise(ref, 0); item.Change.After.Text != deployWith("Tag it.", want) || item.Choice() != "" {
			t.Errorf("went back to %q, %s; want %s, undecided", item.Change.After.Text, item.Choice(), want)
		}
	}
	p.wantState(ref, model.RunWaiting)
	p.wantNo(model.ActionApply, ref, "step through it again")
}

func TestARefusedRevisionStoresNothing(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", rewording("Tag it.", "Tag it twice."))
	run := p.judge(ref)
	refused := func(result, says string) {
		t.Helper()
		home := storetest.Scan(t, p.home)
		p.wantRefused(func() error { return p.Decisions.Revise(run, run.Items[0], result) }, says)
		storetest.WantTree(t, p.home, home)
	}
	refused(strings.Repeat("x", store.MaxFile+1), "8.0 MiB")
	refused(deployText, "reject the proposal")
	refused(run.Items[0].Change.After.Text, "no new revision")
	p.replaceIn(p.path(deployPath), "Build", "Make")
	refused(deployText+"More.\n", deployPath+" changed")
	p.replaceIn(p.path(deployPath), "Make", "Build")
	p.revise(ref, 0, deployText+"From another console.\n")
	refused(deployText+"More.\n", "proposal 0 changed")
	run = p.judge(ref)
	p.replaceIn(proposalPath(ref, 0), "twice", "thrice")
	refused(deployText+"More.\n", "proposal 0 changed")
	if item := p.judge(ref).Items[0]; item.Revision.Number != 0 || len(item.Verdict.Warnings) != 1 || item.Verdict.Warnings[0].Rule != model.ReplacesRevised {
		t.Errorf("the rewritten proposal has %+v and %+v", item.Revision, item.Verdict)
	}
}

func TestARevisionOutlastsChangesToItsTarget(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", rewording("Push it.", "Push it twice."))
	p.revise(ref, 0, deployWith("Push it.", "Push it once."))
	p.replaceIn(p.path(deployPath), "Push it.", "Ship it.")
	if item := p.judge(ref).Items[0]; item.Subject.Objections != string(model.DiffDoesNotApply) || item.Revision.Number != 1 {
		t.Errorf("judged as %+v, %+v", item.Verdict, item.Revision)
	}
	storetest.Write(t, p.path(deployPath), deployWith("Build it.", "Plan it.\nBuild it."))
	if got := p.judge(ref).Items[0].Change.After.Text; got != deployWith("Build it.", "Plan it.\nBuild it.", "Push it.", "Push it once.") {
		t.Errorf("the result is %q", got)
	}
}

func TestARevisionGoesToTheFollowUpRun(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", creating(newPath, newText), rewording("Tag it.", "Tag it twice."))
	result := p.revise(ref, 1, deployWith("Tag it.", "Tag it once.")).Change.After.Text
	p.decide(ref, model.Accepted, model.Later)
	storetest.Must(t, p.confirm(model.ActionApply, ref))
	later, err := p.Runs.Find("r1-later")
	storetest.Must(t, err)
	if item := p.judge(later).Items[0]; item.Change.After.Text != result {
		t.Errorf("the follow-up has %q", item.Change.After.Text)
	}
	p.wantHistory("r1 1 revised revision 1", "r1 0 accepted", "r1 1 later", "r1 0 applied")

	result = p.revise(later, 0, deployWith("Tag it.", "Tag it last.")).Change.After.Text
	p.rollback(ref, review.WholeRun)
	storetest.Must(t, p.confirm(model.ActionApply, ref))
	p.decide(later, model.Accepted)
	storetest.Must(t, p.confirm(model.ActionApply, later))
	p.wantBytes(deployPath, result)
}

func TestARefutationHoldsForEveryRevisionAndAPassForOne(t *testing.T) {
	p, _ := newVerifiedProject(t, verdictOf("refuted", "The log says otherwise."), verdictOf("upheld", "It does."), verdictOf("upheld", "It still does."))
	ref := p.propose("r1", rewording("Tag it.", "Tag it twice."), creating(newPath, newText))
	storetest.Must(t, p.Refiner.Verify(t.Context(), ref, nil))
	p.revise(ref, 1, newText+"Breathe.\n")
	if item := p.revise(ref, 0, deployWith("Tag it.", "Tag it once.")); item.Verdict.Passed {
		t.Error("a revision lifted the refutation")
	}
	p.wantVerified(ref, model.Refuted, "")
	storetest.Must(t, p.Refiner.Verify(t.Context(), ref, nil))
	p.wantVerified(ref, model.Refuted, model.Upheld)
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
				p := newProject(t)
				before := saved.Replace(deployText + body)
				storetest.Write(t, p.path(deployPath), before)
				after := strings.NewReplacer("Step A.", "Step one.", "Step D.", "Step four.").Replace(before)
				ref := p.propose("r1", proposalOf(model.Change{Path: deployPath, Before: model.Present(before), After: model.Present(after)}))
				run := p.judge(ref)
				whole := review.ShowWithContext(run.Items[0], math.MaxInt).Diff.Hunks
				if len(whole) != 1 || len(whole[0]) != strings.Count(before, "\n")+2 || strings.Contains(fmt.Sprint(whole), token) {
					t.Fatalf("the whole file is %+v", whole)
				}
				p.wantRefused(func() error { return p.Decisions.LeaveOut(run, run.Items[0], whole[0]) }, "reject the proposal")

				hunk := review.ShowWithContext(run.Items[0], context).Diff.Hunks[0]
				storetest.Must(t, p.Decisions.LeaveOut(run, run.Items[0], hunk))
				run = p.judge(ref)
				p.wantRefused(func() error { return p.Decisions.LeaveOut(run, run.Items[0], hunk) }, "not part of this change")
				p.decide(ref, model.Accepted)
				storetest.Must(t, p.confirm(model.ActionApply, ref))
				p.wantBytes(deployPath, strings.Replace(before, "Step D.", "Step four.", 1))
			})
		}
	}
}
