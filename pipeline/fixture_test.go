package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

const (
	deployPath = "skills/deploy/SKILL.md"
	deployText = "---\nname: deploy\ndescription: Ship a release.\n---\n\nBuild it.\nTest it.\nTag it.\nPush it.\n"
	agentPath  = "packages/subagents/agents/scout.md"
	agentText  = "---\nname: scout\ndescription: Finds code.\ntools: read, find\n---\n\nLook first.\n"
	newPath    = "skills/ops/paging/SKILL.md"
	newText    = "---\nname: paging\ndescription: Answer a page.\n---\n\nStay calm.\n"
)

// fixture is a scratch home that holds a root and a session directory, and a workspace open on them.
type fixture struct {
	*pipeline.Workspace
	t    testing.TB
	home string
}

func newProject(tb testing.TB) *fixture {
	tb.Helper()
	home, err := filepath.EvalSymlinks(tb.TempDir())
	storetest.Must(tb, err)
	storetest.Write(tb, filepath.Join(home, "root", deployPath), deployText)
	storetest.Write(tb, filepath.Join(home, "root", agentPath), agentText)
	storetest.Write(tb, filepath.Join(home, "session/notes.log"), "the build failed\nthe tag was pushed twice\n")
	return (&fixture{t: tb, home: home}).at("root")
}

func homeAt(dir string) func(string) string {
	return func(name string) string { return map[string]string{"HOME": dir}[name] }
}

// at opens the same session anew, for a root in the home folder.
func (p *fixture) at(root string) *fixture {
	p.t.Helper()
	w, err := pipeline.Open(project.Options{Root: filepath.Join(p.home, root), Session: filepath.Join(p.home, "session"), Getenv: homeAt(p.home)})
	storetest.Must(p.t, err)
	return &fixture{w, p.t, p.home}
}

func (p *fixture) path(name string) string { return filepath.Join(p.Project.Root, name) }

func (p *fixture) tree() storetest.Tree { return storetest.Scan(p.t, p.Project.Root) }

func proposalOf(c model.Change) model.Proposal {
	return model.Proposal{
		TargetPath: c.Path, Diff: review.Patch(c), Justification: "The last release went wrong here.",
		Evidence: []model.Citation{{Source: "notes", Locator: "line 2"}},
	}
}

func replacing(path, text, from, to string) model.Proposal {
	return proposalOf(model.Change{Path: path, Before: model.Present(text), After: model.Present(strings.Replace(text, from, to, 1))})
}

func deployWith(fromTo ...string) string { return strings.NewReplacer(fromTo...).Replace(deployText) }

func rewording(from, to string) model.Proposal { return replacing(deployPath, deployText, from, to) }

func creating(path, text string) model.Proposal {
	return proposalOf(model.Change{Path: path, After: model.Present(text)})
}

func widening() model.Proposal {
	return replacing(agentPath, agentText, "read, find", "read, find, bash")
}

// propose writes a run the way Orphus does, file by file and in place.
func (p *fixture) propose(id string, proposals ...model.Proposal) model.RunRef {
	p.t.Helper()
	ref := model.RunRef{ID: id, Dir: filepath.Join(p.Project.RunDirs()[0], id)}
	storetest.Write(p.t, filepath.Join(ref.Dir, run.ManifestFile), fmt.Sprintf(`{"runId": %q, "createdAt": "2026-03-01T10:00:00.000Z",
		"present": [{"kind": "test-outcome", "label": "notes", "path": "notes.log"}], "missing": []}`, id))
	for i, proposal := range proposals {
		storetest.Write(p.t, proposalPath(ref, i), store.Indented(proposal))
	}
	return ref
}

func proposalPath(ref model.RunRef, n int) string {
	return run.ProposalPath(ref, run.ProposalName(n))
}

func (p *fixture) judge(ref model.RunRef) model.Run {
	p.t.Helper()
	run, err := p.Judge.Run(ref)
	storetest.Must(p.t, err)
	return run
}

func (p *fixture) try(ref model.RunRef, n int, choice model.Choice) error {
	p.t.Helper()
	run := p.judge(ref)
	_, err := p.Decisions.Decide(run, review.Show(run.Items[n]), choice, "")
	return err
}

