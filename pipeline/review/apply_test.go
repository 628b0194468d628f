package review_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

func TestReviewApplyAndRollback(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Rewording("Build it.", "Build it clean."), pipelinetest.Widening(), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText), pipelinetest.Rewording("Push it.", "No."))
	original, folder := p.Tree(), storetest.Scan(t, ref.Dir)
	p.WantState(ref, model.RunWaiting)
	p.Decide(ref, model.Accepted, model.Seen, model.Accepted, model.Rejected)

	p = p.At("root") // decisions outlive the process
	p.WantState(ref, model.RunReady)
	plan := p.Plan(model.ActionApply, ref)
	storetest.WantTree(t, p.Project.Root, original)
	storetest.Must(t, p.Writer.Execute(plan))
	storetest.WantText(t, p.Path(pipelinetest.DeployPath), pipelinetest.DeployWith("Build it.", "Build it clean."))
	storetest.WantText(t, p.Path(pipelinetest.NewPath), pipelinetest.NewText)
	storetest.WantText(t, p.Path(pipelinetest.AgentPath), pipelinetest.AgentText)
	storetest.WantText(t, filepath.Join(ref.Dir, "snapshots/000.snapshot"), pipelinetest.DeployText)
	p.WantState(ref, model.RunApplied)
	p.WantOutcomes(ref, model.Applied, "", model.Applied, "")
	if v := p.Judged(ref).Items[0].Verdict; !v.Passed {
		t.Errorf("an applied proposal is judged against its own result: %+v", v)
	}
	p.WantRefused(func() error { return p.Writer.Execute(plan) }, "roll it back first")
	p.WantRefused(func() error { return p.Try(ref, 3, model.Accepted) }, "roll it back first")

	p.Rollback(ref, review.WholeRun)
	storetest.WantTree(t, p.Project.Root, original)
	storetest.WantTree(t, ref.Dir, folder)
	p.WantState(ref, model.RunRolledBack)
	p.WantOutcomes(ref, model.RolledBack, "", model.RolledBack, "")
	p.WantNoRollbackCommand(ref, review.WholeRun, "nothing to roll back")

	storetest.Must(t, p.Confirm(model.ActionApply, ref))
	storetest.WantText(t, p.Path(pipelinetest.NewPath), pipelinetest.NewText)
}

func TestApplyIsLockedUntilAllIsSteppedThrough(t *testing.T) {
	p := pipelinetest.New(t)
	p.WantNo(model.ActionApply, p.Propose("empty"), "no proposals")

	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Widening())
	p.WantNo(model.ActionApply, ref, "2 proposals still unread")
	p.WantRefused(func() error { return p.Try(ref, 0, model.Seen) }, "needs a decision")
	p.WantRefused(func() error { return p.Try(ref, 1, model.Accepted) }, "no override")
	storetest.WantError(t, p.Try(ref, 0, "applied"), "not a decision")
	p.Decide(ref, model.Accepted)
	p.WantNo(model.ActionApply, ref, "1 proposal still unread")
	p.Decide(ref, model.Rejected, model.Seen)
	p.WantNo(model.ActionApply, ref, "nothing is accepted")
	p.WantState(ref, model.RunClosed)
}

func TestApplyJudgesAgainWhateverTheCallerSays(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Widening())
	run := p.Judged(ref)
	run.Items[0].Verdict.Passed = true
	_, err := p.Decisions.Decide(run, review.Show(run.Items[0]), model.Accepted, "")
	storetest.Must(t, err)
	p.WantNo(model.ActionApply, ref, "the gate refuses proposal 0")

	unplanned := review.Plan{Intent: review.Intent{Action: model.ActionApply, Run: p.Accepted("r2", pipelinetest.Rewording("Tag", "Sign"))}}
	p.WantRefused(func() error { return p.Writer.Execute(unplanned) }, "nothing was written")
}

func TestAChangeAfterReviewWritesNothing(t *testing.T) {
	results := func(ref model.RunRef) string { return filepath.Join(ref.Dir, "gate-results.json") }
	for name, c := range map[string]struct {
		change func(*pipelinetest.Fixture, model.RunRef)
		says   string
	}{
		"target": {func(p *pipelinetest.Fixture, _ model.RunRef) {
			p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Ship", "Cut")
		}, "the target changed"},
		"target deleted": {func(p *pipelinetest.Fixture, _ model.RunRef) {
			storetest.Must(p.T, os.Remove(p.Path(pipelinetest.DeployPath)))
		}, "the target changed"},
		"diff": {func(p *pipelinetest.Fixture, r model.RunRef) {
			p.ReplaceIn(pipelinetest.ProposalPath(r, 0), "once", "twice")
		}, "the proposal changed"},
		"justification": {func(p *pipelinetest.Fixture, r model.RunRef) {
			p.ReplaceIn(pipelinetest.ProposalPath(r, 0), "wrong", "well")
		}, "the proposal changed"},
		"new proposal": {func(p *pipelinetest.Fixture, r model.RunRef) {
			storetest.Write(p.T, pipelinetest.ProposalPath(r, 1), store.Indented(pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText)))
		}, "1 proposal still unread"},
		"stored verdict": {func(p *pipelinetest.Fixture, r model.RunRef) { p.ReplaceIn(results(r), "true", "false") }, "gate-results.json changed"},
		"stored diff":    {func(p *pipelinetest.Fixture, r model.RunRef) { p.ReplaceIn(results(r), "once", "twice") }, "gate-results.json changed"},
		"stored garbage": {func(p *pipelinetest.Fixture, r model.RunRef) { storetest.Write(p.T, results(r), "[{") }, "gate-results.json changed"},
	} {
		t.Run(name, func(t *testing.T) {
			p := pipelinetest.New(t)
			ref := p.Accepted("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
			_, err := p.Judge.Gate(ref) // results that agree with the review cost no decision
			storetest.Must(t, err)
			plan := p.Plan(model.ActionApply, ref)

			c.change(p, ref)
			p.WantRefused(func() error { return p.Writer.Execute(plan) }, c.says)
			p.WantNo(model.ActionApply, ref, c.says)
		})
	}
}

