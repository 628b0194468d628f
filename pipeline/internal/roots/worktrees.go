package roots

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Worktrees returns the other work trees of the root's repository that we have state for, even those that are removed.
func (r Root) Worktrees() (others []Root) {
	gitDir := gitDirOf(r.Path)
	if gitDir == "" {
		return nil
	}
	repository, _ := identify(gitDir)
	listed := worktreesOf(gitDir)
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

// gitDirOf returns the folder that all work trees of a root's repository share, or "".
func gitDirOf(root string) string {
	dir := filepath.Join(root, ".git")
	if _, err := os.Lstat(dir); err != nil {
		return ""
	}
	if linked := pointer(dir); linked != "" {
		dir = linked
	}
	if common := pointer(filepath.Join(dir, "commondir")); common != "" {
		return common
	}
	return dir
}

func worktreesOf(gitDir string) (paths []string) {
	if filepath.Base(gitDir) == ".git" {
		paths = append(paths, filepath.Dir(gitDir))
	}
	linked, _ := os.ReadDir(filepath.Join(gitDir, "worktrees")) // most repositories have none
	for _, e := range linked {
		if dotGit := pointer(filepath.Join(gitDir, "worktrees", e.Name(), "gitdir")); dotGit != "" {
			paths = append(paths, filepath.Dir(dotGit))
		}
	}
	// A copy of a repository lists the work trees of the original.
	return slices.DeleteFunc(paths, func(path string) bool { return gitDirOf(path) != gitDir })
}

// pointer returns the resolved path that one of git's one-line files names, or "".
func pointer(file string) string {
	const longestPath = 4096
	content, _ := store.Read(file, longestPath) // what cannot be read points nowhere
	path := strings.TrimRight(strings.TrimPrefix(content.Text, "gitdir: "), "\r\n")
	if path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	resolved, _ := store.Resolve(path)
	return resolved
}
