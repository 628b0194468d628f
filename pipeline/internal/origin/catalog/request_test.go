package catalog_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge/githubtest"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

func devCard(c pipelinetest.Cataloged, name, why string) model.Card {
	turn := pipelinetest.PortTurn()
	turn.Channel = "dev"
	return c.CardFor(name, why, turn)
}

func TestADraftBecomesARequestAndARewriteAnother(t *testing.T) {
	t.Parallel()
	c := pipelinetest.NewCataloged(t, "")
	card := devCard(c, "port", "Fixes #12, closes: o/r#3. Ask @ana\n```\n![x](y)")
	ref, item := c.Drafted(draft.Request{Card: card})
	plan, root := c.Plan(model.ActionApply, ref), c.Tree()
	branch := "skill/dev/port-" + card.ID
	if r := plan.Request; r.Branch != branch || !r.Local || len(r.Warnings) == 0 || plan.Root != c.RootOf(ref) {
		t.Errorf("the request is %+v", r)
	}
	pipelinetest.WantPhrases(t, plan.Request.Body, "````text\nFixes (see) #12, closes: (see) o/r#3. Ask @ ana\n", card.ID, "Channel: dev", card.Thread, ref.ID, "Confirmed by")

	storetest.Must(t, c.Writer.Execute(plan))
	storetest.WantTree(t, c.Project.Root, root)
	if got := c.Git("show", branch+":channels/dev/skills/port/SKILL.md"); got != item.Change.After.Text {
		t.Errorf("the branch has %q", got)
	}
	c.WantState(ref, model.RunRequested)
	c.WantCardIn(card, model.CardRequested)
	c.WantNo(model.ActionApply, ref, "pull request")
	c.WantNo(model.ActionRollback, ref, "pull request")
	storetest.WantError(t, c.Try(ref, 0, model.Rejected), "pull request")
	events, err := c.History.List()
	storetest.Must(t, err)
	if diff, err := c.History.DiffOf(pipelinetest.LastOf(events)); pipelinetest.LastOf(events).Action != model.ActionRequest || !diff.Created {
		t.Errorf("the history ends with %+v: %+v (%v)", pipelinetest.LastOf(events), diff, err)
	}

	c.Git("merge", branch)
	storetest.Must(t, c.Drafts.RefreshRequests(t.Context()))
	c.WantCardIn(card, model.CardMerged)
	rewrite, item := c.Drafted(draft.Request{Card: card})
	storetest.Must(t, c.Confirm(model.ActionApply, rewrite))
	second := c.WantCardIn(card, model.CardRequested).Request.Branch
	if second == branch || !item.Change.Before.Exists {
		t.Errorf("the rewrite is on %s, from %v", second, item.Change.Before)
	}
	c.Git("branch", "-D", second)
	storetest.Must(t, c.Drafts.RefreshRequests(t.Context()))
	c.WantCardIn(card, model.CardClosed)
}

func TestACatalogRunHasOnlyTheMergedSkillsAsItsSurface(t *testing.T) {
	t.Parallel()
	c := pipelinetest.NewCataloged(t, "")
	ref, item := c.Drafted(draft.Request{Card: devCard(c, "deploy", "8080 is taken")})
	if item.Change.Path != pipelinetest.SharedDeploy || item.Change.Before.Text != pipelinetest.DeployText {
		t.Errorf("the draft changes %s from %q", item.Change.Path, item.Change.Before.Text)
	}
	for _, path := range []string{".claude/skills/paging/SKILL.md", "README.md", "channels/dev/skills/MEMORY.md"} {
		stray := pipelinetest.Creating(path, pipelinetest.NewText)
		stray.Evidence = item.Proposal.Evidence
		storetest.Write(t, pipelinetest.ProposalPath(ref, 1), store.Indented(stray))
		if c.Judged(ref).Items[1].Verdict.Passed {
			t.Errorf("the gate passes %s", path)
		}
	}

	storetest.Write(t, filepath.Join(filepath.Dir(c.RootOf(ref)), "destination.json"), `{"version": 99}`)
	storetest.WantError(t, c.Confirm(model.ActionApply, ref), "format version 99")
}

