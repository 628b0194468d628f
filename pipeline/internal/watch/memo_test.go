package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestAMemoReadsAgainOnlyWhatChanged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	var memo Memo[int]
	reads := 0
	for _, step := range []struct {
		text      string
		wantReads int
	}{{"a", 1}, {"a", 1}, {"ab", 2}, {"ab", 2}} {
		storetest.Write(t, path, step.text)
		storetest.Must(t, os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0)))
		got := memo.Get(path, StampOf(path), func() int {
			reads++
			return reads
		})
		if got != step.wantReads {
			t.Errorf("at %q the file has been read %d times, want %d", step.text, got, step.wantReads)
		}
	}
}
