package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/guard"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// forbidden lists, in order, the changed paths that no command may change.
func (j Job) forbidden(c changes) (paths []string) {
	for _, s := range c.swaps {
		if s.source != "" {
			for below, made := range scan(s.source) {
				if path := s.Path + below; j.guards(path, made.Mode) && !j.mayPut(s.source+below, path) {
					paths = append(paths, path)
				}
			}
		}
		for below, old := range s.Old {
			replaced := below == "" && s.source != "" && old.Mode.Type() == stampOf(s.source).Mode.Type()
			if path := s.Path + below; !replaced && j.guards(path, old.Mode&fs.ModeDir) && !j.mayRemove(s, path) {
				paths = append(paths, path)
			}
		}
	}
	for _, m := range c.modes {
		if m.Old != 0 && j.guards(m.Path, m.New) {
			paths = append(paths, m.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// guards reports whether a file of some mode at path is one that a host or git would load, or is hidden.
func (j Job) guards(path string, mode fs.FileMode) bool {
	leadsAway, above := mode&fs.ModeSymlink != 0, guard.AbovePackages(path)
	leadsTo := func(place string) bool { return guard.Under(place, path) }
	switch _, isPlace := j.Guarded.Places[path]; {
	case guard.Under(path, j.Hidden...), isPlace, j.Guarded.Links[path] != "":
		return true
	case leadsAway && slices.ContainsFunc(slices.Concat(j.Hidden, j.Writable), leadsTo):
		return true
	case !j.Guarded.InTree(path):
		return false
	case above != path && j.Guarded.InTree(above): // a tree may itself be an installed package
		return j.Guarded.Holds(above)
	}
	return j.Guarded.Holds(path) || leadsAway && j.Guarded.Above(path) || filepath.Base(path) == ".git" && !mode.IsDir()
}

// mayPut reports whether a guarded file is as git's everyday work leaves it, which gives a host nothing new.
func (j Job) mayPut(source, path string) bool {
	switch twin, inWorktree := j.Guarded.Twin(path); {
	case guard.Under(path, j.Hidden...):
		return false
	case filepath.Base(path) == ".git":
		gitDir := git.LinkedTo(textOf(source))
		return !exists(path) && gitDir == filepath.Clean(gitDir) && j.isWorktreeRecord(gitDir)
	case filepath.Base(path) == "commondir":
		return j.isWorktreeRecord(filepath.Dir(path)) && textOf(source) == "../..\n"
	case strings.HasSuffix(path, "/.git/config"):
		return textOf(path) != "" && git.WithoutTracking(textOf(source)) == git.WithoutTracking(textOf(path))
	default:
		return inWorktree && j.isCopy(source, twin)
	}
}

// mayRemove lets a whole worktree go, if the channel's tree has all that is guarded in it.
func (j Job) mayRemove(s swap, path string) bool {
	if s.source != "" || guard.Under(path, j.Hidden...) {
		return false
	}
	if j.isWorktreeRecord(filepath.Dir(path)) {
		return s.Path != path
	}
	twin, inWorktree := j.Guarded.Twin(path)
	_, partly := j.Guarded.Twin(s.Path)
	return inWorktree && !partly && (filepath.Base(path) == ".git" || j.isCopy(path, twin))
}

// isWorktreeRecord reports whether dir is where one of the trees' repositories keeps a worktree's own files.
func (j Job) isWorktreeRecord(dir string) bool {
	return slices.ContainsFunc(j.Guarded.Trees, func(tree string) bool {
		return filepath.Dir(dir) == filepath.Join(tree, ".git", "worktrees") && isDir(tree+"/.git")
	})
}

func (j Job) isCopy(file, original string) bool {
	return !guard.Under(original, j.Hidden...) && (isDir(file) && isDir(original) || sameContent(file, original))
}

// sameContent reports whether both are links to the same name, or small files with the same bytes.
func sameContent(a, b string) bool {
	first, second := stampOf(a), stampOf(b)
	if first == (stamp{}) || second == (stamp{}) || first.Mode.Type() != second.Mode.Type() || first.Size != second.Size {
		return false
	}
	if first.Mode.IsRegular() {
		text := textOf(a)
		return int64(len(text)) == first.Size && text == textOf(b)
	}
	firstTarget, _ := os.Readlink(a)
	secondTarget, err := os.Readlink(b)
	return err == nil && firstTarget == secondTarget
}

// textOf returns "" for all but a regular file that can be read.
func textOf(file string) string {
	if !stampOf(file).Mode.IsRegular() {
		return ""
	}
	content, _ := store.Read(file, store.MaxFile)
	return content.Text
}
