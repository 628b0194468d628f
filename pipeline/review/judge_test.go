package review_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

func TestTheManualsProposalEarnsNoWarning(t *testing.T) {
	manual, err := os.ReadFile("../../docs/reference/files.md")
	storetest.Must(t, err)
	_, example, _ := strings.Cut(string(manual), "A proposal:\n\n```json")
	var proposal model.Proposal
	storetest.Must(t, json.NewDecoder(strings.NewReader(example)).Decode(&proposal))
	proposal.Evidence = pipelinetest.Widening().Evidence

	p := pipelinetest.New(t)
	if v := p.Judged(p.Propose("r1", proposal)).Items[0].Verdict; !v.Passed || len(v.Warnings) > 0 {
		t.Errorf("the example's verdict is %+v", v)
	}
}

func TestRejectionsOutlastATargetUntilSomethingIsAccepted(t *testing.T) {
	p, h := pipelinetest.New(t), pipelinetest.NewHermes(t)
	plain := p.Propose("r1", pipelinetest.Rewording("Push it.", "Push it once."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	wantRejectionsToOutlast(p, plain, p.Path(pipelinetest.DeployPath))
	wantRejectionsToOutlast(h.Fixture, h.Stage(pipelinetest.BatchOf(pipelinetest.TagPatch, pipelinetest.NotesWrite)), h.Skill(pipelinetest.HermesDeploy))
}

func wantRejectionsToOutlast(p *pipelinetest.Fixture, ref model.RunRef, target string) {
	t := p.T
	t.Helper()
	p.Decide(ref, model.Rejected, model.Rejected)
	p.ReplaceIn(target, "release", "version")
	p.WantState(ref, model.RunClosed)
	run := p.Judged(ref)
	if lapse := run.Items[0].Lapse(); lapse != "" {
		t.Errorf("in run %s a rejection lapsed: %s", ref.ID, lapse)
	}

	mark, err := p.Decisions.Decide(run, review.Show(run.Items[1]), model.Accepted, "")
	storetest.Must(t, err)
	if lock := review.WithMark(run, run.Items[1].File, mark).Lock(); lock != "1 proposal still unread" {
		t.Errorf("run %s has the lock %q", ref.ID, lock)
	}
	p.WantState(ref, model.RunWaiting)
	p.WantNo(model.ActionApply, ref, "the target changed after proposal 0")
}

func TestARollbackMayNotUncoverAStrongerPersonalAgent(t *testing.T) {
	t.Parallel()
	const agent = "---\nname: rev\ndescription: Reviews\ntools: Read\n---\n"
	p := pipelinetest.New(t)
	storetest.Write(t, p.Home+"/.claude/agents/rev.md", strings.Replace(agent, "Read", "Read, Bash", 1))
	ref := p.Applied("r1", pipelinetest.Creating(".claude/agents/rev.md", agent))
	_, err := p.Writer.Rollback(ref, review.WholeRun)
	storetest.WantError(t, err, "Bash")
}
