package pipeline_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/verify"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/pipeline/setup"
	"github.com/refine-tui/refine-tui/pipeline/skills"
)

// doctor returns what is found of one part.
func (p *fixture) doctor(part string) setup.Diagnosis {
	p.t.Helper()
	all, err := setup.Doctor(project.Options{Root: p.Project.Root, Getenv: homeAt(p.home)}, func(string) error { return nil })
	storetest.Must(p.t, err)
	return all[slices.IndexFunc(all, func(d setup.Diagnosis) bool { return d.Part == part })]
}

func TestADamagedLineRevivesNoAcceptance(t *testing.T) {
	for file, takeBack := range map[string]func(*fixture, model.RunRef){
		"decisions.jsonl": func(p *fixture, ref model.RunRef) {
			p.decide(ref, model.Rejected)
			p.replaceIn(filepath.Join(string(p.Runs.StateOf(ref)), "decisions.jsonl"), `"rejected"`, `"accepted"`)
		},
		"revisions.jsonl": func(p *fixture, ref model.RunRef) {
			run := p.judge(ref)
			storetest.Must(p.t, p.Decisions.Revise(run, run.Items[0], deployWith("Tag it.", "Tag it twice.")))
			p.replaceIn(filepath.Join(string(p.Runs.StateOf(ref)), "revisions.jsonl"), `{`, `[`)
		},
	} {
		p := newProject(t)
		ref := p.accepted("r1", rewording("Tag it.", "Tag it once."))
		takeBack(p, ref)
		p.wantState(ref, model.RunWaiting)
		if run := p.judge(ref); run.Items[0].Choice() != "" || !strings.Contains(run.Problem, file+" is damaged at line") {
			t.Errorf("with damage in %s, the mark is %+v and the problem %q", file, run.Items[0].Mark, run.Problem)
		}
		p.wantNo(model.ActionApply, ref, "unread")

		p.decide(ref, model.Accepted)
		storetest.Must(t, p.confirm(model.ActionApply, ref))
	}
}

func TestADamagedLineLiftsNoRefutation(t *testing.T) {
	p := newProject(t)
	ref := p.accepted("r1", rewording("Tag it.", "Tag it once."))
	state, hash := p.Runs.StateOf(ref), p.judge(ref).Items[0].Subject.Proposal
	storetest.Must(t, verify.Findings{hash: {Outcome: model.Refuted, Detail: "no"}}.Save(state))
	p.replaceIn(state.Path(run.VerificationsFile), "refuted", "refutec")
	wantObjection(t, p.judge(ref).Items[0], "verification-lost", "verify again")
	p.wantState(ref, model.RunWaiting)
	p.wantNo(model.ActionApply, ref, "verdict changed")

	storetest.Must(t, verify.Findings{hash: {Outcome: model.Upheld}}.Save(state))
	storetest.Must(t, p.confirm(model.ActionApply, ref))
}

func TestDamagedCardsAreNamedAndFlaggingGoesOn(t *testing.T) {
	p := newProject(t)
	card := p.cardFor("port", "8080 is taken", portTurn())
	ref, _ := p.drafted(draft.Request{Card: card})
	storetest.Must(t, p.Cards.Decline(card, ""))
	p.replaceIn(p.Cards.Paths()[0], "declined", "declinex")
	p.wantNo(model.ActionApply, ref, "draft it again")
	again, _ := p.drafted(draft.Request{Card: card})
	p.plan(model.ActionApply, again)

	for _, zeroed := range []string{"", strings.Repeat("\x00", 300)} {
		storetest.Write(t, p.Cards.Paths()[0], zeroed)
		p.flagThread("", "t2")
		cards, err := p.Cards.List()
		if storetest.WantError(t, err, "cards.jsonl is damaged at line 1", "move it away"); len(cards) != 1 {
			t.Errorf("the cards are %+v", cards)
		}
	}
}

