package review_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

const instructions = "Use pnpm.\n\nOne.\nTwo.\nThree.\nFour.\nFive.\nSix.\n\nAsk first.\n"

func withInstructions(t *testing.T, settings string) *pipelinetest.Fixture {
	p := pipelinetest.New(t).WithSettings(settings)
	storetest.Write(t, p.Path("CLAUDE.md"), instructions)
	return p
}

func instructing(from, to string) model.Proposal {
	return pipelinetest.Replacing("CLAUDE.md", instructions, from, to)
}

func ownEdit(p *pipelinetest.Fixture, ref model.RunRef, n int) error {
	plan, err := p.Writer.Plan(review.Intent{Action: model.ActionOwnEdit, Run: ref, Proposal: n})
	if err != nil {
		return err
	}
	return p.Writer.Execute(plan)
}

func TestOwnEditsLeaveTheRunOpenAndRollBackAlone(t *testing.T) {
	p := withInstructions(t, "own_edits = true\n")
	before := p.Tree()
	ref := p.Propose("r1", instructing("pnpm", "bun"), instructing("Ask", "Think"), pipelinetest.Rewording("Tag it", "Sign it"))
	storetest.Must(t, ownEdit(p, ref, 0))
	p.WantRefused(func() error { return ownEdit(p, ref, 0) }, "already")
	p.Decide(ref, model.Seen, model.Seen, model.Accepted)
	p.WantState(ref, model.RunReady)
	storetest.Must(t, p.Confirm(model.ActionApply, ref))
	storetest.Must(t, ownEdit(p, ref, 1))
	p.WantOutcomes(ref, model.OwnEdited, model.OwnEdited, model.Applied)
	if p.Judged(ref).Items[0].Verdict.Passed {
		t.Error("an own edit made the verdict pass")
	}

	events := p.History.Events()
	event := events[slices.IndexFunc(events, func(e model.Event) bool { return e.Action == model.ActionOwnEdit })]
	pipelinetest.WantPhrases(t, event.Who+" "+event.Why, p.Project.Who, "proposal 0 of run r1", "base-prompt")
	if diff, err := p.History.DiffOf(event); err != nil || len(diff.Hunks) != 1 {
		t.Errorf("the history has the change %v, %v", diff, err)
	}

	p.Rollback(ref, 0)
	storetest.WantText(t, p.Path("CLAUDE.md"), strings.Replace(instructions, "Ask", "Think", 1))
	storetest.Must(t, p.Confirm(model.ActionRestore, ref))
	for range 3 {
		storetest.Must(t, p.Confirm(model.ActionRollback, ref))
	}
	storetest.WantTree(t, p.Project.Root, before)
}

func TestOnlyAReservedChangeIsAnOwnEdit(t *testing.T) {
	p := withInstructions(t, "own_edits = true\n")
	unfounded := instructing("pnpm", "npm")
	unfounded.Evidence[0].Locator = "line 99"
	proposals := map[string]model.Proposal{
		"passed the gate":   pipelinetest.Rewording("Tag it", "Sign it"),
		"more power":        pipelinetest.Widening(),
		"the file yourself": pipelinetest.Creating(".claude/settings.json", `{"permissions": {"allow": ["Bash(*)"]}}`+"\n"),
		"has a flaw":        instructing("pnpm", "pn\u202epm"),
		"never written":     unfounded,
		"lets you mend it":  pipelinetest.Creating("src/main.go", "package main\n"),
	}
	for says, proposal := range proposals {
		ref := p.Propose(strings.ReplaceAll(says, " ", "-"), proposal)
		p.WantRefused(func() error { return ownEdit(p, ref, 0) }, says)
	}
}

func TestAnOwnEditIsJudgedAgainAsItIsWritten(t *testing.T) {
	p := withInstructions(t, "own_edits = true\n")
	ref := p.Propose("r1", instructing("pnpm", "bun"))
	plan, err := p.Writer.Plan(review.Intent{Action: model.ActionOwnEdit, Run: ref})
	storetest.Must(t, err)
	p.Propose("r1", instructing("pnpm", "yarn"))
	p.WantRefused(func() error { return p.Writer.Execute(plan) }, "nothing was written")
	p.Propose("r1", instructing("pnpm", "bun"))
	p.WithSettings("own_edits = false\n")
	p.WantRefused(func() error { return p.Writer.Execute(plan) }, "own_edits = false")
	storetest.WantError(t, p.Writer.AllowOwnEdits(), "stays as it is")
}

func TestAllowingOwnEditsKeepsTheOtherSettings(t *testing.T) {
	for was, want := range map[string]string{
		"":                                   "own_edits = true\n",
		"# mine\n[hook]\nguard_surface=true": "own_edits = true\n# mine\n[hook]\nguard_surface=true",
		"\ufeffmouse = true\r\n":             "\ufeffown_edits = true\r\nmouse = true\r\n",
		"\xff\xfe#\x00":                      "\xff\xfe" + strings.Join(strings.Split("own_edits = true\n#", ""), "\x00") + "\x00",
	} {
		p := withInstructions(t, was)
		ref := p.Propose("r1", instructing("pnpm", "bun"))
		if err := ownEdit(p, ref, 0); !errors.Is(err, review.ErrOwnEditsUnset) {
			t.Fatalf("with own_edits unset: %v", err)
		}
		storetest.Must(t, p.Writer.AllowOwnEdits())
		storetest.WantText(t, p.Writer.SettingsFile(), want)
		storetest.Must(t, ownEdit(p, ref, 0))
	}
}

func TestPersonalFilesAreAppliedAndOwnEdited(t *testing.T) {
	p := withInstructions(t, "own_edits = true\n")
	const skill = "~/.claude/skills/deploy/SKILL.md"
	path := filepath.Join(p.Home, skill[2:])
	storetest.Write(t, path, pipelinetest.DeployText)
	ref := p.Propose("r1", pipelinetest.Replacing(skill, pipelinetest.DeployText, "Tag it", "Sign it"),
		pipelinetest.Creating("~/.claude/CLAUDE.md", "Be brief.\n"))
	p.Decide(ref, model.Accepted, model.Seen)
	p.WantState(ref, model.RunReady)
	storetest.Must(t, errors.Join(p.Confirm(model.ActionApply, ref), ownEdit(p, ref, 1)))
	storetest.WantText(t, path, pipelinetest.DeployWith("Tag it", "Sign it"))
	storetest.WantText(t, filepath.Join(p.Home, ".claude/CLAUDE.md"), "Be brief.\n")
	_, err := p.Writer.PlanCommit(t.Context(), ref)
	storetest.WantError(t, err, "is personal")
	p.Rollback(ref, review.WholeRun)
	storetest.WantText(t, path, pipelinetest.DeployText)
}
