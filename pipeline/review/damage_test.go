package review_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/verify"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/setup"
	"github.com/refine-tui/refine-tui/pipeline/skills"
)

// doctor returns what is found of one part.
func doctor(p *pipelinetest.Fixture, part string) setup.Diagnosis {
	p.T.Helper()
	all, err := setup.Doctor(project.Options{Root: p.Project.Root, Getenv: pipelinetest.HomeAt(p.Home)}, func(string) error { return nil })
	storetest.Must(p.T, err)
	return all[slices.IndexFunc(all, func(d setup.Diagnosis) bool { return d.Part == part })]
}

func TestADamagedLineRevivesNoAcceptance(t *testing.T) {
	for file, takeBack := range map[string]func(*pipelinetest.Fixture, model.RunRef){
		"decisions.jsonl": func(p *pipelinetest.Fixture, ref model.RunRef) {
			p.Decide(ref, model.Rejected)
			p.ReplaceIn(filepath.Join(string(p.Runs.StateOf(ref)), "decisions.jsonl"), `"rejected"`, `"accepted"`)
		},
		"revisions.jsonl": func(p *pipelinetest.Fixture, ref model.RunRef) {
			run := p.Judged(ref)
			storetest.Must(p.T, p.Decisions.Revise(run, run.Items[0], pipelinetest.DeployWith("Tag it.", "Tag it twice.")))
			p.ReplaceIn(filepath.Join(string(p.Runs.StateOf(ref)), "revisions.jsonl"), `{`, `[`)
		},
	} {
		p := pipelinetest.New(t)
		ref := p.Accepted("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
		takeBack(p, ref)
		p.WantState(ref, model.RunWaiting)
		if run := p.Judged(ref); run.Items[0].Choice() != "" || !strings.Contains(run.Problem, file+" is damaged at line") {
			t.Errorf("with damage in %s, the mark is %+v and the problem %q", file, run.Items[0].Mark, run.Problem)
		}
		p.WantNo(model.ActionApply, ref, "unread")

		p.Decide(ref, model.Accepted)
		storetest.Must(t, p.Confirm(model.ActionApply, ref))
	}
}

func TestADamagedLineLiftsNoRefutation(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Accepted("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
	state, hash := p.Runs.StateOf(ref), p.Judged(ref).Items[0].Subject.Proposal
	storetest.Must(t, verify.Findings{hash: {Outcome: model.Refuted, Detail: "no"}}.Save(state))
	p.ReplaceIn(state.Path(run.VerificationsFile), "refuted", "refutec")
	wantObjection(t, p.Judged(ref).Items[0], "verification-lost", "verify again")
	p.WantState(ref, model.RunWaiting)
	p.WantNo(model.ActionApply, ref, "verdict changed")

	storetest.Must(t, verify.Findings{hash: {Outcome: model.Upheld}}.Save(state))
	storetest.Must(t, p.Confirm(model.ActionApply, ref))
}

func TestOneBadRunIsNamedAndTheRestWorks(t *testing.T) {
	for file, text := range map[string]string{
		"request.json": "{", "apply-0001.json": "", "apply-0002.json": "null", "excerpts.json": "[]", "dismissals.jsonl": "\x00",
	} {
		p := pipelinetest.New(t)
		bad := p.Applied("bad", pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
		p.Applied("good", pipelinetest.Rewording("Tag it.", "Tag it once."))
		storetest.Write(t, filepath.Join(string(p.Runs.StateOf(bad)), file), text)
		says := []string{"run bad", file, "move it away"}

		events, historyErr := p.History.List()
		_, recheckErr := p.Rechecker.Recheck(t.Context(), skills.RecheckRequest{})
		storetest.WantError(t, historyErr, says...)
		storetest.WantError(t, recheckErr, says...)
		if !model.IsWarning(historyErr) || !model.IsWarning(recheckErr) || pipelinetest.LastOf(events).ID != "good" {
			t.Errorf("with a bad %s, the history is %+v", file, events)
		}
		if runs, err := p.Runs.List(); err != nil || !strings.Contains(runs[0].Problem, file) || runs[1].Problem != "" {
			t.Errorf("with a bad %s, the runs are %+v (%v)", file, runs, err)
		}
		if d := doctor(p, "state"); d.Health != setup.Broken || !strings.Contains(d.Found, "run bad") {
			t.Errorf("with a bad %s, doctor says %+v", file, d)
		}
	}
}

func TestReadsDoNotWrite(t *testing.T) {
	h := pipelinetest.NewHermes(t)
	h.Stage(pipelinetest.TagPatch)
	before := storetest.Scan(t, h.Home)
	doctor(h.Fixture, "runs")
	storetest.WantTree(t, h.Home, before)

	p := pipelinetest.New(t)
	unread, ready := p.Propose("r1", pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText)), p.Accepted("r2", pipelinetest.Rewording("Tag it.", "Tag it once."))
	storetest.Must(t, os.Remove(filepath.Join(string(p.Runs.StateOf(ready)), "excerpts.json")))
	before = storetest.Scan(t, p.Home)
	p.Plan(model.ActionApply, ready)
	_, inspectErr := p.Judge.Inspect(unread)
	_, runsErr := p.Runs.List()
	_, historyErr := p.History.List()
	for _, err := range []error{inspectErr, runsErr, historyErr} {
		storetest.Must(t, err)
	}
	storetest.WantTree(t, p.Home, before)
}
