package review_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// wantApplyIn checks that the repository's history has one apply in another work tree, and can show its change.
func wantApplyIn(p *pipelinetest.Fixture, worktree string) {
	p.T.Helper()
	events, err := p.History.List()
	storetest.Must(p.T, err)
	applies := 0
	for _, e := range events {
		if e.Worktree == worktree && e.Action == model.ActionApply {
			applies++
		}
		if diff, err := p.History.DiffOf(e); err != nil || len(diff.Hunks) == 0 {
			p.T.Errorf("the change of %+v is %+v (%v)", e, diff, err)
		}
	}
	if applies != 1 {
		p.T.Errorf("the history is %+v, want one apply in %s", events, worktree)
	}
}

func TestHistoryCoversTheWorktreesOfARepository(t *testing.T) {
	main := pipelinetest.New(t).Open("root", "")
	main.CopyRoot("root", "side")
	storetest.Write(t, main.Path(".git/worktrees/side/commondir"), "../..\n")
	storetest.Write(t, main.Path(".git/worktrees/side/gitdir"), filepath.Join(main.Home, "side/.git")+"\n")
	side := main.Open("side", "")
	storetest.Write(t, side.Path(".git"), "gitdir: ../root/.git/worktrees/side\n")

	main.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
	storetest.Must(t, os.Remove(filepath.Join(main.StateFile("blobs"), "../../../root.json"))) // as an earlier release left it
	side.Applied("r2", pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	wantApplyIn(side, main.Project.Root)
	wantApplyIn(main, side.Project.Root)
	_, err := side.Runs.Find("r1")
	if storetest.WantError(t, err, main.Project.Root, "--root"); !model.IsRefusal(err) {
		t.Errorf("%v is not a refusal", err)
	}

	main.CopyRoot("root", "clone")
	if events, err := main.Open("clone", "").History.List(); len(events) > 0 || err != nil {
		t.Errorf("a clone has the history %+v (%v)", events, err)
	}

	storetest.Must(t, os.RemoveAll(side.Project.Root))
	storetest.Must(t, os.RemoveAll(main.Path(".git/worktrees")))
	wantApplyIn(main, side.Project.Root)
}
