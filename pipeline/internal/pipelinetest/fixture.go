// Package pipelinetest makes scratch projects for the tests of the pipeline's services.
package pipelinetest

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

// The skill and the agent that a project starts with, and a skill that it lacks.
const (
	DeployPath = "skills/deploy/SKILL.md"
	DeployText = "---\nname: deploy\ndescription: Ship a release.\n---\n\nBuild it.\nTest it.\nTag it.\nPush it.\n"
	AgentPath  = "packages/subagents/agents/scout.md"
	AgentText  = "---\nname: scout\ndescription: Finds code.\ntools: read, find\n---\n\nLook first.\n"
	NewPath    = "skills/ops/paging/SKILL.md"
	NewText    = "---\nname: paging\ndescription: Answer a page.\n---\n\nStay calm.\n"
)

// Fixture is a scratch home that holds a root and a session directory, and a workspace open on them.
type Fixture struct {
	*pipeline.Workspace
	T    testing.TB
	Home string
}

// New makes a project with a skill and an agent, and a session with a log.
func New(tb testing.TB) *Fixture {
	tb.Helper()
	home, err := filepath.EvalSymlinks(tb.TempDir())
	storetest.Must(tb, err)
	storetest.Write(tb, filepath.Join(home, "root", DeployPath), DeployText)
	storetest.Write(tb, filepath.Join(home, "root", AgentPath), AgentText)
	storetest.Write(tb, filepath.Join(home, "session/notes.log"), "the build failed\nthe tag was pushed twice\n")
	return (&Fixture{T: tb, Home: home}).At("root")
}

// HomeAt returns an environment that holds only HOME.
func HomeAt(dir string) func(string) string {
	return func(name string) string { return map[string]string{"HOME": dir, "PATH": os.Getenv("PATH")}[name] }
}

// At opens the same session anew, for a root in the home folder.
func (p *Fixture) At(root string) *Fixture {
	p.T.Helper()
	w, err := pipeline.Open(project.Options{Root: filepath.Join(p.Home, root), Session: filepath.Join(p.Home, "session"), Getenv: HomeAt(p.Home)})
	storetest.Must(p.T, err)
	return &Fixture{w, p.T, p.Home}
}

// Path returns the path of a file in the root.
func (p *Fixture) Path(name string) string { return filepath.Join(p.Project.Root, name) }

// Tree returns the files in the root as they are now.
func (p *Fixture) Tree() storetest.Tree { return storetest.Scan(p.T, p.Project.Root) }

// ProposalOf returns a proposal of the change, which cites the session's log.
func ProposalOf(c model.Change) model.Proposal {
	return model.Proposal{
		TargetPath: c.Path, Diff: review.Patch(c), Justification: "The last release went wrong here.",
		Evidence: []model.Citation{{Source: "notes", Locator: "line 2"}},
	}
}

// Replacing proposes to replace the first occurrence of from in a file that holds text.
func Replacing(path, text, from, to string) model.Proposal {
	return ProposalOf(model.Change{Path: path, Before: model.Present(text), After: model.Present(strings.Replace(text, from, to, 1))})
}

// DeployWith returns DeployText with these replacements.
func DeployWith(fromTo ...string) string { return strings.NewReplacer(fromTo...).Replace(DeployText) }

// Rewording proposes a replacement in the deploy skill.
func Rewording(from, to string) model.Proposal { return Replacing(DeployPath, DeployText, from, to) }

// Creating proposes a new file.
func Creating(path, text string) model.Proposal {
	return ProposalOf(model.Change{Path: path, After: model.Present(text)})
}

// Widening proposes to give the agent a shell.
func Widening() model.Proposal {
	return Replacing(AgentPath, AgentText, "read, find", "read, find, bash")
}

// Propose writes a run the way Orphus does, file by file and in place.
func (p *Fixture) Propose(id string, proposals ...model.Proposal) model.RunRef {
	p.T.Helper()
	ref := model.RunRef{ID: id, Dir: filepath.Join(p.Project.RunDirs()[0], id)}
	storetest.Write(p.T, filepath.Join(ref.Dir, run.ManifestFile), fmt.Sprintf(`{"runId": %q, "createdAt": "2026-03-01T10:00:00.000Z",
		"present": [{"kind": "test-outcome", "label": "notes", "path": "notes.log"}], "missing": []}`, id))
	for i, proposal := range proposals {
		storetest.Write(p.T, ProposalPath(ref, i), store.Indented(proposal))
	}
	return ref
}

// ProposalPath returns the file of the run's nth proposal.
func ProposalPath(ref model.RunRef, n int) string {
	return run.ProposalPath(ref, run.ProposalName(n))
}

// Judged returns the run as it is judged now.
func (p *Fixture) Judged(ref model.RunRef) model.Run {
	p.T.Helper()
	run, err := p.Judge.Run(ref)
	storetest.Must(p.T, err)
	return run
}

