package channel_test

import (
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

func TestOurOwnFilesAndExcludedOnesAreOutOfACommandsReach(t *testing.T) {
	t.Parallel()
	home, err := filepath.EvalSymlinks(t.TempDir())
	storetest.Must(t, err)
	storetest.Write(t, home+"/policies.json", `{"channel_policies": {"dev": {"cwd": "shop", "exclude": ["secrets"]}}}`)
	storetest.Write(t, home+"/shop/README.md", "")
	env := func(name string) string { return map[string]string{"HOME": home, "TMPDIR": home + "/tmp"}[name] }
	w, err := pipeline.Open(project.Options{Root: home + "/shop", Policies: home + "/policies.json", Getenv: env})
	storetest.Must(t, err)

	for command, want := range map[string]model.RulingOutcome{
		"cat README.md ~/notes.txt":            model.Runs,
		"cat secrets/key":                      model.IsBlocked,
		"cat ~/.config/refine-tui/config.toml": model.IsBlocked,
		"ls ~/.local/state/refine-tui":         model.IsBlocked,
		"ls ~/.local/share/refine-tui":         model.IsBlocked,
		"cat ~/policies.json":                  model.IsBlocked,
		"cat ~/shmobster-config.json":          model.IsBlocked,
	} {
		if got, err := w.Channels.Explain("dev", command); err != nil || got.Outcome != want {
			t.Errorf("%s: got %+v (%v), want %s", command, got, err, want)
		}
	}
}
