package guard

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
)

// Find searches the trees for what is guarded, under every name that it has.
func (s Scope) Find() Set {
	globs := slices.Concat(s.Surface, hosts.Guarded(), loadedByTools)
	f := finder{seen: map[string]bool{}, shared: map[inode]bool{}, Set: Set{
		Scope: s, Places: map[string]bool{}, Links: map[string]string{},
		starts: map[string]patterns{}, patterns: compile(globs...),
	}}
	for _, path := range s.Hidden {
		f.hidden = append(f.hidden, f.follow(path))
	}
	for _, tree := range slices.Concat(s.Trees, s.Worktrees) {
		f.start(tree, f.patterns)
		for _, file := range standing.Files(tree, s.Getenv) {
			if file.Imported || s.InTree(file.Via) || !Under(file.Via, s.Writable...) {
				f.guard(file.Path)
			}
		}
	}
	if len(f.shared) > 0 {
		f.hardLinks()
	}
	return f.Set
}

type finder struct {
	Set

	hidden []string
	seen   map[string]bool
	// shared has the guarded files that have another name.
	shared map[inode]bool
}

// start guards what the patterns match from a folder.
func (f *finder) start(dir string, ps patterns) {
	f.starts[dir] = slices.Concat(f.starts[dir], ps)
	f.walk(dir, ps)
}

func (f *finder) walk(dir string, ps patterns) {
	if Under(dir, f.hidden...) {
		return
	}
	entries, _ := os.ReadDir(dir) // a host cannot read it either
	for _, e := range entries {
		name, path := e.Name(), filepath.Join(dir, e.Name())
		rest, whole := ps.step(name, e.IsDir() && !slices.Contains(packageFolders, name) && name != ".git")
		switch {
		case whole:
			f.guard(path)
			f.plugin(dir, name)
		case name == ".git":
			f.repository(path, rest)
		case e.IsDir() && slices.Contains(f.Worktrees, dir):
			f.start(path, f.patterns)
		case len(rest) == 0:
		case e.IsDir():
			f.walk(path, rest)
		case e.Type() == fs.ModeSymlink && f.firstVisit("link", path):
			f.start(f.follow(path), rest)
		}
	}
}

// plugin guards the parts of a plugin, if name makes dir one.
func (f *finder) plugin(dir, name string) {
	for _, h := range hosts.All() {
		if h.Plugin.Manifest == name && f.firstVisit(name, dir) {
			f.start(dir, compile(h.Plugin.Guarded))
		}
	}
}

// repository looks into the folders that a .git stands for. One that only points at them is guarded itself.
func (f *finder) repository(dotGit string, rest patterns) {
	if info, err := os.Stat(dotGit); err != nil || !info.IsDir() {
		f.guard(dotGit)
	}
	dirs := git.DirsOf(filepath.Dir(dotGit))
	for _, dir := range []string{dirs.Own, dirs.Common} {
		if dir = f.follow(dir); f.firstVisit("git", dir) {
			f.start(dir, rest)
		}
	}
	for _, path := range dirs.NamedByConfig(f.Getenv("HOME")) {
		f.guard(path)
	}
}

// follow records the links on the way to a path, and returns its end.
func (f *finder) follow(path string) string {
	t := Follow(path)
	for _, link := range t.Links {
		if Under(link, f.Writable...) {
			f.Links[link], _ = os.Readlink(link)
		}
	}
	return t.End
}

// guard records a guarded path, and all that the links and the settings in it lead to.
func (f *finder) guard(path string) {
	end := f.follow(path)
	_, known := f.Places[end]
	if known || end == os.DevNull || !Under(end, f.Writable...) || Under(end, f.hidden...) {
		return
	}
	_, err := os.Lstat(end)
	f.Places[end] = err == nil
	_ = filepath.WalkDir(end, func(below string, e fs.DirEntry, err error) error { // no step fails
		switch {
		case err != nil:
		case e.IsDir() && (slices.Contains(packageFolders, e.Name()) || e.Name() == "worktrees"):
			return fs.SkipDir
		case e.Type() == fs.ModeSymlink:
			f.guard(below)
		case e.Type().IsRegular():
			if id, ok := sharedInode(e); ok {
				f.shared[id] = true
			}
			for _, named := range namedBySettings(below) {
				f.guard(named)
			}
		}
		return nil //nolint:nilerr // what cannot be listed is passed over
	})
}

// hardLinks guards the other names of guarded files.
func (f *finder) hardLinks() {
	for _, root := range slices.DeleteFunc(slices.Clone(f.Writable), func(root string) bool { return root == "/dev" }) {
		_ = filepath.WalkDir(root, func(path string, e fs.DirEntry, err error) error { // no step fails
			if err != nil || !e.Type().IsRegular() {
				return nil //nolint:nilerr // what cannot be listed is passed over
			}
			if id, ok := sharedInode(e); ok && f.shared[id] {
				f.Places[path] = true
			}
			return nil
		})
	}
}

type inode struct{ device, number uint64 }

// sharedInode identifies a file that has more than one name.
func sharedInode(e fs.DirEntry) (inode, bool) {
	info, err := e.Info()
	if err != nil {
		return inode{}, false
	}
	stat := info.Sys().(*syscall.Stat_t)
	return inode{uint64(stat.Dev), stat.Ino}, stat.Nlink > 1 //nolint:unconvert // Dev is narrower on macOS
}

func (f *finder) firstVisit(as, path string) bool {
	key := as + " " + path
	first := !f.seen[key]
	f.seen[key] = true
	return first
}
