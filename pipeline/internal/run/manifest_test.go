package run

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestAManifestReadsAsOtherProgramsWriteIt(t *testing.T) {
	utc := time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		createdAt, bytes string
		want             time.Time
	}{
		{"2026-03-01T10:00:00.000Z", "14", utc},
		{"2026-03-01 10:00:00Z", "14.0", utc},
		{"2026-03-01 11:00:00.000000+01:00", "1.4e1", utc},
		{"2026-03-01t10:00:00z", "14", utc},
		{"2026-03-01 11:00:00 +0100", "14", utc},
		{"2026-03-01 10:00:00 UTC", "14", utc},
		{"2026-03-01 10:00:00", "14", time.Date(2026, 3, 1, 10, 0, 0, 0, time.Local)},
	} {
		ref := model.RunRef{ID: "r", Dir: filepath.Join(t.TempDir(), "refine", "r")}
		storetest.Write(t, filepath.Join(ref.Dir, ManifestFile),
			fmt.Sprintf(`{"createdAt": %q, "present": [{"label": "log", "path": "log", "bytes": %s}]}`, c.createdAt, c.bytes))
		got := ReadEvidence(ref)
		if got.Problem != "" || *got.Present[0].Bytes != 14 || !got.CreatedAt.Equal(c.want) || !CreatedAt(ref).Equal(c.want) {
			t.Errorf("%s, %s bytes: got %+v", c.createdAt, c.bytes, got)
		}
	}
}
