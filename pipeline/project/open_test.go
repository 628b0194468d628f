package project_test

import (
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

func TestOpenSaysWhatToDo(t *testing.T) {
	p := pipelinetest.New(t)
	for says, o := range map[string]project.Options{
		"pass --root":     {Root: filepath.Join(p.Home, "missing"), Getenv: pipelinetest.HomeAt(p.Home)},
		"--session takes": {Root: p.Project.Root, Session: p.Path(pipelinetest.DeployPath), Getenv: pipelinetest.HomeAt(p.Home)},
		"check --config":  {Root: p.Project.Root, Config: filepath.Join(p.Home, "missing.toml"), Getenv: pipelinetest.HomeAt(p.Home)},
		"set HOME":        {Root: p.Project.Root, Getenv: pipelinetest.HomeAt("")},
	} {
		_, err := pipeline.Open(o)
		storetest.WantError(t, err, says)
	}
}

func TestTheDefaultRootIsTheWorkTree(t *testing.T) {
	p := pipelinetest.New(t)
	storetest.Write(t, p.Path(".git"), "gitdir: elsewhere\n")
	t.Chdir(p.Path("skills/deploy"))
	before := storetest.Scan(t, p.Home)
	w, err := pipeline.Open(project.Options{Getenv: pipelinetest.HomeAt(p.Home)})
	storetest.Must(t, err)
	if listed, err := w.Runs.List(); w.Project.Root != p.Project.Root || len(listed) > 0 || err != nil {
		t.Errorf("the root is %s, with runs %v (%v)", w.Project.Root, listed, err)
	}
	storetest.WantTree(t, p.Home, before)
}
