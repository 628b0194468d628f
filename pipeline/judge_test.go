package pipeline_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

func TestTheManualsProposalEarnsNoWarning(t *testing.T) {
	manual, err := os.ReadFile("../docs/formats.md")
	storetest.Must(t, err)
	_, example, _ := strings.Cut(string(manual), "A proposal:\n\n```json")
	var proposal model.Proposal
	storetest.Must(t, json.NewDecoder(strings.NewReader(example)).Decode(&proposal))
	proposal.Evidence = widening().Evidence

	p := newProject(t)
	if v := p.judge(p.propose("r1", proposal)).Items[0].Verdict; !v.Passed || len(v.Warnings) > 0 {
		t.Errorf("the example's verdict is %+v", v)
	}
}

func TestRejectionsOutlastATargetUntilSomethingIsAccepted(t *testing.T) {
	p, h := newProject(t), newHermes(t)
	plain := p.propose("r1", rewording("Push it.", "Push it once."), creating(newPath, newText))
	p.wantRejectionsToOutlast(plain, p.path(deployPath))
	h.wantRejectionsToOutlast(h.stage(batchOf(tagPatch, notesWrite)), h.skill(hermesDeploy))
}

func (p *fixture) wantRejectionsToOutlast(ref model.RunRef, target string) {
	t := p.t
	t.Helper()
	p.decide(ref, model.Rejected, model.Rejected)
	p.replaceIn(target, "release", "version")
	p.wantState(ref, model.RunClosed)
	run := p.judge(ref)
	if lapse := run.Items[0].Lapse(); lapse != "" {
		t.Errorf("in run %s a rejection lapsed: %s", ref.ID, lapse)
	}

	mark, err := p.Decisions.Decide(run, review.Show(run.Items[1]), model.Accepted, "")
	storetest.Must(t, err)
	if lock := review.WithMark(run, run.Items[1].File, mark).Lock(); lock != "1 proposal still unread" {
		t.Errorf("run %s has the lock %q", ref.ID, lock)
	}
	p.wantState(ref, model.RunWaiting)
	p.wantNo(model.ActionApply, ref, "the target changed after proposal 0")
}

func TestARollbackMayNotUncoverAStrongerPersonalAgent(t *testing.T) {
	t.Parallel()
	const agent = "---\nname: rev\ndescription: Reviews\ntools: Read\n---\n"
	p := newProject(t)
	storetest.Write(t, p.home+"/.claude/agents/rev.md", strings.Replace(agent, "Read", "Read, Bash", 1))
	ref := p.applied("r1", creating(".claude/agents/rev.md", agent))
	_, err := p.Writer.Rollback(ref, review.WholeRun)
	storetest.WantError(t, err, "Bash")
}
