package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/refine-tui/refine-tui/pipeline/internal/guard"
)

// layer takes the writes that a command makes below a folder, and leaves the folder as it is.
type layer struct {
	root string
	// upper is where the writes land. work is the overlay's own, and is "" for a root that does not exist yet.
	upper, work string
	// before is the root as the command found it.
	before stamps
}

// layers makes, in dir, a layer for each writable root that does not exist, and with overlay for each tree too.
func (j Job) layers(dir string, overlay bool) ([]layer, error) {
	var roots []string
	for _, root := range j.Writable {
		switch parent := filepath.Dir(root); {
		case exists(root):
			if overlay && isDir(root) && j.Guarded.InTree(root) {
				roots = append(roots, root)
			}
		case !isDir(parent):
		case !j.writable(parent):
			roots = append(roots, root)
		case overlay && j.Guarded.InTree(root): // a mount there would leave a folder behind
			roots = append(roots, parent)
		}
	}
	if overlay {
		roots = append(roots, j.Guarded.Trees...)
	}
	slices.Sort(roots)
	var layers []layer
	for i, root := range roots {
		canBeFolder := isDir(root) || !exists(root) && isDir(filepath.Dir(root))
		if !canBeFolder || guard.Under(root, roots[:i]...) || guard.Under(root, j.Hidden...) {
			continue
		}
		l := layer{root: root, upper: filepath.Join(dir, strconv.Itoa(i))}
		err := os.MkdirAll(l.upper, 0o777)
		if isDir(root) {
			l.work = l.upper + ".work"
			err = errors.Join(err, os.Mkdir(l.work, 0o700), os.Chmod(l.upper, stampOf(root).Mode))
		}
		if err != nil {
			return nil, err
		}
		layers = append(layers, l)
	}
	return layers, nil
}

func (l layer) arguments() []string {
	if l.work == "" {
		return []string{"--bind", l.upper, l.root}
	}
	return []string{"--overlay-src", l.root, "--overlay", l.upper, l.work, l.root}
}

// changes is what a command did in its layers.
type changes struct {
	swaps []swap
	// modes lists each folder before those in it.
	modes []folderMode
	// conflicts lists the paths that somebody else changed too.
	conflicts []string
}

// read adds what the command did at the path that name gives from the layer's root.
// With opaque, a folder above it was removed and made anew, so that nothing of the old one shows through.
func (c *changes) read(l layer, name string, opaque bool, guarded guard.Set) error {
	upper, path := l.upper+name, l.root+name
	made, was, now := stampOf(upper), l.before[name], stampOf(path)
	switch {
	case made == stamp{} || made.Mode&fs.ModeCharDevice != 0: // an overlay marks a removal with a device
		if was != (stamp{}) && now != (stamp{}) {
			c.add(l, name, "")
		}
		return nil
	case !made.Mode.IsDir() || !now.Mode.IsDir():
		onlyOpened := made.Modified == now.Modified || now != was || guarded.Holds(path)
		if made.Mode == now.Mode && onlyOpened && sameContent(upper, path) {
			return nil
		}
		c.add(l, name, upper)
		return c.prepare(upper, path)
	}
	if was.Mode.IsDir() && made.Mode != was.Mode {
		c.modes = append(c.modes, folderMode{Path: path, Old: now.Mode, New: made.Mode})
	}
	if err := os.Chmod(upper, 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(upper)
	if opaque = opaque || isOpaque(upper); opaque && err == nil {
		var old []fs.DirEntry
		old, err = os.ReadDir(path)
		entries = append(entries, slices.DeleteFunc(old, func(e fs.DirEntry) bool { return exists(upper + "/" + e.Name()) })...)
	}
	for _, e := range entries {
		err = errors.Join(err, c.read(l, name+"/"+e.Name(), opaque, guarded))
	}
	return err
}

// add records that source, or nothing, is to take the place of all that is at a path.
func (c *changes) add(l layer, name, source string) {
	s := swap{Path: l.root + name, Old: scan(l.root + name), source: source}
	changed := s.Old[""] != l.before[name]
	for below, now := range s.Old {
		changed = changed || now != l.before[name+below]
	}
	if changed {
		c.conflicts = append(c.conflicts, s.Path)
	}
	c.swaps = append(c.swaps, s)
}

// prepare makes what the command wrote fit to be checked and moved: its folders open, and the overlay's marks gone.
func (c *changes) prepare(upper, path string) error {
	return filepath.WalkDir(upper, func(file string, e fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if mode := stampOf(file).Mode; e.IsDir() && mode&0o700 != 0o700 {
			c.modes = append(c.modes, folderMode{Path: path + file[len(upper):], New: mode})
			if err := os.Chmod(file, mode|0o700); err != nil {
				return fmt.Errorf("cannot open %s: %w", path+file[len(upper):], err)
			}
		}
		for _, mark := range []string{"opaque", "origin", "impure"} {
			_ = unix.Lremovexattr(file, "user.overlay."+mark) // most files have none
		}
		return nil
	})
}

func isOpaque(dir string) bool {
	value := make([]byte, 1)
	_, err := unix.Lgetxattr(dir, "user.overlay.opaque", value)
	return err == nil && value[0] == 'y'
}

// isEmpty reports whether the command left nothing in the layer.
func (l layer) isEmpty() bool { return syscall.Rmdir(l.upper) == nil }