func TestOneBadRunIsNamedAndTheRestWorks(t *testing.T) {
	for file, text := range map[string]string{
		"request.json": "{", "apply-0001.json": "", "apply-0002.json": "null", "excerpts.json": "[]", "dismissals.jsonl": "\x00",
	} {
		p := newProject(t)
		bad := p.applied("bad", creating(newPath, newText))
		p.applied("good", rewording("Tag it.", "Tag it once."))
		storetest.Write(t, filepath.Join(string(p.Runs.StateOf(bad)), file), text)
		says := []string{"run bad", file, "move it away"}

		events, historyErr := p.History.List()
		_, recheckErr := p.Rechecker.Recheck(t.Context(), skills.RecheckRequest{})
		storetest.WantError(t, historyErr, says...)
		storetest.WantError(t, recheckErr, says...)
		if !model.IsWarning(historyErr) || !model.IsWarning(recheckErr) || lastOf(events).ID != "good" {
			t.Errorf("with a bad %s, the history is %+v", file, events)
		}
		if runs, err := p.Runs.List(); err != nil || !strings.Contains(runs[0].Problem, file) || runs[1].Problem != "" {
			t.Errorf("with a bad %s, the runs are %+v (%v)", file, runs, err)
		}
		if d := p.doctor("state"); d.Health != setup.Broken || !strings.Contains(d.Found, "run bad") {
			t.Errorf("with a bad %s, doctor says %+v", file, d)
		}
	}
}

func TestReadsDoNotWrite(t *testing.T) {
	h := newHermes(t)
	h.stage(tagPatch)
	before := storetest.Scan(t, h.home)
	h.doctor("runs")
	storetest.WantTree(t, h.home, before)

	p := newProject(t)
	unread, ready := p.propose("r1", creating(newPath, newText)), p.accepted("r2", rewording("Tag it.", "Tag it once."))
	storetest.Must(t, os.Remove(filepath.Join(string(p.Runs.StateOf(ready)), "excerpts.json")))
	before = storetest.Scan(t, p.home)
	p.plan(model.ActionApply, ready)
	_, inspectErr := p.Judge.Inspect(unread)
	_, runsErr := p.Runs.List()
	_, historyErr := p.History.List()
	for _, err := range []error{inspectErr, runsErr, historyErr} {
		storetest.Must(t, err)
	}
	storetest.WantTree(t, p.home, before)
}

func TestOnlyTheConsoleFinishesHermessQueue(t *testing.T) {
	h := newHermes(t)
	ref := h.stage(tagPatch)
	h.acceptAll(ref)
	storetest.Must(t, h.confirm(model.ActionApply, ref))
	storetest.Write(t, h.record(), recordOf(tagPatch)) // as a kill would have left it
	if runs, err := h.Runs.List(); err != nil || !strings.Contains(runs[0].Problem, "open the console") {
		t.Errorf("the runs are %+v (%v)", runs, err)
	}
	storetest.WantText(t, h.record(), recordOf(tagPatch))
	storetest.Must(t, h.Runs.Tidy())
	if _, err := os.Stat(h.record()); err == nil {
		t.Error("the record is still queued")
	}
}

func TestFindingsComeThoughBaselinesCannotBeKept(t *testing.T) {
	p := newProject(t)
	storetest.Write(t, p.path(".claude/skills/torn/SKILL.md"), "---\nname: torn\n")
	// Even root cannot lock a folder as a file.
	storetest.Must(t, os.MkdirAll(filepath.Join(p.Cards.Paths()[0], "../../recheck/lock"), 0o700))
	concerns, err := p.Rechecker.Recheck(t.Context(), skills.RecheckRequest{})
	if storetest.WantError(t, err, "cannot keep baselines"); len(concerns) == 0 || !model.IsWarning(err) {
		t.Errorf("the concerns are %+v", concerns)
	}
}

func TestRefineReportsAFindingThatWasNotSaved(t *testing.T) {
	p := newProject(t)
	ref := p.accepted("r1", rewording("Tag it.", "Tag it once."))
	storetest.Must(t, os.Symlink("gone/file", p.Runs.StateOf(ref).Path(run.VerificationsFile)))
	_, err := p.Refiner.Refine(t.Context(), refine.Request{Run: ref}, nil)
	storetest.WantError(t, err, "finding was not saved")
}
