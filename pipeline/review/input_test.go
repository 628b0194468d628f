package review_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

func wantObjection(t *testing.T, item model.Item, rule model.Rule, says string) {
	t.Helper()
	if !slices.ContainsFunc(item.Verdict.Objections, func(f model.Finding) bool { return f.Rule == rule && strings.Contains(f.Detail, says) }) {
		t.Errorf("%s has %+v, want %s saying %q", item.File, item.Verdict, rule, says)
	}
}

func TestAnUnreadableProposalIsRefusedAndTheOthersApply(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
	storetest.Write(t, pipelinetest.ProposalPath(ref, 1), "Here is my proposal:")
	wantObjection(t, p.Judged(ref).Items[1], model.Malformed, "proposals/001.json cannot be read: line 1")
	p.Decide(ref, model.Accepted, model.Seen)
	storetest.Must(t, p.Confirm(model.ActionApply, ref))
	p.WantOutcomes(ref, model.Applied, "")
}

func TestARunWithoutItsManifestSaysSo(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
	storetest.Must(t, os.Remove(filepath.Join(ref.Dir, run.ManifestFile)))
	wantObjection(t, p.Judged(ref).Items[0], model.CitationUnresolved, "the run has no evidence/manifest.json")
}

func TestNoVerdictIsTakenFromTheRunsFolder(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Widening())
	planted := []review.GateResult{{Proposal: pipelinetest.Widening(), Verdict: model.Verdict{Passed: true}}}
	storetest.Write(t, filepath.Join(ref.Dir, run.ResultsFile), store.Indented(planted))
	wantObjection(t, p.Judged(ref).Items[0], model.CapabilityWidening, "bash")

	results, err := p.Judge.Gate(ref)
	storetest.Must(t, err)
	storetest.WantText(t, filepath.Join(ref.Dir, run.ResultsFile), store.Indented(results))
}

func TestUnsafeAndUnknownIDs(t *testing.T) {
	p := pipelinetest.New(t)
	for _, id := range []string{"", ".", "..", "../session", "/etc", "a b"} {
		_, err := p.Runs.Find(id)
		storetest.WantError(t, err, "is not a run id", "refine-tui status")
	}
	_, err := p.Runs.Find("r9")
	storetest.WantError(t, err, "there is no run r9", "--session")

	odd := p.Propose("a b", pipelinetest.Rewording("Tag it.", "Tag it once."))
	if listed, err := p.Runs.List(); len(listed) != 1 || listed[0].State != model.RunUnreadable || !strings.Contains(listed[0].Problem, "not a run id") {
		t.Errorf("listed %+v (%v)", listed, err)
	}
	storetest.WantError(t, p.Confirm(model.ActionApply, odd), "is not a run id")
}

func TestSettingsAddToTheSurfaceOfGateAndApply(t *testing.T) {
	p := pipelinetest.New(t)
	proposal := pipelinetest.Creating("docs/guides/a.md", "Read this.\n")
	wantObjection(t, p.Judged(p.Propose("r1", proposal)).Items[0], model.OutsideSurface, "docs/guides/a.md")
	storetest.Write(t, filepath.Join(p.Home, ".config/refine-tui/config.toml"), `surface = ["docs/guides/"]`)
	p.At("root").Applied("r1", proposal)
	storetest.WantText(t, p.Path("docs/guides/a.md"), "Read this.\n")
}

func TestFilesOverTheLimit(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	storetest.Must(t, os.Truncate(p.Path(pipelinetest.DeployPath), store.MaxFile+1))
	storetest.Must(t, os.Truncate(pipelinetest.ProposalPath(ref, 1), store.MaxFile+1))
	items := p.Judged(ref).Items
	wantObjection(t, items[0], model.DiffDoesNotApply, "over the limit of 8 MiB")
	wantObjection(t, items[1], model.Malformed, "over the limit of 8 MiB")
}

func TestWithMarkAgreesWithTheDisk(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Widening())
	first := p.Judged(ref)
	run := first
	for i, choice := range []model.Choice{model.Accepted, model.Seen} {
		mark, err := p.Decisions.Decide(run, review.Show(run.Items[i]), choice, "")
		storetest.Must(t, err)
		run = review.WithMark(run, run.Items[i].File, mark)
		if want := p.Judged(ref).RunSummary; run.RunSummary != want {
			t.Errorf("after %s the run is %+v, want %+v", choice, run.RunSummary, want)
		}
	}
	if first.Items[0].Mark.Choice != "" {
		t.Error("WithMark changed the run that it was given")
	}
}

func TestTheListOfRunsDropsLapsedDecisions(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Accepted("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
	for _, path := range []string{p.Path(pipelinetest.DeployPath), pipelinetest.ProposalPath(ref, 0)} {
		p.WantState(ref, model.RunReady)
		p.ReplaceIn(path, "release", "version")
		p.WantState(ref, model.RunWaiting)
		p.ReplaceIn(path, "version", "release")
	}
}