// decide gives the first proposals of the run these choices.
func (p *fixture) decide(ref model.RunRef, choices ...model.Choice) {
	p.t.Helper()
	for n, choice := range choices {
		storetest.Must(p.t, p.try(ref, n, choice))
	}
}

// accepted writes a run and accepts all of it.
func (p *fixture) accepted(id string, proposals ...model.Proposal) model.RunRef {
	p.t.Helper()
	ref := p.propose(id, proposals...)
	p.decide(ref, slices.Repeat([]model.Choice{model.Accepted}, len(proposals))...)
	return ref
}

func (p *fixture) applied(id string, proposals ...model.Proposal) model.RunRef {
	p.t.Helper()
	ref := p.accepted(id, proposals...)
	storetest.Must(p.t, p.confirm(model.ActionApply, ref))
	return ref
}

func (p *fixture) plan(action model.Action, ref model.RunRef) review.Plan {
	p.t.Helper()
	plan, err := p.Writer.Plan(review.Intent{Action: action, Run: ref, Proposal: review.WholeRun})
	storetest.Must(p.t, err)
	return plan
}

// confirm plans a write and carries it out, as the console does.
func (p *fixture) confirm(action model.Action, ref model.RunRef) error {
	plan, err := p.Writer.Plan(review.Intent{Action: action, Run: ref, Proposal: review.WholeRun})
	if err != nil {
		return err
	}
	return p.Writer.Execute(plan)
}

func (p *fixture) rollback(ref model.RunRef, proposal int) {
	p.t.Helper()
	_, err := p.Writer.Rollback(ref, proposal)
	storetest.Must(p.t, err)
}

// wantRefused checks that a write is refused with these words, and changes neither the root nor the session.
func (p *fixture) wantRefused(write func() error, says ...string) {
	p.t.Helper()
	session := filepath.Join(p.home, "session")
	root, files := p.tree(), storetest.Scan(p.t, session)
	err := write()
	if storetest.WantError(p.t, err, says...); !model.IsRefusal(err) {
		p.t.Errorf("%v is not a refusal", err)
	}
	storetest.WantTree(p.t, p.Project.Root, root)
	storetest.WantTree(p.t, session, files)
}

func (p *fixture) wantNo(action model.Action, ref model.RunRef, says ...string) {
	p.t.Helper()
	p.wantRefused(func() error { return p.confirm(action, ref) }, says...)
}

func (p *fixture) wantNoRollbackCommand(ref model.RunRef, proposal int, says ...string) {
	p.t.Helper()
	p.wantRefused(func() error {
		_, err := p.Writer.Rollback(ref, proposal)
		return err
	}, says...)
}

// wantState checks the run's state, both as it is listed and as it is judged.
func (p *fixture) wantState(ref model.RunRef, want model.RunState) {
	p.t.Helper()
	listed, err := p.Runs.List()
	storetest.Must(p.t, err)
	i := slices.IndexFunc(listed, func(s model.RunSummary) bool { return s.RunRef == ref })
	if judged := p.judge(ref).State; i < 0 || listed[i].State != want || judged != want {
		p.t.Fatalf("run %s is judged as %s and listed in %+v, want %s", ref.ID, judged, listed, want)
	}
}

func (p *fixture) wantOutcomes(ref model.RunRef, want ...model.Outcome) {
	p.t.Helper()
	var got []model.Outcome
	for _, item := range p.judge(ref).Items {
		got = append(got, item.Outcome)
	}
	if !slices.Equal(got, want) {
		p.t.Errorf("the outcomes are %q, want %q", got, want)
	}
}

func (p *fixture) replaceIn(path, from, to string) {
	p.t.Helper()
	text, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(text), from) {
		p.t.Fatalf("%s does not hold %q (%v)", path, from, err)
	}
	storetest.Write(p.t, path, strings.Replace(string(text), from, to, 1))
}

func (p *fixture) rootOf(ref model.RunRef) string {
	base, _ := p.Runs.BaseOf(ref)
	return base.Root
}
