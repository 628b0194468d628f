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

// ReadLink returns the target of the link at path, whose folder is resolved, or "" if there is no link.
type ReadLink func(path string) string

// OnDisk is the ReadLink of the file system.
func OnDisk(path string) string {
	target, _ := os.Readlink(path) // it fails for all but a link
	return target
}

// Follow resolves an absolute path, which need not exist.
func Follow(path string) Trail { return Trail{}.Then(path, OnDisk) }

// Then continues the trail by a path. Unlike filepath.EvalSymlinks it keeps the links, which may be in a commit.
func (t Trail) Then(path string, readLink ReadLink) Trail {
	const mostLinks = 40 // as the kernel, which then refuses to read what is left of a loop
	if filepath.IsAbs(path) {
		t.End = "/"
	}
	for name := range strings.SplitSeq(path, "/") {
		next := filepath.Join(t.End, name)
		if target := readLink(next); target != "" && len(t.Links) < mostLinks {
			t.Links = append(slices.Clip(t.Links), next)
			t = t.Then(target, readLink)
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
	return store.Decode(content.Text)
}
