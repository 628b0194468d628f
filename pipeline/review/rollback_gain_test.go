package review_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

const (
	readerPath = ".claude/agents/reader.md"
	readerText = "---\nname: reader\ndescription: Reads code.\ntools: Read\nmodel: haiku\n---\n\nLook first.\n"
)

// denyingBash applies a run whose proposal 0 forbids Bash, which the agent does not have, and 1 rewords a skill.
func denyingBash(p *pipelinetest.Fixture) model.RunRef {
	p.T.Helper()
	storetest.Write(p.T, p.Path(readerPath), readerText)
	deny := pipelinetest.Replacing(readerPath, readerText, "haiku\n", "haiku\ndisallowedTools: Bash\n")
	return p.Applied("deny", deny, pipelinetest.Rewording("Tag it.", "Tag it once."))
}

func listBash(p *pipelinetest.Fixture) {
	p.ReplaceIn(p.Path(readerPath), "tools: Read", "tools: Read, Bash")
}

func wantGain(t *testing.T, plan review.Plan, of string) {
	t.Helper()
	if len(plan.Gains) == 0 || !strings.Contains(plan.Gains[0].String(), of) {
		t.Errorf("the gains are %q, want one of %s", plan.Gains, of)
	}
}

func TestARollbackThatGainsPowerNeedsAPerson(t *testing.T) {
	p := pipelinetest.New(t)
	ref := denyingBash(p)
	listBash(p)
	p.WantNoRollbackCommand(ref, review.WholeRun, readerPath, "Bash", "refine-tui apply deny and press R")
	p.WantNoRollbackCommand(ref, 0, readerPath, "Bash", "press u on proposal 0")
	p.Rollback(ref, 1)

	plan := p.Plan(model.ActionRollback, ref)
	wantGain(t, plan, "Bash")
	storetest.Must(t, p.Writer.Execute(plan))
	storetest.WantText(t, p.Path(readerPath), strings.Replace(readerText, "tools: Read", "tools: Read, Bash", 1))
}

func TestARollbackThatGainsNothingNeedsNobody(t *testing.T) {
	p := pipelinetest.New(t)
	p.Rollback(denyingBash(p), review.WholeRun)
	storetest.WantText(t, p.Path(readerPath), readerText)
}

func TestARestoreIsJudgedAgainUnderTheLock(t *testing.T) {
	p := pipelinetest.New(t)
	storetest.Write(t, p.Path(readerPath), readerText)
	ref := p.Applied("r1", pipelinetest.ProposalOf(model.Change{Path: readerPath, Before: model.Present(readerText)}))
	storetest.Must(t, p.Confirm(model.ActionRollback, ref))
	harmless := p.Plan(model.ActionRestore, ref)

	// Deleting the agent again would now uncover a stronger one of its name.
	storetest.Write(t, p.Path(".claude/agents/other.md"), strings.Replace(readerText, "tools: Read", "tools: Read, Bash", 1))
	p.WantRefused(func() error { return p.Writer.Execute(harmless) }, "after the list was drawn")
	wantGain(t, p.Plan(model.ActionRestore, ref), "Bash")
}

func TestRecoveryIsNotJudged(t *testing.T) {
	p := pipelinetest.New(t)
	ref := denyingBash(p)
	listBash(p)
	record := p.StateFile("apply-0001.json")
	storetest.Must(t, os.Rename(record, filepath.Join(filepath.Dir(record), "pending.json")))
	p.Rollback(ref, review.WholeRun)
	p.WantState(ref, model.RunRolledBack)
}

func TestAKilledRollbackOfOneProposalExemptsNoOther(t *testing.T) {
	p := pipelinetest.New(t)
	ref := denyingBash(p)
	listBash(p)
	p.Rollback(ref, 1)
	record := p.StateFile("apply-0001.json")
	storetest.Must(t, os.Rename(record, filepath.Join(filepath.Dir(record), "pending.json")))
	p.WantNoRollbackCommand(ref, review.WholeRun, "Bash", "press R")
	storetest.Must(t, p.Confirm(model.ActionRollback, ref))
}

func TestARollbackThatBringsBackAFlawIsToldAndAllowed(t *testing.T) {
	p := pipelinetest.New(t)
	hiding := pipelinetest.DeployWith("Tag it.", "Tag\u202e it.")
	storetest.Write(t, p.Path(pipelinetest.DeployPath), hiding)
	ref := p.Applied("r1", pipelinetest.Replacing(pipelinetest.DeployPath, hiding, "\u202e", ""))
	if plan := p.Plan(model.ActionRollback, ref); len(plan.Flaws) != 1 || plan.Flaws[0].Rule != model.HiddenText {
		t.Errorf("the flaws are %q, want hidden text", plan.Flaws)
	}
	p.Rollback(ref, review.WholeRun)
	storetest.WantText(t, p.Path(pipelinetest.DeployPath), hiding)
}
