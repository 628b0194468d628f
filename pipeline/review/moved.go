package review

import (
	"path/filepath"

	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/roots"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
)

// AppliedIn returns a test of whether a state folder is that of a root which is gone, and whose last apply is in this one.
func AppliedIn(root string) roots.AppliedHere {
	return func(state, claimed string) (former string, found bool) {
		var last *apply.Record
		for _, own := range run.StatesIn(filepath.Join(state, "runs")) {
			records, _ := apply.Records(own) // a damaged record is no evidence
			for _, r := range records {
				if r.Root != claimed && roots.FolderFor(r.Root) != filepath.Base(state) {
					continue // it was applied to some other folder, such as a channel's skills
				}
				if !roots.IsGone(r.Root) {
					return "", false
				}
				if len(r.Live) > 0 && (last == nil || r.AppliedAt.After(last.AppliedAt)) {
					last = r
				}
			}
		}
		if last == nil {
			return "", false
		}
		return last.Root, last.IsIn(root)
	}
}
