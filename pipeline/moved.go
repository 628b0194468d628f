package pipeline

import (
	"path/filepath"

	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/roots"
)

// appliedHere reports whether a root's state is that of a folder which is gone, and whose last apply is in this root.
func (w *Workspace) appliedHere(state, claimed string) (former string, found bool) {
	var last *apply.Record
	for _, run := range foldersIn(filepath.Join(state, "runs")) {
		records, _ := apply.Records(run) // a damaged record is no evidence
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
	return last.Root, last.IsIn(w.root)
}
