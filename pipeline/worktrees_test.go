package pipeline_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// wantApplyIn checks that the repository's history has one apply in another work tree, and can show its change.
func (p *fixture) wantApplyIn(worktree string) {
	p.t.Helper()
	events, err := p.History.List()
	storetest.Must(p.t, err)
	applies := 0
	for _, e := range events {
		if e.Worktree == worktree && e.Action == model.ActionApply {
			applies++
		}
		if diff, err := p.History.DiffOf(e); err != nil || len(diff.Hunks) == 0 {
			p.t.Errorf("the change of %+v is %+v (%v)", e, diff, err)
		}
	}
	if applies != 1 {
		p.t.Errorf("the history is %+v, want one apply in %s", events, worktree)
	}
}

func TestHistoryCoversTheWorktreesOfARepository(t *testing.T) {
	main := newProject(t).open("root", "")
	main.copyRoot("root", "side")
	storetest.Write(t, main.path(".git/worktrees/side/commondir"), "../..\n")
	storetest.Write(t, main.path(".git/worktrees/side/gitdir"), filepath.Join(main.home, "side/.git")+"\n")
	side := main.open("side", "")
	storetest.Write(t, side.path(".git"), "gitdir: ../root/.git/worktrees/side\n")

	main.applied("r1", rewording("Tag it.", "Tag it once."))
	storetest.Must(t, os.Remove(filepath.Join(main.stateFile("blobs"), "../../../root.json"))) // as an earlier release left it
	side.applied("r2", creating(newPath, newText))
	side.wantApplyIn(main.Project.Root)
	main.wantApplyIn(side.Project.Root)
	_, err := side.Runs.Find("r1")
	if storetest.WantError(t, err, main.Project.Root, "--root"); !model.IsRefusal(err) {
		t.Errorf("%v is not a refusal", err)
	}

	main.copyRoot("root", "clone")
	if events, err := main.open("clone", "").History.List(); len(events) > 0 || err != nil {
		t.Errorf("a clone has the history %+v (%v)", events, err)
	}

	storetest.Must(t, os.RemoveAll(side.Project.Root))
	storetest.Must(t, os.RemoveAll(main.path(".git/worktrees")))
	main.wantApplyIn(side.Project.Root)
}
