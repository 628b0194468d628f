package shell

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// write grants the writing of one file, or objects. It returns the resolved path.
func (j *judgement) write(name string) string {
	path := j.reach(name)
	if among(path, harmlessDevices) && path != "/dev/stdin" {
		return path
	}
	j.read(name)
	j.wrote, j.written = true, append(j.written, path)
	switch {
	case !known(path):
		j.park("it writes to a path that is not literal; write the path out")
	case j.guarded(path) || j.guarded(filepath.Clean(j.absolute(name))):
		j.park("%s is guarded: an agent's host or git loads it; propose the change instead", name)
	case !j.writable(path):
		j.park("%s is outside the channel's writable roots", name)
	case strings.EqualFold(filepath.Base(path), "HEAD"):
		j.park("a file named HEAD can make git take its folder for a repository")
	case strings.HasPrefix(filepath.Base(path), "-"):
		j.park("a file named %s could pass for a flag", filepath.Base(path))
	}
	return path
}

func (j *judgement) writable(path string) bool {
	return !below(path, "/dev") && slices.ContainsFunc(j.Writable, func(root string) bool { return below(path, root) })
}

// writeAll grants a change to name and all below it, such as a move.
func (j *judgement) writeAll(name string) {
	path := j.write(name)
	if below(path, "/dev") {
		j.park("%s is a device", name)
	}
	if j.aboveGuarded(path) {
		j.park("%s holds guarded or hidden paths", name)
	}
	j.walk(path, func(inner string) {
		if j.guarded(filepath.Join(path, inner)) {
			j.park("%s holds %s, which is guarded", name, inner)
		}
	})
}

// walk visits what lies below a folder, by its path from there, until the command is known to park.
func (j *judgement) walk(dir string, visit func(inner string)) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { // what cannot be listed cannot be copied
		if j.parked != "" || j.blocked != "" || !j.step(1) {
			return fs.SkipAll
		}
		if path != dir {
			visit(strings.TrimPrefix(path, dir+"/"))
		}
		return nil
	})
}

// guarded adds the rest of git's folder, which only git is granted to write, to what the sandbox guards.
func (j *judgement) guarded(path string) bool {
	inGit := func(root string) bool {
		return below(path, root) && strings.Contains(strings.ToLower(path[len(root):])+"/", "/.git/")
	}
	return j.Guarded.Holds(path) || slices.ContainsFunc(j.Writable, inGit)
}

// aboveGuarded reports whether path is on the way to a root, to a hidden place, or to a guarded one that need not exist.
func (j *judgement) aboveGuarded(path string) bool {
	holds := func(place string) bool { return below(place, path) }
	return slices.ContainsFunc(slices.Concat(j.Writable, j.Hidden), holds) || j.Guarded.Above(path)
}
