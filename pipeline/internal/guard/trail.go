package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Trail is where a path ends, and the links on the way. Whoever can write any of them chooses what the path means.
type Trail struct {
	End   string
	Links []string
}

// Follow resolves an absolute path, which need not exist.
func Follow(path string) Trail { return Trail{End: "/"}.then(path) }

func (t Trail) then(path string) Trail {
	const mostLinks = 40 // as the kernel
	if filepath.IsAbs(path) {
		t.End = "/"
	}
	for name := range strings.SplitSeq(path, "/") {
		next := filepath.Join(t.End, name)
		if target, err := os.Readlink(next); err == nil && len(t.Links) < mostLinks {
			t.Links = append(slices.Clip(t.Links), next)
			t = t.then(target)
		} else {
			t.End = next
		}
	}
	return t
}

// from does not clean the path: a .. after a link starts where the link leads.
func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + "/" + path
}

// textOf returns "" for what cannot be read, which names nothing to its host either.
func textOf(file string) string {
	content, _ := store.Read(file, store.MaxFile)
	return content.Text
}
