package setup_test

import (
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/setup"
)

func TestWhatInitWritesCountsAsReviewed(t *testing.T) {
	pipelinetest.SkipWithout(t, "git")
	for _, pinnedFirst := range []bool{true, false} {
		p := pipelinetest.New(t)
		repo := pipelinetest.Cataloged{Fixture: p, Dir: p.Project.Root}
		repo.Git("init")
		repo.Git("add", ".")
		repo.Git("commit", "-m", "Begin")
		if pinnedFirst {
			_, err := p.Runs.Pin()
			storetest.Must(t, err)
		}
		for _, step := range []struct {
			host string
			undo bool
		}{{"claude", false}, {"codex", false}, {"codex", true}} {
			wiring, err := setup.PlanWiring(project.Options{Root: p.Project.Root, Getenv: pipelinetest.HomeAt(p.Home)}, step.host, step.undo)
			storetest.Must(t, err)
			storetest.Must(t, wiring.Write())
			if first, err := p.Runs.FirstWaiting(); err != nil || first.ID != "" || len(wiring.Edits) == 0 {
				t.Errorf("pinned first %v: after %+v, run %q waits (%v)", pinnedFirst, step, first.ID, err)
			}
		}
	}
}
