package pipeline_test

import (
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

func wantObjection(t *testing.T, item model.Item, rule model.Rule, says string) {
	t.Helper()
	if !slices.ContainsFunc(item.Verdict.Objections, func(f model.Finding) bool { return f.Rule == rule && strings.Contains(f.Detail, says) }) {
		t.Errorf("%s has %+v, want %s saying %q", item.File, item.Verdict, rule, says)
	}
}

func TestAnUnreadableProposalIsRefusedAndTheOthersApply(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", rewording("Tag it.", "Tag it once."))
	storetest.Write(t, proposalPath(ref, 1), "Here is my proposal:")
	wantObjection(t, p.judge(ref).Items[1], model.Malformed, "proposals/001.json cannot be read: line 1")
	p.decide(ref, model.Accepted, model.Seen)
	storetest.Must(t, p.confirm(model.ActionApply, ref))
	p.wantOutcomes(ref, model.Applied, "")
}

func TestARunWithoutItsManifestSaysSo(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", rewording("Tag it.", "Tag it once."))
	storetest.Must(t, os.Remove(filepath.Join(ref.Dir, run.ManifestFile)))
	wantObjection(t, p.judge(ref).Items[0], model.CitationUnresolved, "the run has no evidence/manifest.json")
}

func TestNoVerdictIsTakenFromTheRunsFolder(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", widening())
	planted := []review.GateResult{{Proposal: widening(), Verdict: model.Verdict{Passed: true}}}
	storetest.Write(t, filepath.Join(ref.Dir, run.ResultsFile), store.Indented(planted))
	wantObjection(t, p.judge(ref).Items[0], model.CapabilityWidening, "bash")

	results, err := p.Judge.Gate(ref)
	storetest.Must(t, err)
	storetest.WantText(t, filepath.Join(ref.Dir, run.ResultsFile), store.Indented(results))
}

func TestUnsafeAndUnknownIDs(t *testing.T) {
	p := newProject(t)
	for _, id := range []string{"", ".", "..", "../session", "/etc", "a b"} {
		_, err := p.Runs.Find(id)
		storetest.WantError(t, err, "is not a run id", "refine-tui status")
	}
	_, err := p.Runs.Find("r9")
	storetest.WantError(t, err, "there is no run r9", "--session")

	odd := p.propose("a b", rewording("Tag it.", "Tag it once."))
	if listed, err := p.Runs.List(); len(listed) != 1 || listed[0].State != model.RunUnreadable || !strings.Contains(listed[0].Problem, "not a run id") {
		t.Errorf("listed %+v (%v)", listed, err)
	}
	storetest.WantError(t, p.confirm(model.ActionApply, odd), "is not a run id")
}

func TestOpenSaysWhatToDo(t *testing.T) {
	p := newProject(t)
	for says, o := range map[string]project.Options{
		"pass --root":     {Root: filepath.Join(p.home, "missing"), Getenv: homeAt(p.home)},
		"--session takes": {Root: p.Project.Root, Session: p.path(deployPath), Getenv: homeAt(p.home)},
		"check --config":  {Root: p.Project.Root, Config: filepath.Join(p.home, "missing.toml"), Getenv: homeAt(p.home)},
		"set HOME":        {Root: p.Project.Root, Getenv: homeAt("")},
	} {
		_, err := pipeline.Open(o)
		storetest.WantError(t, err, says)
	}
}

func TestTheDefaultRootIsTheWorkTree(t *testing.T) {
	p := newProject(t)
	storetest.Write(t, p.path(".git"), "gitdir: elsewhere\n")
	t.Chdir(p.path("skills/deploy"))
	before := storetest.Scan(t, p.home)
	w, err := pipeline.Open(project.Options{Getenv: homeAt(p.home)})
	storetest.Must(t, err)
	if listed, err := w.Runs.List(); w.Project.Root != p.Project.Root || len(listed) > 0 || err != nil {
		t.Errorf("the root is %s, with runs %v (%v)", w.Project.Root, listed, err)
	}
	storetest.WantTree(t, p.home, before)
}

func TestSettingsAddToTheSurfaceOfGateAndApply(t *testing.T) {
	p := newProject(t)
	proposal := creating("docs/guides/a.md", "Read this.\n")
	wantObjection(t, p.judge(p.propose("r1", proposal)).Items[0], model.OutsideSurface, "docs/guides/a.md")
	storetest.Write(t, filepath.Join(p.home, ".config/refine-tui/config.toml"), `surface = ["docs/guides/"]`)
	p.at("root").applied("r1", proposal)
	storetest.WantText(t, p.path("docs/guides/a.md"), "Read this.\n")
}

func TestFilesOverTheLimit(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", rewording("Tag it.", "Tag it once."), creating(newPath, newText))
	storetest.Must(t, os.Truncate(p.path(deployPath), store.MaxFile+1))
	storetest.Must(t, os.Truncate(proposalPath(ref, 1), store.MaxFile+1))
	items := p.judge(ref).Items
	wantObjection(t, items[0], model.DiffDoesNotApply, "over the limit of 8 MiB")
	wantObjection(t, items[1], model.Malformed, "over the limit of 8 MiB")
}

func TestWithMarkAgreesWithTheDisk(t *testing.T) {
	p := newProject(t)
	ref := p.propose("r1", rewording("Tag it.", "Tag it once."), widening())
	first := p.judge(ref)
	run := first
	for i, choice := range []model.Choice{model.Accepted, model.Seen} {
		mark, err := p.Decisions.Decide(run, review.Show(run.Items[i]), choice, "")
		storetest.Must(t, err)
		run = review.WithMark(run, run.Items[i].File, mark)
		if want := p.judge(ref).RunSummary; run.RunSummary != want {
			t.Errorf("after %s the run is %+v, want %+v", choice, run.RunSummary, want)
		}
	}
	if first.Items[0].Mark.Choice != "" {
		t.Error("WithMark changed the run that it was given")
	}
}

func TestTheListOfRunsDropsLapsedDecisions(t *testing.T) {
	p := newProject(t)
	ref := p.accepted("r1", rewording("Tag it.", "Tag it once."))
	for _, path := range []string{p.path(deployPath), proposalPath(ref, 0)} {
		p.wantState(ref, model.RunReady)
		p.replaceIn(path, "release", "version")
		p.wantState(ref, model.RunWaiting)
		p.replaceIn(path, "version", "release")
	}
}
