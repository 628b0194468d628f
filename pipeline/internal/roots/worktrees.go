package roots

import (
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/pipeline/internal/git"
)

// Worktrees returns the other work trees of the root's repository that we have state for, even those that are removed.
func (r Root) Worktrees() (others []Root) {
	gitDir := git.Shared(r.Path)
	if gitDir == "" {
		return nil
	}
	repository, _ := identify(gitDir)
	listed := git.WorkTrees(gitDir)
	for _, c := range claimsIn(filepath.Dir(r.State)) {
		at := slices.IndexFunc(listed, func(path string) bool {
			return c.Path == path || c.Folder.isAt(path) || c.Path == "" && filepath.Base(c.state) == FolderFor(path)
		})
		switch {
		case c.state == r.State:
		case at >= 0:
			others = append(others, c.rootAt(listed[at]))
		case repository.known() && c.Repository == repository:
			others = append(others, c.rootAt(c.Path))
		}
	}
	return others
}
