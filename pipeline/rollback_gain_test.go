package pipeline_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

const (
	readerPath = ".claude/agents/reader.md"
	readerText = "---\nname: reader\ndescription: Reads code.\ntools: Read\nmodel: haiku\n---\n\nLook first.\n"
)

// denyingBash applies a run whose proposal 0 forbids Bash, which the agent does not have, and 1 rewords a skill.
func (p *fixture) denyingBash() model.RunRef {
	p.t.Helper()
	storetest.Write(p.t, p.path(readerPath), readerText)
	deny := replacing(readerPath, readerText, "haiku\n", "haiku\ndisallowedTools: Bash\n")
	return p.applied("deny", deny, rewording("Tag it.", "Tag it once."))
}

func (p *fixture) listBash() { p.replaceIn(p.path(readerPath), "tools: Read", "tools: Read, Bash") }

func wantGain(t *testing.T, plan review.Plan, of string) {
	t.Helper()
	if len(plan.Gains) == 0 || !strings.Contains(plan.Gains[0].String(), of) {
		t.Errorf("the gains are %q, want one of %s", plan.Gains, of)
	}
}

func TestARollbackThatGainsPowerNeedsAPerson(t *testing.T) {
	p := newProject(t)
	ref := p.denyingBash()
	p.listBash()
	p.wantNoRollbackCommand(ref, review.WholeRun, readerPath, "Bash", "refine-tui apply deny and press R")
	p.wantNoRollbackCommand(ref, 0, readerPath, "Bash", "press u on proposal 0")
	p.rollback(ref, 1)

	plan := p.plan(model.ActionRollback, ref)
	wantGain(t, plan, "Bash")
	storetest.Must(t, p.Writer.Execute(plan))
	storetest.WantText(t, p.path(readerPath), strings.Replace(readerText, "tools: Read", "tools: Read, Bash", 1))
}

func TestARollbackThatGainsNothingNeedsNobody(t *testing.T) {
	p := newProject(t)
	p.rollback(p.denyingBash(), review.WholeRun)
	storetest.WantText(t, p.path(readerPath), readerText)
}

func TestARestoreIsJudgedAgainUnderTheLock(t *testing.T) {
	p := newProject(t)
	storetest.Write(t, p.path(readerPath), readerText)
	ref := p.applied("r1", proposalOf(model.Change{Path: readerPath, Before: model.Present(readerText)}))
	storetest.Must(t, p.confirm(model.ActionRollback, ref))
	harmless := p.plan(model.ActionRestore, ref)

	// Deleting the agent again would now uncover a stronger one of its name.
	storetest.Write(t, p.path(".claude/agents/other.md"), strings.Replace(readerText, "tools: Read", "tools: Read, Bash", 1))
	p.wantRefused(func() error { return p.Writer.Execute(harmless) }, "after the list was drawn")
	wantGain(t, p.plan(model.ActionRestore, ref), "Bash")
}

func TestRecoveryIsNotJudged(t *testing.T) {
	p := newProject(t)
	ref := p.denyingBash()
	p.listBash()
	record := p.stateFile("apply-0001.json")
	storetest.Must(t, os.Rename(record, filepath.Join(filepath.Dir(record), "pending.json")))
	p.rollback(ref, review.WholeRun)
	p.wantState(ref, model.RunRolledBack)
}

func TestAKilledRollbackOfOneProposalExemptsNoOther(t *testing.T) {
	p := newProject(t)
	ref := p.denyingBash()
	p.listBash()
	p.rollback(ref, 1)
	record := p.stateFile("apply-0001.json")
	storetest.Must(t, os.Rename(record, filepath.Join(filepath.Dir(record), "pending.json")))
	p.wantNoRollbackCommand(ref, review.WholeRun, "Bash", "press R")
	storetest.Must(t, p.confirm(model.ActionRollback, ref))
}

func TestARollbackThatBringsBackAFlawIsToldAndAllowed(t *testing.T) {
	p := newProject(t)
	hiding := deployWith("Tag it.", "Tag\u202e it.")
	storetest.Write(t, p.path(deployPath), hiding)
	ref := p.applied("r1", replacing(deployPath, hiding, "\u202e", ""))
	if plan := p.plan(model.ActionRollback, ref); len(plan.Flaws) != 1 || plan.Flaws[0].Rule != model.HiddenText {
		t.Errorf("the flaws are %q, want hidden text", plan.Flaws)
	}
	p.rollback(ref, review.WholeRun)
	storetest.WantText(t, p.path(deployPath), hiding)
}
