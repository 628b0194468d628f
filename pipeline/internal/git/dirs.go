package git

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// IsWorkTree reports whether dir is the top of a work tree. What its .git holds is for git to judge.
func IsWorkTree(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// WorkTree returns the top of the work tree that holds the resolved folder dir, or "".
func WorkTree(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if IsWorkTree(dir) {
			return dir
		}
	}
	return ""
}

// Dirs is where git keeps its files for a work tree. Its methods read them without starting git, so they are quick,
// and work where git is not installed. The paths are not cleaned, since a .. after a link starts where the link leads.
type Dirs struct {
	// Top is the work tree, Own the folder that its .git stands for, and Common the one that all work trees share.
	Top, Own, Common string
}

// DirsOf returns the folders of the work tree at top.
func DirsOf(top string) Dirs {
	dotGit := filepath.Join(top, ".git")
	own := cmp.Or(from(top, LinkedTo(textOf(dotGit))), dotGit)
	return Dirs{top, own, cmp.Or(pointer(own, "commondir"), own)}
}

// LinkedTo returns the folder that the text of a .git file names, or "".
func LinkedTo(text string) string {
	if dir, ok := strings.CutPrefix(text, "gitdir: "); ok {
		return strings.TrimRight(dir, "\r\n")
	}
	return ""
}

// Stores lists the places that decide what git reads, with those from which a clone borrows objects.
func (d Dirs) Stores() []string {
	const deepest = 6 // as git
	places := []string{filepath.Join(d.Top, ".git"), d.Own, d.Common}
	var borrow func(objects string, depth int)
	borrow = func(objects string, depth int) {
		places = append(places, objects)
		for line := range strings.Lines(textOf(objects + "/info/alternates")) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' && depth < deepest {
				borrow(from(objects, line), depth+1)
			}
		}
	}
	borrow(d.Common+"/objects", 0)
	return places
}

// Shared returns the resolved Common of the work tree at top, which all of a repository's have alike, or "".
func Shared(top string) string {
	if !IsWorkTree(top) {
		return ""
	}
	common, _ := store.Resolve(DirsOf(top).Common) // what cannot be resolved is no repository
	return common
}

// MainWorkTree returns the work tree that top was added to. That is top itself unless it is a linked one, and the
// repository has files checked out beside its .git.
func MainWorkTree(top string) string {
	shared := Shared(top)
	if filepath.Base(shared) != ".git" || !slices.Contains(WorkTrees(shared), top) {
		return top
	}
	if _, err := os.Stat(shared + "/index"); err != nil { // a bare repository has none
		return top
	}
	return filepath.Dir(shared)
}

// WorkTrees lists the work trees of the repository that Shared returned.
func WorkTrees(shared string) []string {
	tops := []string{filepath.Dir(shared)}
	linked, _ := os.ReadDir(shared + "/worktrees") // most repositories have none
	for _, e := range linked {
		if dotGit := pointer(shared+"/worktrees/"+e.Name(), "gitdir"); dotGit != "" {
			resolved, _ := store.Resolve(dotGit)
			tops = append(tops, filepath.Dir(resolved))
		}
	}
	// A copy of a repository lists the work trees of the original.
	return slices.DeleteFunc(tops, func(top string) bool { return Shared(top) != shared })
}

// OnSideBranch reports whether the work tree is a linked one, and surely not on the repository's default branch.
func (d Dirs) OnSideBranch() bool {
	const unknown = ".invalid" // all that HEAD says where refs are kept in a reftable
	branch, ok := strings.CutPrefix(lineOf(d.Own+"/HEAD"), "ref: "+Heads)
	return ok && d.Own != d.Common && !slices.Contains([]string{"main", "master", "trunk", unknown}, branch) &&
		lineOf(d.Common+"/"+Remotes+"origin/HEAD") != "ref: "+Remotes+"origin/"+branch
}

// Tracked returns those of some absolute paths that the index names, as a file or as a folder.
func (d Dirs) Tracked(paths []string) (names []string) {
	index, _ := os.ReadFile(d.Own + "/index") // with none, nothing is tracked
	for _, path := range paths {
		name, inside := strings.CutPrefix(path, d.Top+"/")
		if inside && (bytes.Contains(index, []byte(name+"\x00")) || bytes.Contains(index, []byte(name+"/"))) {
			names = append(names, name)
		}
	}
	return names
}

// pointer returns the path that a one-line file in dir names, or "".
func pointer(dir, file string) string { return from(dir, lineOf(dir+"/"+file)) }

func from(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return dir + "/" + path
}

func lineOf(file string) string { return strings.TrimRight(textOf(file), "\r\n") }

// textOf returns "" for what cannot be read, which tells git nothing either.
func textOf(file string) string {
	content, _ := store.Read(file, store.MaxFile)
	return content.Text
}
