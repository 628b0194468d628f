package pipeline_test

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
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

func TestReviewApplyAndRollback(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", rewording("Build it.", "Build it clean."), widening(), creating(newPath, newText), rewording("Push it.", "No."))
	original, folder := p.tree(), storetest.Scan(t, ref.Dir)
	p.wantState(ref, model.RunWaiting)
	p.decide(ref, model.Accepted, model.Seen, model.Accepted, model.Rejected)

	p = p.at("root") // decisions outlive the process
	p.wantState(ref, model.RunReady)
	plan := p.plan(model.ActionApply, ref)
	storetest.WantTree(t, p.Project.Root, original)
	storetest.Must(t, p.Writer.Execute(plan))
	storetest.WantText(t, p.path(deployPath), deployWith("Build it.", "Build it clean."))
	storetest.WantText(t, p.path(newPath), newText)
	storetest.WantText(t, p.path(agentPath), agentText)
	storetest.WantText(t, filepath.Join(ref.Dir, "snapshots/000.snapshot"), deployText)
	p.wantState(ref, model.RunApplied)
	p.wantOutcomes(ref, model.Applied, "", model.Applied, "")
	if v := p.judge(ref).Items[0].Verdict; !v.Passed {
		t.Errorf("an applied proposal is judged against its own result: %+v", v)
	}
	p.wantRefused(func() error { return p.Writer.Execute(plan) }, "roll it back first")
	p.wantRefused(func() error { return p.try(ref, 3, model.Accepted) }, "roll it back first")

	p.rollback(ref, review.WholeRun)
	storetest.WantTree(t, p.Project.Root, original)
	storetest.WantTree(t, ref.Dir, folder)
	p.wantState(ref, model.RunRolledBack)
	p.wantOutcomes(ref, model.RolledBack, "", model.RolledBack, "")
	p.wantNoRollbackCommand(ref, review.WholeRun, "nothing to roll back")

	storetest.Must(t, p.confirm(model.ActionApply, ref))
	storetest.WantText(t, p.path(newPath), newText)
}

func TestApplyIsLockedUntilAllIsSteppedThrough(t *testing.T) {
	p := newProject(t)
	p.wantNo(model.ActionApply, p.propose("empty"), "no proposals")

	ref := p.propose("r1", rewording("Tag it.", "Tag it once."), widening())
	p.wantNo(model.ActionApply, ref, "2 proposals still unread")
	p.wantRefused(func() error { return p.try(ref, 0, model.Seen) }, "needs a decision")
	p.wantRefused(func() error { return p.try(ref, 1, model.Accepted) }, "no override")
	storetest.WantError(t, p.try(ref, 0, "applied"), "not a decision")
	p.decide(ref, model.Accepted)
	p.wantNo(model.ActionApply, ref, "1 proposal still unread")
	p.decide(ref, model.Rejected, model.Seen)
	p.wantNo(model.ActionApply, ref, "nothing is accepted")
	p.wantState(ref, model.RunClosed)
}

func TestApplyJudgesAgainWhateverTheCallerSays(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", widening())
	run := p.judge(ref)
	run.Items[0].Verdict.Passed = true
	_, err := p.Decisions.Decide(run, review.Show(run.Items[0]), model.Accepted, "")
	storetest.Must(t, err)
	p.wantNo(model.ActionApply, ref, "the gate refuses proposal 0")

	unplanned := review.Plan{Intent: review.Intent{Action: model.ActionApply, Run: p.accepted("r2", rewording("Tag", "Sign"))}}
	p.wantRefused(func() error { return p.Writer.Execute(unplanned) }, "nothing was written")
}