func onGitHub(t *testing.T) (pipelinetest.Cataloged, *githubtest.Server) {
	t.Helper()
	pipelinetest.SkipWithout(t, "gh")
	c := pipelinetest.NewCataloged(t, fmt.Sprintf("repo = %q\nhost = %q\n", githubtest.Repo, githubtest.Host))
	server, err := githubtest.Start(c.Dir, c.Home)
	storetest.Must(t, err)
	t.Cleanup(func() { storetest.Must(t, server.Close()) })
	return c, server
}

func TestGitHubsTermsAreKnownBeforeTheReview(t *testing.T) {
	t.Parallel()
	c, server := onGitHub(t)
	card := devCard(c, "port", "8080 is taken")
	server.Set(githubtest.Rules{ReadOnly: true})
	_, err := c.Drafts.Draft(t.Context(), draft.Request{Card: card}, nil)
	storetest.WantError(t, err, "may not push")
	c.WantCardIn(card, model.CardOpen)

	server.Set(githubtest.Rules{Signed: "main"})
	ref, _ := c.Drafted(draft.Request{Card: card})
	pipelinetest.WantPhrases(t, fmt.Sprint(c.Plan(model.ActionApply, ref).Request.Warnings), "will not be signed")
}

func TestARefreshStopsAtARateLimit(t *testing.T) {
	t.Parallel()
	c, server := onGitHub(t)
	for _, name := range []string{"port", "cache"} {
		ref, _ := c.Drafted(draft.Request{Card: devCard(c, name, "It failed")})
		storetest.Must(t, c.Confirm(model.ActionApply, ref))
	}
	for message, calls := range map[string]int{"API rate limit exceeded": 1, "Forbidden": 2} {
		server.Inject(githubtest.Fault{Call: 1, Status: 403, Message: message})
		storetest.WantError(t, c.Drafts.RefreshRequests(t.Context()))
		if got := server.Calls(); len(got) != calls {
			t.Errorf("after %q the calls are %v", message, got)
		}
	}
}

func TestARetryFinishesTheSameRequest(t *testing.T) {
	t.Parallel()
	c, server := onGitHub(t)
	card := devCard(c, "port", "8080 is taken")
	ref, _ := c.Drafted(draft.Request{Card: card, Shared: true})

	server.Inject(githubtest.Fault{Call: 1})
	plan := c.Plan(model.ActionApply, ref)
	c.WantState(ref, model.RunReady)
	if calls := server.Calls(); len(calls) > 0 {
		t.Errorf("planning, judging or listing made the calls %v", calls)
	}
	storetest.WantError(t, c.Writer.Execute(plan))
	c.WantState(ref, model.RunReady)
	c.WantCardIn(card, model.CardDrafted)

	storetest.Must(t, c.Writer.Execute(plan))
	request := c.WantCardIn(card, model.CardRequested).Request
	if request.Number != 1 || c.Judged(ref).Request.URL != request.URL {
		t.Errorf("the request is %+v", request)
	}
	c.Git("show", request.Branch+":shared/skills/port/SKILL.md")
}

func TestAChangeWithNoCardGoesWhereItsSkillIs(t *testing.T) {
	t.Parallel()
	c := pipelinetest.NewCataloged(t, "")
	retire := func(target string) model.RunRef {
		ref, err := c.Rechecker.Retire(model.Skill{Path: target, Revision: model.HashOf(pipelinetest.DeployText)}, nil)
		storetest.Must(t, err)
		c.Decide(ref, model.Accepted)
		storetest.Must(t, c.Confirm(model.ActionApply, ref))
		return ref
	}
	c.WantState(retire(c.Path(pipelinetest.DeployPath)), model.RunApplied)
	branch := c.Judged(retire(filepath.Join(c.Dir, pipelinetest.SharedDeploy))).Request.Branch
	if got := strings.TrimSpace(c.Git("diff", "--name-status", "main", branch)); got != "D\t"+pipelinetest.SharedDeploy {
		t.Errorf("the branch has %q", got)
	}
	_, err := c.Rechecker.Retire(model.Skill{Path: filepath.Join(c.Home, "SKILL.md")}, nil)
	storetest.WantError(t, err, "outside this project and the catalog")
}

