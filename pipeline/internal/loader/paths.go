package loader

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
)

// Paths returns what to watch for a change to a definition, and reads none of it: all that is in the root's usual folders,
// in those that the globs name and in dirs, and the places at the top of the root where such a folder could be made.
func Paths(root string, globs, dirs []string) (paths []string) {
	globs, dirs = slices.Concat(globs, hosts.Folders()), slices.Clone(dirs)
	paths = append(paths, root)
	for _, glob := range globs {
		if base, _ := doublestar.SplitPattern(glob); base != "." {
			paths = append(paths, filepath.Join(root, base))
		}
		names, _ := doublestar.Glob(os.DirFS(root), glob) // the settings have checked the pattern
		for _, name := range names {
			dirs = append(dirs, filepath.Join(root, name))
		}
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		paths = appendBelow(append(paths, dir), dir, 4)
	}
	return paths
}

// appendBelow follows links, as hosts do. The depth bounds a loop of them.
func appendBelow(paths []string, dir string, depth int) []string {
	entries, _ := os.ReadDir(dir) // a link may lead to a file
	for _, e := range entries {
		if e.Name() == "node_modules" || e.Name() == ".git" {
			continue
		}
		path := filepath.Join(dir, e.Name())
		paths = append(paths, path)
		if depth > 1 && (e.IsDir() || e.Type()&os.ModeSymlink != 0) {
			paths = appendBelow(paths, path, depth-1)
		}
	}
	return paths
}