// Try tries to give the run's nth proposal this choice.
func (p *Fixture) Try(ref model.RunRef, n int, choice model.Choice) error {
	p.T.Helper()
	run := p.Judged(ref)
	_, err := p.Decisions.Decide(run, review.Show(run.Items[n]), choice, "")
	return err
}

// Decide gives the first proposals of the run these choices.
func (p *Fixture) Decide(ref model.RunRef, choices ...model.Choice) {
	p.T.Helper()
	for n, choice := range choices {
		storetest.Must(p.T, p.Try(ref, n, choice))
	}
}

// Accepted writes a run and accepts all of it.
func (p *Fixture) Accepted(id string, proposals ...model.Proposal) model.RunRef {
	p.T.Helper()
	ref := p.Propose(id, proposals...)
	p.Decide(ref, slices.Repeat([]model.Choice{model.Accepted}, len(proposals))...)
	return ref
}

// Applied writes a run and applies all of it.
func (p *Fixture) Applied(id string, proposals ...model.Proposal) model.RunRef {
	p.T.Helper()
	ref := p.Accepted(id, proposals...)
	storetest.Must(p.T, p.Confirm(model.ActionApply, ref))
	return ref
}

// Plan plans a write of the whole run.
func (p *Fixture) Plan(action model.Action, ref model.RunRef) review.Plan {
	p.T.Helper()
	plan, err := p.Writer.Plan(review.Intent{Action: action, Run: ref, Proposal: review.WholeRun})
	storetest.Must(p.T, err)
	return plan
}

// Confirm plans a write and carries it out, as the console does.
func (p *Fixture) Confirm(action model.Action, ref model.RunRef) error {
	plan, err := p.Writer.Plan(review.Intent{Action: action, Run: ref, Proposal: review.WholeRun})
	if err != nil {
		return err
	}
	return p.Writer.Execute(plan)
}

// Rollback rolls back as the command does.
func (p *Fixture) Rollback(ref model.RunRef, proposal int) {
	p.T.Helper()
	_, err := p.Writer.Rollback(ref, proposal)
	storetest.Must(p.T, err)
}

// WantRefused checks that a write is refused with these words, and changes neither the root nor the session.
func (p *Fixture) WantRefused(write func() error, says ...string) {
	p.T.Helper()
	session := filepath.Join(p.Home, "session")
	root, files := p.Tree(), storetest.Scan(p.T, session)
	err := write()
	if storetest.WantError(p.T, err, says...); !model.IsRefusal(err) {
		p.T.Errorf("%v is not a refusal", err)
	}
	storetest.WantTree(p.T, p.Project.Root, root)
	storetest.WantTree(p.T, session, files)
}

// WantNo checks that the console's write is refused with these words.
func (p *Fixture) WantNo(action model.Action, ref model.RunRef, says ...string) {
	p.T.Helper()
	p.WantRefused(func() error { return p.Confirm(action, ref) }, says...)
}

// WantNoRollbackCommand checks that the command's rollback is refused with these words.
func (p *Fixture) WantNoRollbackCommand(ref model.RunRef, proposal int, says ...string) {
	p.T.Helper()
	p.WantRefused(func() error {
		_, err := p.Writer.Rollback(ref, proposal)
		return err
	}, says...)
}

// WantState checks the run's state, both as it is listed and as it is judged.
func (p *Fixture) WantState(ref model.RunRef, want model.RunState) {
	p.T.Helper()
	listed, err := p.Runs.List()
	storetest.Must(p.T, err)
	i := slices.IndexFunc(listed, func(s model.RunSummary) bool { return s.RunRef == ref })
	if judged := p.Judged(ref).State; i < 0 || listed[i].State != want || judged != want {
		p.T.Fatalf("run %s is judged as %s and listed in %+v, want %s", ref.ID, judged, listed, want)
	}
}

// WantOutcomes checks the outcome of each of the run's proposals.
func (p *Fixture) WantOutcomes(ref model.RunRef, want ...model.Outcome) {
	p.T.Helper()
	var got []model.Outcome
	for _, item := range p.Judged(ref).Items {
		got = append(got, item.Outcome)
	}
	if !slices.Equal(got, want) {
		p.T.Errorf("the outcomes are %q, want %q", got, want)
	}
}

// ReplaceIn edits a file, which must hold from.
func (p *Fixture) ReplaceIn(path, from, to string) {
	p.T.Helper()
	text, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(text), from) {
		p.T.Fatalf("%s does not hold %q (%v)", path, from, err)
	}
	storetest.Write(p.T, path, strings.Replace(string(text), from, to, 1))
}

// RootOf returns the folder that the run is compared with.
func (p *Fixture) RootOf(ref model.RunRef) string {
	base, _ := p.Runs.BaseOf(ref)
	return base.Root
}
