package evidence

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/pipeline/internal/guard"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Reach is where a run's evidence may be read. An agent writes the manifest, so a path in it is only a request.
type Reach struct {
	folders, files []string
}

// opened is a line of a run's opened.jsonl, which is in our state, out of the agent's folder.
type opened struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
}

// LoadReach returns the folders, and the files that a person has opened for the run whose state is given.
// A folder that holds the home folder is left out, since everything private would be in it.
func LoadReach(state run.State, home string, folders ...string) Reach {
	var r Reach
	if home != "" {
		home, _ = store.Resolve(home)
	}
	for _, folder := range folders {
		if resolved, err := store.Resolve(folder); err == nil && folder != "" && !guard.Under(cmp.Or(home, "/"), resolved) {
			r.folders = append(r.folders, resolved)
		}
	}
	lines, _ := store.LoadLines[opened](state.Path(run.OpenedFile)) // a damaged record opens nothing
	for _, line := range lines {
		r.files = append(r.files, line.Path)
	}
	return r
}

// Covers reports whether the file that a path leads to may be read.
func (r Reach) Covers(path string) bool {
	resolved, err := store.Resolve(path)
	if err != nil {
		resolved = filepath.Clean(path) // it cannot be read either, and the reader will say why
	}
	return slices.Contains(r.files, resolved) || guard.Under(resolved, r.folders...)
}

// Open records that a person has named or opened some files. It keeps where each leads now, so a later link gains nothing.
func Open(state run.State, paths ...string) error {
	var lines []opened
	for _, path := range paths {
		if resolved, err := store.Resolve(path); err == nil {
			lines = append(lines, opened{store.Version, resolved})
		}
	}
	return store.Append(state.Path(run.OpenedFile), lines...)
}
