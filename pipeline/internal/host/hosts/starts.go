package hosts

import (
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// Start is a file that says in which folder a session began.
type Start struct {
	Path string
	// IsNote is set if it holds only that folder's path. Otherwise it is a log.
	IsNote bool
}

// Starts lists those files for all projects. It opens none.
func Starts(env settings.Env) (starts []Start) {
	for _, h := range all {
		for _, pattern := range h.Logs.Starts {
			base, rest := doublestar.SplitPattern(pattern)
			dir := locate(env, base)
			if dir == "" {
				continue
			}
			names, _ := doublestar.Glob(os.DirFS(dir), rest) // the host need not be installed
			for _, name := range names {
				starts = append(starts, Start{filepath.Join(dir, name), h.Logs.StartsAreNotes})
			}
		}
	}
	return starts
}

// AllLogFolders returns the folders that hold the logs of all projects. They need not exist.
func AllLogFolders(env settings.Env) (dirs []string) {
	for _, h := range all {
		for _, pattern := range h.Logs.Starts {
			base, _ := doublestar.SplitPattern(pattern)
			dirs = append(dirs, base)
		}
	}
	return locateAll(env, dirs)
}