func TestAPlanIsBoundToWhatItListed(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	p.Decide(ref, model.Accepted, model.Rejected)
	plan := p.Plan(model.ActionApply, ref)
	p.At("root").Decide(ref, model.Accepted, model.Accepted)
	p.WantRefused(func() error { return p.Writer.Execute(plan) }, "after the list was drawn")

	plan = p.Plan(model.ActionApply, ref)
	storetest.Write(t, filepath.Join(ref.Dir, "gate-results.json"), "[]")
	p.WantRefused(func() error { return p.Writer.Execute(plan) }, "after the list was drawn")
}

func TestProposalsOnOneFileCombine(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Accepted("r1", pipelinetest.Rewording("Build it.", "Fetch.\nBuild it."), pipelinetest.Rewording("Push it.", "Push it once."))
	want := pipelinetest.DeployWith("Build it.", "Fetch.\nBuild it.", "Push it.", "Push it once.")
	plan := p.Plan(model.ActionApply, ref)
	if len(plan.Files) != 1 || plan.Files[0].After.Text != want || !slices.Equal(plan.Files[0].Proposals, []int{0, 1}) {
		t.Fatalf("the plan lists %+v", plan.Files)
	}
	storetest.Must(t, p.Writer.Execute(plan))
	storetest.WantText(t, p.Path(pipelinetest.DeployPath), want)
}

func TestOnlyOneRivalCanBeAccepted(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Rewording("Tag it.", "Sign it."))
	if rivals := p.Judged(ref).Items[0].Rivals; !slices.Equal(rivals, []int{1}) {
		t.Errorf("the rivals are %v", rivals)
	}
	p.Decide(ref, model.Accepted)
	p.WantRefused(func() error { return p.Try(ref, 1, model.Accepted) }, "proposal 0 is accepted", "line 8")
	p.Decide(ref, model.Rejected, model.Accepted)
	storetest.Must(t, p.Confirm(model.ActionApply, ref))
	storetest.WantText(t, p.Path(pipelinetest.DeployPath), pipelinetest.DeployWith("Tag it.", "Sign it."))
}

func TestTheGateJudgesTheCombinedResult(t *testing.T) {
	p := pipelinetest.New(t)
	// Either tools line may go, but an agent with neither gets a shell.
	const twice = "---\ntools: read\nname: scout\ndescription: Finds code.\nmodel: small\ntools: read\n---\n\nLook first.\n"
	storetest.Write(t, p.Path(pipelinetest.AgentPath), twice)
	ref := p.Accepted("r1", pipelinetest.Replacing(pipelinetest.AgentPath, twice, "---\ntools: read\n", "---\n"), pipelinetest.Replacing(pipelinetest.AgentPath, twice, "tools: read\n---", "---"))
	p.WantNo(model.ActionApply, ref, "together", string(model.CapabilityWidening))
}

func TestWhatIsLeftForLaterMovesToAFollowUp(t *testing.T) {
	p := pipelinetest.New(t)
	later := pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText)
	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), later)
	p.Decide(ref, model.Accepted, model.Later)
	storetest.Must(t, os.Remove(filepath.Join(p.Home, "session/notes.log"))) // the cited lines must move with it

	for range 2 { // a second apply finds the follow-up of the first
		plan := p.Plan(model.ActionApply, ref)
		if plan.Later != 1 || plan.FollowUp != "r1-later" {
			t.Fatalf("%d proposals move to %q", plan.Later, plan.FollowUp)
		}
		storetest.Must(t, p.Writer.Execute(plan))
		p.Rollback(ref, review.WholeRun)
	}
	followUp, err := p.Runs.Find("r1-later")
	storetest.Must(t, err)
	p.WantState(followUp, model.RunWaiting)
	if items := p.Judged(followUp).Items; len(items) != 1 || items[0].Proposal.Diff != later.Diff || !items[0].Verdict.Passed {
		t.Errorf("the follow-up holds %+v", items)
	}
}