func TestOneDraftOfACardIsRequestedAtATime(t *testing.T) {
	t.Parallel()
	c := pipelinetest.NewCataloged(t, "")
	card := devCard(c, "port", "8080 is taken")
	first, _ := c.Drafted(draft.Request{Card: card})
	second, _ := c.Drafted(draft.Request{Card: card})
	third, _ := c.Drafted(draft.Request{Card: card})

	storetest.Must(t, c.Confirm(model.ActionApply, first))
	c.WantNo(model.ActionApply, third, "open request", first.ID)
	c.Git("branch", "-D", c.WantCardIn(card, model.CardRequested).Request.Branch)
	storetest.Must(t, c.Drafts.RefreshRequests(t.Context()))
	c.WantCardIn(card, model.CardClosed)

	storetest.Must(t, c.Confirm(model.ActionApply, second))
	c.Git("merge", c.WantCardIn(card, model.CardRequested).Request.Branch)
	storetest.Must(t, c.Drafts.RefreshRequests(t.Context()))
	c.WantNo(model.ActionApply, third, "merged", second.ID)

	c.Drafted(draft.Request{Card: card})
	storetest.Must(t, c.Drafts.RefreshRequests(t.Context()))
	c.WantCardIn(card, model.CardDrafted)
}

func TestTwoConsolesMakeOneBranchOfACard(t *testing.T) {
	t.Parallel()
	c := pipelinetest.NewCataloged(t, "")
	card := devCard(c, "port", "8080 is taken")
	var plans []review.Plan
	for range 2 {
		ref, _ := c.Drafted(draft.Request{Card: card})
		plans = append(plans, c.Plan(model.ActionApply, ref))
	}
	outcomes := make(chan error)
	for _, plan := range plans {
		go func() { outcomes <- c.Writer.Execute(plan) }()
	}
	storetest.WantError(t, errors.Join(<-outcomes, <-outcomes), "open request from another draft")
	if branches := c.Git("branch", "--list", "skill/*"); strings.Count(branches, "\n") != 1 {
		t.Errorf("the branches are\n%s", branches)
	}
}

func TestACopyOfTheCatalogIsPrunedOnceNoRunNeedsIt(t *testing.T) {
	t.Parallel()
	c := pipelinetest.NewCataloged(t, "")
	var refs []model.RunRef
	for _, name := range []string{"requested", "waiting", "rejected-now", "rejected-once"} {
		ref, _ := c.Drafted(draft.Request{Card: devCard(c, name, "8080 is taken")})
		refs = append(refs, ref)
	}
	c.Decide(refs[2], model.Rejected)
	c.Decide(refs[3], model.Rejected)
	storetest.Must(t, os.Chtimes(string(c.Runs.StateOf(refs[3])), pipelinetest.March(1), pipelinetest.March(1)))
	storetest.Must(t, c.Confirm(model.ActionApply, refs[0]))

	for i, wantKept := range []bool{false, true, true, false} {
		if _, err := os.Stat(filepath.Join(c.RootOf(refs[i]), pipelinetest.SharedDeploy)); (err == nil) != wantKept {
			t.Errorf("in the copy of run %d: %v", i, err)
		}
		if item := c.Judged(refs[i]).Items[0]; !item.Verdict.Passed {
			t.Errorf("run %d now shows %v", i, item.Verdict)
		}
	}
	c.Decide(refs[3], model.Accepted)
	c.WantNo(model.ActionApply, refs[3], "draft it again")
}
