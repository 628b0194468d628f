package apply

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

func isPersonal(name string) bool { return strings.HasPrefix(name, "~/") }

// place is where a target lies: a folder to open, and a path from there. For a personal file that folder is the one
// above the host's, so that the host's can be made and removed like any other.
type place struct{ dir, name string }

func (p place) path() string { return filepath.Join(p.dir, p.name) }

// placeOf returns where the target of that name lies today, and makes sure that it is still the file that was judged:
// no link has come between it and its tree.
func (d Destination) placeOf(name string) (place, error) {
	at := place{d.Root, name}
	if isPersonal(name) {
		home, rest, found := d.Homes().Split(name)
		if !found || !filepath.IsLocal(rest) {
			return at, model.Refuse("%s is in no host's own folder, and will not be written", name)
		}
		at = place{filepath.Dir(home), filepath.Base(home) + "/" + rest}
	}
	if resolved, err := store.Within(at.dir, at.name); err != nil || resolved != at.name {
		return at, model.Refuse("%s no longer leads to the same place; put the folder or file back where a link now is", name)
	}
	return at, nil
}

// pathIn returns where the file was written, if the root was the one given.
func (f File) pathIn(root string) string { return cmp.Or(f.At, filepath.Join(root, f.Path)) }

// attrs checks that the file can be replaced, and returns what its replacement must keep. Messages call it name.
func (p place) attrs(name string, ifNew store.Attrs) (store.Attrs, error) {
	dir := filepath.Dir(p.name)
	if missing := missingDirs(p.dir, p.name); len(missing) > 0 {
		dir = filepath.Dir(missing[0])
	}
	if info, err := os.Stat(filepath.Join(p.dir, dir)); err == nil && info.Mode()&0o222 == 0 {
		if isPersonal(name) {
			dir = filepath.Join(p.dir, dir)
		}
		return store.Attrs{}, model.Refuse("the folder %s is read-only; make it writable (chmod u+w) and try again", dir)
	}

	info, err := os.Lstat(p.path())
	if err != nil {
		return ifNew, nil //nolint:nilerr // a file that is not there has nothing to keep
	}
	if info.Mode()&0o222 == 0 {
		return store.Attrs{}, model.Refuse("%s is read-only; make it writable (chmod u+w) and try again", name)
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Nlink > 1 {
		return store.Attrs{}, model.Refuse("%s has %d hard links, which replacing it would part; make it a copy or a symbolic link", name, stat.Nlink)
	}
	attrs, err := store.AttrsOf(p.path())
	if err != nil {
		return attrs, model.Refuse("%s cannot be replaced: %v", name, store.Cause(err))
	}
	return attrs, nil
}

// missingDirs returns the folders above name that do not exist below root, outermost first.
func missingDirs(root, name string) []string {
	var missing []string
	for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(root, dir)); err == nil {
			break
		}
		missing = append(missing, dir)
	}
	slices.Reverse(missing)
	return missing
}
