package project_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/pipeline/skills"
)

func move(p *pipelinetest.Fixture, from, to string) {
	p.T.Helper()
	storetest.Must(p.T, os.MkdirAll(filepath.Dir(filepath.Join(p.Home, to)), 0o755))
	storetest.Must(p.T, os.Rename(filepath.Join(p.Home, from), filepath.Join(p.Home, to)))
}

func wantEvents(p *pipelinetest.Fixture, want int) []model.Event {
	p.T.Helper()
	events, err := p.History.List()
	if err != nil || len(events) != want {
		p.T.Fatalf("the history of %s is %+v (%v), want %d events", p.Project.Root, events, err, want)
	}
	return events
}

func wantRollbackOf(p *pipelinetest.Fixture, id string) {
	p.T.Helper()
	ref, err := p.Runs.Find(id)
	storetest.Must(p.T, err)
	p.WantState(ref, model.RunApplied)
	p.Rollback(ref, review.WholeRun)
	storetest.WantText(p.T, p.Path(pipelinetest.DeployPath), pipelinetest.DeployText)
	p.WantState(ref, model.RunRolledBack)
}

func TestAMovedRootKeepsItsState(t *testing.T) {
	for name, sessions := range map[string][3]string{
		"the default session":   {},
		"a session elsewhere":   {"session", "session", "session"},
		"a session in the root": {"root/s", "work/shop/s", "store/s"},
	} {
		t.Run(name, func(t *testing.T) {
			p := pipelinetest.New(t).Open("root", sessions[0])
			p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
			move(p, "root", "work/shop")

			state := filepath.Join(p.Home, ".local/state")
			before := storetest.Scan(t, state)
			p = p.Open("work/shop", sessions[1])
			wantEvents(p, 2)
			storetest.WantTree(t, state, before)
			wantRollbackOf(p, "r1")

			p.Applied("r2", pipelinetest.Rewording("Tag it.", "Tag it twice."))
			move(p, "work/shop", "store")
			p = p.Open("store", sessions[2])
			wantRollbackOf(p, "r2")
			wantEvents(p, 6)
		})
	}
}

func TestACopyOfARootTakesNoState(t *testing.T) {
	p := pipelinetest.New(t).Open("root", "")
	p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
	p.CopyRoot("root", "early")
	wantEvents(p.Open("early", ""), 0)

	move(p, "root", "moved")
	for _, name := range []string{"late", "root"} {
		p.CopyRoot("moved", name)
		p.Open(name, "").Applied("r2", pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
		wantEvents(p.Open(name, ""), 2)
	}
	wantRollbackOf(p.Open("moved", ""), "r1")
	wantEvents(p.Open("moved", ""), 3)
	wantEvents(p.Open("root", ""), 2)
}

func TestAFreshCloneInTheSamePlaceKeepsTheState(t *testing.T) {
	p := pipelinetest.New(t)
	p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
	p.CopyRoot("root", "clone")
	storetest.Must(t, os.RemoveAll(p.Project.Root))
	move(p, "clone", "root")
	wantRollbackOf(p.At("root"), "r1")
}

func TestStateWithNoClaimIsFoundByWhatWasApplied(t *testing.T) {
	p := pipelinetest.New(t)
	p.CopyRoot("root", "unrelated")
	p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
	storetest.Must(t, os.Remove(filepath.Join(p.StateFile("blobs"), "../../../root.json")))
	p.CopyRoot("root", "copy")
	wantEvents(p.At("copy"), 0)

	move(p, "root", "moved")
	wantEvents(p.At("unrelated"), 0)
	wantRollbackOf(p.At("moved"), "r1")
	wantEvents(p.At("moved"), 3)
	wantEvents(p.At("copy"), 0)
}

func TestAMovedRootKeepsItsBaselines(t *testing.T) {
	p := pipelinetest.New(t)
	p.WantConcerns()
	move(p, "root", "moved")
	p = p.At("moved")
	p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Tag it.", "Skip the tag.")
	concerns, err := p.Rechecker.Recheck(t.Context(), skills.RecheckRequest{})
	if err != nil || len(concerns) != 1 || concerns[0].Rule != model.UnreviewedChange {
		t.Errorf("the concerns are %+v (%v), want an unreviewed change", concerns, err)
	}
}
