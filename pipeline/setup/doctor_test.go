package setup_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/setup"
)

func TestDoctorFindsTheBaseAsTheLoaderDoes(t *testing.T) {
	t.Parallel()
	for base, want := range map[string]string{"upstream/main": "branch upstream/main", "tagged": "has no branch tagged"} {
		c := pipelinetest.NewCataloged(t, fmt.Sprintf("base = %q\n", base))
		c.Git("update-ref", "refs/remotes/upstream/main", "main")
		c.Git("tag", "tagged")
		options := project.Options{Root: c.Project.Root, Config: filepath.Join(c.Home, "promote.toml"), Getenv: c.Project.Env}
		found, err := setup.Doctor(options, func(string) error { return nil })
		storetest.Must(t, err)
		pipelinetest.WantPhrases(t, fmt.Sprint(found), want)
	}
}
