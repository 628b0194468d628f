package pipeline_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge/githubtest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

const sharedDeploy = "shared/skills/deploy/SKILL.md"

// cataloged is a project with a catalog, whose work tree has an edit that was never committed.
type cataloged struct {
	*fixture
	dir string
}

func skipWithout(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is not installed", program)
	}
}

func newCataloged(t *testing.T, more string) cataloged {
	t.Helper()
	skipWithout(t, "git")
	p := newProject(t)
	c := cataloged{dir: filepath.Join(p.home, "catalog")}
	c.fixture = p.promoting(fmt.Sprintf("[channels.dev]\ncwd = %q\n[catalog]\ndir = %q\n%s", p.Project.Root, c.dir, more))
	storetest.Write(t, filepath.Join(c.dir, sharedDeploy), deployText)
	c.git("init", "--initial-branch=main")
	c.git("add", ".")
	c.git("commit", "-m", "Begin")
	storetest.Write(t, filepath.Join(c.dir, sharedDeploy), "uncommitted")
	return c
}

func (c cataloged) git(args ...string) string {
	c.t.Helper()
	cmd := exec.CommandContext(c.t.Context(), "git", append([]string{"-C", c.dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Env = []string{"HOME=" + c.home}
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.t.Fatalf("git %v: %v: %s", args, err, out)
	}
	return string(out)
}

func (c cataloged) devCard(name, why string) model.Card {
	turn := portTurn()
	turn.Channel = "dev"
	return c.cardFor(name, why, turn)
}

func TestADraftBecomesARequestAndARewriteAnother(t *testing.T) {
	t.Parallel()
	c := newCataloged(t, "")
	card := c.devCard("port", "Fixes #12, closes: o/r#3. Ask @ana\n```\n![x](y)")
	ref, item := c.drafted(draft.Request{Card: card})
	plan, root := c.plan(model.ActionApply, ref), c.tree()
	branch := "skill/dev/port-" + card.ID
	if r := plan.Request; r.Branch != branch || !r.Local || len(r.Warnings) == 0 || plan.Root != c.rootOf(ref) {
		t.Errorf("the request is %+v", r)
	}
	wantPhrases(t, plan.Request.Body, "````text\nFixes (see) #12, closes: (see) o/r#3. Ask @ ana\n", card.ID, "Channel: dev", card.Thread, ref.ID, "Confirmed by")

	storetest.Must(t, c.Writer.Execute(plan))
	storetest.WantTree(t, c.Project.Root, root)
	if got := c.git("show", branch+":channels/dev/skills/port/SKILL.md"); got != item.Change.After.Text {
		t.Errorf("the branch has %q", got)
	}
	c.wantState(ref, model.RunRequested)
	c.wantCardIn(card, model.CardRequested)
	c.wantNo(model.ActionApply, ref, "pull request")
	c.wantNo(model.ActionRollback, ref, "pull request")
	storetest.WantError(t, c.try(ref, 0, model.Rejected), "pull request")
	events, err := c.History.List()
	storetest.Must(t, err)
	if diff, err := c.History.DiffOf(lastOf(events)); lastOf(events).Action != model.ActionRequest || !diff.Created {
		t.Errorf("the history ends with %+v: %+v (%v)", lastOf(events), diff, err)
	}

	c.git("merge", branch)
	storetest.Must(t, c.Drafts.RefreshRequests(t.Context()))
	c.wantCardIn(card, model.CardMerged)
	rewrite, item := c.drafted(draft.Request{Card: card})
	storetest.Must(t, c.confirm(model.ActionApply, rewrite))
	second := c.wantCardIn(card, model.CardRequested).Request.Branch
	if second == branch || !item.Change.Before.Exists {
		t.Errorf("the rewrite is on %s, from %v", second, item.Change.Before)
	}
	c.git("branch", "-D", second)
	storetest.Must(t, c.Drafts.RefreshRequests(t.Context()))
	c.wantCardIn(card, model.CardClosed)
}

func TestACatalogRunHasOnlyTheMergedSkillsAsItsSurface(t *testing.T) {
	t.Parallel()
	c := newCataloged(t, "")
	ref, item := c.drafted(draft.Request{Card: c.devCard("deploy", "8080 is taken")})
	if item.Change.Path != sharedDeploy || item.Change.Before.Text != deployText {
		t.Errorf("the draft changes %s from %q", item.Change.Path, item.Change.Before.Text)
	}
	for _, path := range []string{".claude/skills/paging/SKILL.md", "README.md", "channels/dev/skills/MEMORY.md"} {
		stray := creating(path, newText)
		stray.Evidence = item.Proposal.Evidence
		storetest.Write(t, proposalPath(ref, 1), store.Indented(stray))
		if c.judge(ref).Items[1].Verdict.Passed {
			t.Errorf("the gate passes %s", path)
		}
	}

	storetest.Write(t, filepath.Join(filepath.Dir(c.rootOf(ref)), "destination.json"), `{"version": 99}`)
	storetest.WantError(t, c.confirm(model.ActionApply, ref), "format version 99")
}

func TestARetryFinishesTheSameRequest(t *testing.T) {
	t.Parallel()
	skipWithout(t, "gh")
	c := newCataloged(t, fmt.Sprintf("repo = %q\nhost = %q\n", githubtest.Repo, githubtest.Host))
	server, err := githubtest.Start(c.dir, c.home)
	storetest.Must(t, err)
	t.Cleanup(func() { storetest.Must(t, server.Close()) })
	card := c.devCard("port", "8080 is taken")
	ref, _ := c.drafted(draft.Request{Card: card, Shared: true})

	server.Inject(githubtest.Fault{Call: 1})
	plan := c.plan(model.ActionApply, ref)
	c.wantState(ref, model.RunReady)
	if calls := server.Calls(); len(calls) > 0 {
		t.Errorf("planning, judging or listing made the calls %v", calls)
	}
	storetest.WantError(t, c.Writer.Execute(plan))
	c.wantState(ref, model.RunReady)
	c.wantCardIn(card, model.CardDrafted)

	storetest.Must(t, c.Writer.Execute(plan))
	request := c.wantCardIn(card, model.CardRequested).Request
	if request.Number != 1 || c.judge(ref).Request.URL != request.URL {
		t.Errorf("the request is %+v", request)
	}
	c.git("show", request.Branch+":shared/skills/port/SKILL.md")
}

func TestAChangeWithNoCardGoesWhereItsSkillIs(t *testing.T) {
	t.Parallel()
	c := newCataloged(t, "")
	retire := func(target string) model.RunRef {
		ref, err := c.Rechecker.Retire(model.Skill{Path: target, Revision: model.HashOf(deployText)}, nil)
		storetest.Must(t, err)
		c.decide(ref, model.Accepted)
		storetest.Must(t, c.confirm(model.ActionApply, ref))
		return ref
	}
	c.wantState(retire(c.path(deployPath)), model.RunApplied)
	branch := c.judge(retire(filepath.Join(c.dir, sharedDeploy))).Request.Branch
	if got := strings.TrimSpace(c.git("diff", "--name-status", "main", branch)); got != "D\t"+sharedDeploy {
		t.Errorf("the branch has %q", got)
	}
	_, err := c.Rechecker.Retire(model.Skill{Path: filepath.Join(c.home, "SKILL.md")}, nil)
	storetest.WantError(t, err, "neither in the root nor in the catalog")
}

func TestOneDraftOfACardIsRequestedAtATime(t *testing.T) {
	t.Parallel()
	c := newCataloged(t, "")
	card := c.devCard("port", "8080 is taken")
	first, _ := c.drafted(draft.Request{Card: card})
	second, _ := c.drafted(draft.Request{Card: card})
	third, _ := c.drafted(draft.Request{Card: card})

	storetest.Must(t, c.confirm(model.ActionApply, first))
	c.wantNo(model.ActionApply, third, "open request", first.ID)
	c.git("branch", "-D", c.wantCardIn(card, model.CardRequested).Request.Branch)
	storetest.Must(t, c.Drafts.RefreshRequests(t.Context()))
	c.wantCardIn(card, model.CardClosed)

	storetest.Must(t, c.confirm(model.ActionApply, second))
	c.git("merge", c.wantCardIn(card, model.CardRequested).Request.Branch)
	storetest.Must(t, c.Drafts.RefreshRequests(t.Context()))
	c.wantNo(model.ActionApply, third, "merged", second.ID)

	c.drafted(draft.Request{Card: card})
	storetest.Must(t, c.Drafts.RefreshRequests(t.Context()))
	c.wantCardIn(card, model.CardDrafted)
}

func TestTwoConsolesMakeOneBranchOfACard(t *testing.T) {
	t.Parallel()
	c := newCataloged(t, "")
	card := c.devCard("port", "8080 is taken")
	var plans []review.Plan
	for range 2 {
		ref, _ := c.drafted(draft.Request{Card: card})
		plans = append(plans, c.plan(model.ActionApply, ref))
	}
	outcomes := make(chan error)
	for _, plan := range plans {
		go func() { outcomes <- c.Writer.Execute(plan) }()
	}
	storetest.WantError(t, errors.Join(<-outcomes, <-outcomes), "open request from another draft")
	if branches := c.git("branch", "--list", "skill/*"); strings.Count(branches, "\n") != 1 {
		t.Errorf("the branches are\n%s", branches)
	}
}

func TestACopyOfTheCatalogIsPrunedOnceNoRunNeedsIt(t *testing.T) {
	t.Parallel()
	c := newCataloged(t, "")
	var refs []model.RunRef
	for _, name := range []string{"requested", "waiting", "rejected-now", "rejected-once"} {
		ref, _ := c.drafted(draft.Request{Card: c.devCard(name, "8080 is taken")})
		refs = append(refs, ref)
	}
	c.decide(refs[2], model.Rejected)
	c.decide(refs[3], model.Rejected)
	storetest.Must(t, os.Chtimes(string(c.Runs.StateOf(refs[3])), march(1), march(1)))
	storetest.Must(t, c.confirm(model.ActionApply, refs[0]))

	for i, wantKept := range []bool{false, true, true, false} {
		if _, err := os.Stat(filepath.Join(c.rootOf(refs[i]), sharedDeploy)); (err == nil) != wantKept {
			t.Errorf("in the copy of run %d: %v", i, err)
		}
		if item := c.judge(refs[i]).Items[0]; !item.Verdict.Passed {
			t.Errorf("run %d now shows %v", i, item.Verdict)
		}
	}
	c.decide(refs[3], model.Accepted)
	c.wantNo(model.ActionApply, refs[3], "draft it again")
}
