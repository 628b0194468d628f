package pipelinetest

import (
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// OpenAmong opens a workspace at root/ in a folder of the given files, and returns that folder too.
func OpenAmong(t *testing.T, files map[string]string) (*pipeline.Workspace, string) {
	t.Helper()
	dir, err := store.Resolve(t.TempDir())
	storetest.Must(t, err)
	storetest.Write(t, dir+"/root/README.md", "")
	for name, text := range files {
		storetest.Write(t, filepath.Join(dir, name), text)
	}
	variables := map[string]string{"HOME": dir, "TMPDIR": dir + "/tmp"}
	w, err := pipeline.Open(project.Options{Root: dir + "/root", Getenv: func(name string) string { return variables[name] }})
	storetest.Must(t, err)
	return w, dir
}

// TwoChannels is settings for two channels that share a folder of skills, which one can write.
const TwoChannels = `
channels.dev = {skills = ["~/cat/dev", "~/cat/both", "skills"]}
channels.ops = {cwd = "~/ops", skills = ["~/cat/ops", "~/cat/both"], allow_write = ["~/cat/both"]}`