func TestAChangeAfterReviewWritesNothing(t *testing.T) {
	results := func(ref model.RunRef) string { return filepath.Join(ref.Dir, "gate-results.json") }
	for name, c := range map[string]struct {
		change func(*fixture, model.RunRef)
		says   string
	}{
		"target":         {func(p *fixture, _ model.RunRef) { p.replaceIn(p.path(deployPath), "Ship", "Cut") }, "the target changed"},
		"target deleted": {func(p *fixture, _ model.RunRef) { storetest.Must(p.t, os.Remove(p.path(deployPath))) }, "the target changed"},
		"diff":           {func(p *fixture, r model.RunRef) { p.replaceIn(proposalPath(r, 0), "once", "twice") }, "the proposal changed"},
		"justification":  {func(p *fixture, r model.RunRef) { p.replaceIn(proposalPath(r, 0), "wrong", "well") }, "the proposal changed"},
		"new proposal": {func(p *fixture, r model.RunRef) {
			storetest.Write(p.t, proposalPath(r, 1), store.Indented(creating(newPath, newText)))
		}, "1 proposal still unread"},
		"stored verdict": {func(p *fixture, r model.RunRef) { p.replaceIn(results(r), "true", "false") }, "gate-results.json changed"},
		"stored diff":    {func(p *fixture, r model.RunRef) { p.replaceIn(results(r), "once", "twice") }, "gate-results.json changed"},
		"stored garbage": {func(p *fixture, r model.RunRef) { storetest.Write(p.t, results(r), "[{") }, "gate-results.json changed"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			ref := p.accepted("r1", rewording("Tag it.", "Tag it once."))
			_, err := p.Judge.Gate(ref) // results that agree with the review cost no decision
			storetest.Must(t, err)
			plan := p.plan(model.ActionApply, ref)

			c.change(p, ref)
			p.wantRefused(func() error { return p.Writer.Execute(plan) }, c.says)
			p.wantNo(model.ActionApply, ref, c.says)
		})
	}
}

func TestAPlanIsBoundToWhatItListed(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", rewording("Tag it.", "Tag it once."), creating(newPath, newText))
	p.decide(ref, model.Accepted, model.Rejected)
	plan := p.plan(model.ActionApply, ref)
	p.at("root").decide(ref, model.Accepted, model.Accepted)
	p.wantRefused(func() error { return p.Writer.Execute(plan) }, "after the list was drawn")

	plan = p.plan(model.ActionApply, ref)
	storetest.Write(t, filepath.Join(ref.Dir, "gate-results.json"), "[]")
	p.wantRefused(func() error { return p.Writer.Execute(plan) }, "after the list was drawn")
}

func TestProposalsOnOneFileCombine(t *testing.T) {
	p := newProject(t)
	ref := p.accepted("r1", rewording("Build it.", "Fetch.\nBuild it."), rewording("Push it.", "Push it once."))
	want := deployWith("Build it.", "Fetch.\nBuild it.", "Push it.", "Push it once.")
	plan := p.plan(model.ActionApply, ref)
	if len(plan.Files) != 1 || plan.Files[0].After.Text != want || !slices.Equal(plan.Files[0].Proposals, []int{0, 1}) {
		t.Fatalf("the plan lists %+v", plan.Files)
	}
	storetest.Must(t, p.Writer.Execute(plan))
	storetest.WantText(t, p.path(deployPath), want)
}

func TestOnlyOneRivalCanBeAccepted(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", rewording("Tag it.", "Tag it once."), rewording("Tag it.", "Sign it."))
	if rivals := p.judge(ref).Items[0].Rivals; !slices.Equal(rivals, []int{1}) {
		t.Errorf("the rivals are %v", rivals)
	}
	p.decide(ref, model.Accepted)
	p.wantRefused(func() error { return p.try(ref, 1, model.Accepted) }, "proposal 0 is accepted", "line 8")
	p.decide(ref, model.Rejected, model.Accepted)
	storetest.Must(t, p.confirm(model.ActionApply, ref))
	storetest.WantText(t, p.path(deployPath), deployWith("Tag it.", "Sign it."))
}

func TestTheGateJudgesTheCombinedResult(t *testing.T) {
	p := newProject(t)
	// Either tools line may go, but an agent with neither gets a shell.
	const twice = "---\ntools: read\nname: scout\ndescription: Finds code.\nmodel: small\ntools: read\n---\n\nLook first.\n"
	storetest.Write(t, p.path(agentPath), twice)
	ref := p.accepted("r1", replacing(agentPath, twice, "---\ntools: read\n", "---\n"), replacing(agentPath, twice, "tools: read\n---", "---"))
	p.wantNo(model.ActionApply, ref, "together", string(model.CapabilityWidening))
}

