package run

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestAReplacementCanBeUndone(t *testing.T) {
	t.Parallel()
	run := t.TempDir()
	for _, name := range []string{ResultsFile, RoomFile} {
		storetest.Write(t, filepath.Join(run, name), "earlier")
	}
	before := storetest.Scan(t, run)

	r := replacement{run: run, staging: filepath.Join(t.TempDir(), "staging")}
	storetest.Must(t, r.stage([]string{"{}"}, "later"))
	storetest.Must(t, r.install())
	if room, err := os.ReadFile(filepath.Join(run, RoomFile)); string(room) != "later" {
		t.Fatalf("the room is %q (%v)", room, err)
	}
	storetest.Must(t, r.undo())
	storetest.WantTree(t, run, before)
}