func TestAFailedApplyLeavesNoFollowUp(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	p.Decide(ref, model.Accepted, model.Later)
	storetest.Must(t, os.Symlink(p.Project.Root, filepath.Join(ref.Dir, "snapshots")))
	p.WantNo(model.ActionApply, ref, "not a plain file")
}

func TestModesOwnersAndLinksAreKept(t *testing.T) {
	p := pipelinetest.New(t)
	const link = "skills/ship/deploy"
	storetest.Must(t, os.Mkdir(p.Path("skills/ship"), 0o755))
	storetest.Must(t, os.Symlink("../deploy", p.Path(link)))
	storetest.Must(t, os.Chmod(p.Path(pipelinetest.DeployPath), 0o662)) // the usual umask would narrow it
	owner := max(os.Getuid(), 1)
	storetest.Must(t, os.Chown(p.Path(pipelinetest.DeployPath), owner, -1))
	original := p.Tree()

	ref := p.Applied("r1", pipelinetest.Replacing(link+"/SKILL.md", pipelinetest.DeployText, "Tag it.", "Tag it once."))
	storetest.WantText(t, p.Path(pipelinetest.DeployPath), pipelinetest.DeployWith("Tag it.", "Tag it once."))
	info, err := os.Stat(p.Path(pipelinetest.DeployPath))
	storetest.Must(t, err)
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != owner || info.Mode() != 0o662 {
		t.Errorf("the target is now %v, %+v", info.Mode(), stat)
	}
	if to, err := os.Readlink(p.Path(link)); to != "../deploy" {
		t.Errorf("the link now leads to %q (%v)", to, err)
	}
	p.Rollback(ref, review.WholeRun)
	storetest.WantTree(t, p.Project.Root, original)
}

func TestCopiesOfATargetArePrivate(t *testing.T) {
	p := pipelinetest.New(t)
	storetest.Must(t, os.Chmod(p.Path(pipelinetest.DeployPath), 0o600))
	ref := p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
	for _, top := range []string{filepath.Join(ref.Dir, "snapshots/000.snapshot"), filepath.Join(p.Home, ".local/state/refine-tui")} {
		storetest.Must(t, filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode()&0o077 != 0 {
				t.Errorf("%s is %v", path, info.Mode())
			}
			return err
		}))
	}
}

func TestAnUnwritableTargetStopsTheWholeApply(t *testing.T) {
	for says, spoil := range map[string]func(path string) error{
		"SKILL.md is read-only; make it writable": func(path string) error { return os.Chmod(path, 0o444) },
		"the folder skills/deploy is read-only":   func(path string) error { return os.Chmod(filepath.Dir(path), 0o555) },
		"the gate's verdict changed":              func(path string) error { return os.Link(path, path+".bak") },
	} {
		t.Run(says, func(t *testing.T) {
			p := pipelinetest.New(t)
			ref := p.Accepted("r1", pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText), pipelinetest.Rewording("Tag it.", "Tag it once."))
			storetest.Must(t, spoil(p.Path(pipelinetest.DeployPath)))
			defer func() { storetest.Must(t, os.Chmod(p.Path("skills/deploy"), 0o755)) }()
			p.WantNo(model.ActionApply, ref, says)
		})
	}
}

func TestWritersAtOnceDoNotInterleave(t *testing.T) {
	for name, runOf := range map[string]func(writer int) string{
		"one run":   func(int) string { return "r" },
		"many runs": func(writer int) string { return fmt.Sprint("r", writer) },
	} {
		t.Run(name, func(t *testing.T) {
			p := pipelinetest.New(t)
			original := p.Tree()
			var plans []review.Plan
			for writer := range 4 {
				id := runOf(writer)
				ref := p.Accepted(id, pipelinetest.Rewording("Tag it.", "Tag "+id), pipelinetest.Replacing(pipelinetest.AgentPath, pipelinetest.AgentText, "Look first.", "Ask "+id))
				plans = append(plans, p.Plan(model.ActionApply, ref))
			}
			errs := make([]error, len(plans))
			var writers sync.WaitGroup
			for i, plan := range plans {
				console := p.At("root")
				writers.Go(func() { errs[i] = console.Writer.Execute(plan) })
			}
			writers.Wait()

			winner := slices.Index(errs, nil)
			for i, err := range errs {
				if i != winner && !model.IsRefusal(err) || winner < 0 {
					t.Fatalf("the writers ended with %q, want one success and refusals", errs)
				}
			}
			storetest.WantText(t, p.Path(pipelinetest.DeployPath), pipelinetest.DeployWith("Tag it.", "Tag "+runOf(winner)))
			storetest.WantText(t, p.Path(pipelinetest.AgentPath), strings.Replace(pipelinetest.AgentText, "Look first.", "Ask "+runOf(winner), 1))
			p.Rollback(plans[winner].Run, review.WholeRun)
			storetest.WantTree(t, p.Project.Root, original)
		})
	}
}
