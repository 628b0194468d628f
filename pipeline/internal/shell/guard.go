package shell

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/guard"
)

// write grants the writing of one file, or objects. It returns the resolved path.
func (f *files) write(name string) string {
	path := f.reach(name)
	if among(path, harmlessDevices) && path != "/dev/stdin" {
		return path
	}
	f.read(name)
	f.wrote = true
	f.written = append(f.written, path)
	switch {
	case !known(path):
		f.park("it writes to a path that is not literal; write the path out")
	case f.guarded(path) || f.guarded(filepath.Clean(f.absolute(name))):
		f.park("%s is guarded: an agent's host or git loads it; propose the change instead", name)
	case !f.writable(path):
		f.park("%s is outside the channel's writable roots", name)
	case strings.EqualFold(filepath.Base(path), "HEAD"):
		f.park("a file named HEAD can make git take its folder for a repository")
	case strings.HasPrefix(filepath.Base(path), "-"):
		f.park("a file named %s could pass for a flag", filepath.Base(path))
	}
	return path
}

func (f *files) writable(path string) bool {
	return !guard.Under(path, "/dev") && guard.Under(path, f.Writable...)
}

// writeAll grants a change to name and all below it, such as a move.
func (f *files) writeAll(name string) {
	path := f.write(name)
	if guard.Under(path, "/dev") {
		f.park("%s is a device", name)
	}
	if f.aboveGuarded(path) {
		f.park("%s holds guarded or hidden paths", name)
	}
	f.walk(path, func(inner string) {
		if f.guarded(filepath.Join(path, inner)) {
			f.park("%s holds %s, which is guarded", name, inner)
		}
	})
}

// walk visits what lies below a folder, by its path from there, until the command is known to park.
func (f *files) walk(dir string, visit func(inner string)) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { // what cannot be listed cannot be copied
		if f.parked != "" || f.blocked != "" || !f.step(1) {
			return fs.SkipAll
		}
		if path != dir {
			visit(strings.TrimPrefix(path, dir+"/"))
		}
		return nil
	})
}

// guarded adds the rest of git's folder, which only git is granted to write, to what the sandbox guards.
func (f *files) guarded(path string) bool {
	inGit := func(root string) bool {
		return guard.Under(path, root) && strings.Contains(strings.ToLower(path[len(root):])+"/", "/.git/")
	}
	return f.Guarded.Holds(path) || slices.ContainsFunc(f.Writable, inGit)
}

// aboveGuarded reports whether path is on the way to a root, to a hidden place, or to a guarded one that need not exist.
func (f *files) aboveGuarded(path string) bool {
	holds := func(place string) bool { return guard.Under(place, path) }
	return slices.ContainsFunc(slices.Concat(f.Writable, f.Hidden), holds) || f.Guarded.Above(path)
}
