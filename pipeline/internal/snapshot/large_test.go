package snapshot

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestAFilePastTheLimitIsKnownByItsBytes(t *testing.T) {
	read := func(letter string, modified time.Time) File {
		root := t.TempDir()
		storetest.Write(t, filepath.Join(root, "CLAUDE.md"), strings.Repeat(letter, store.MaxFile+1))
		storetest.Must(t, os.Chtimes(filepath.Join(root, "CLAUDE.md"), modified, modified))
		return Folder(root).Read("CLAUDE.md")
	}
	then := time.Unix(1e9, 0)
	original, copied, forged := read("a", then), read("a", then.Add(time.Hour)), read("b", then)
	if original.Problem == "" || copied != original || forged == original {
		t.Errorf("the original is %v, its copy %v, and another of its size and time %v", original, copied, forged)
	}
}