func TestWhatIsLeftForLaterMovesToAFollowUp(t *testing.T) {
	p := newProject(t)
	later := creating(newPath, newText)
	ref := p.propose("r1", rewording("Tag it.", "Tag it once."), later)
	p.decide(ref, model.Accepted, model.Later)
	storetest.Must(t, os.Remove(filepath.Join(p.home, "session/notes.log"))) // the cited lines must move with it

	for range 2 { // a second apply finds the follow-up of the first
		plan := p.plan(model.ActionApply, ref)
		if plan.Later != 1 || plan.FollowUp != "r1-later" {
			t.Fatalf("%d proposals move to %q", plan.Later, plan.FollowUp)
		}
		storetest.Must(t, p.Writer.Execute(plan))
		p.rollback(ref, review.WholeRun)
	}
	followUp, err := p.Runs.Find("r1-later")
	storetest.Must(t, err)
	p.wantState(followUp, model.RunWaiting)
	if items := p.judge(followUp).Items; len(items) != 1 || items[0].Proposal.Diff != later.Diff || !items[0].Verdict.Passed {
		t.Errorf("the follow-up holds %+v", items)
	}
}

func TestAFailedApplyLeavesNoFollowUp(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", rewording("Tag it.", "Tag it once."), creating(newPath, newText))
	p.decide(ref, model.Accepted, model.Later)
	storetest.Must(t, os.Symlink(p.Project.Root, filepath.Join(ref.Dir, "snapshots")))
	p.wantNo(model.ActionApply, ref, "not a plain file")
}

func TestModesOwnersAndLinksAreKept(t *testing.T) {
	p := newProject(t)
	const link = "skills/ship/deploy"
	storetest.Must(t, os.Mkdir(p.path("skills/ship"), 0o755))
	storetest.Must(t, os.Symlink("../deploy", p.path(link)))
	storetest.Must(t, os.Chmod(p.path(deployPath), 0o662)) // the usual umask would narrow it
	owner := max(os.Getuid(), 1)
	storetest.Must(t, os.Chown(p.path(deployPath), owner, -1))
	original := p.tree()

	ref := p.applied("r1", replacing(link+"/SKILL.md", deployText, "Tag it.", "Tag it once."))
	storetest.WantText(t, p.path(deployPath), deployWith("Tag it.", "Tag it once."))
	info, err := os.Stat(p.path(deployPath))
	storetest.Must(t, err)
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != owner || info.Mode() != 0o662 {
		t.Errorf("the target is now %v, %+v", info.Mode(), stat)
	}
	if to, err := os.Readlink(p.path(link)); to != "../deploy" {
		t.Errorf("the link now leads to %q (%v)", to, err)
	}
	p.rollback(ref, review.WholeRun)
	storetest.WantTree(t, p.Project.Root, original)
}

func TestCopiesOfATargetArePrivate(t *testing.T) {
	p := newProject(t)
	storetest.Must(t, os.Chmod(p.path(deployPath), 0o600))
	ref := p.applied("r1", rewording("Tag it.", "Tag it once."))
	for _, top := range []string{filepath.Join(ref.Dir, "snapshots/000.snapshot"), filepath.Join(p.home, ".local/state/refine-tui")} {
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
			p := newProject(t)
			ref := p.accepted("r1", creating(newPath, newText), rewording("Tag it.", "Tag it once."))
			storetest.Must(t, spoil(p.path(deployPath)))
			defer func() { storetest.Must(t, os.Chmod(p.path("skills/deploy"), 0o755)) }()
			p.wantNo(model.ActionApply, ref, says)
		})
	}
}

func TestWritersAtOnceDoNotInterleave(t *testing.T) {
	for name, runOf := range map[string]func(writer int) string{
		"one run":   func(int) string { return "r" },
		"many runs": func(writer int) string { return fmt.Sprint("r", writer) },
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			original := p.tree()
			var plans []review.Plan
			for writer := range 4 {
				id := runOf(writer)
				ref := p.accepted(id, rewording("Tag it.", "Tag "+id), replacing(agentPath, agentText, "Look first.", "Ask "+id))
				plans = append(plans, p.plan(model.ActionApply, ref))
			}
			errs := make([]error, len(plans))
			var writers sync.WaitGroup
			for i, plan := range plans {
				console := p.at("root")
				writers.Go(func() { errs[i] = console.Writer.Execute(plan) })
			}
			writers.Wait()

			winner := slices.Index(errs, nil)
			for i, err := range errs {
				if i != winner && !model.IsRefusal(err) || winner < 0 {
					t.Fatalf("the writers ended with %q, want one success and refusals", errs)
				}
			}
			storetest.WantText(t, p.path(deployPath), deployWith("Tag it.", "Tag "+runOf(winner)))
			storetest.WantText(t, p.path(agentPath), strings.Replace(agentText, "Look first.", "Ask "+runOf(winner), 1))
			p.rollback(plans[winner].Run, review.WholeRun)
			storetest.WantTree(t, p.Project.Root, original)
		})
	}
}
