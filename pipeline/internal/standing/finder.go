package standing

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Finder spares a large tree a second walk. The zero Finder is ready, and it is safe for concurrent use.
type Finder struct{ listings sync.Map }

// listing has the paths in a folder that may be standing instructions, and its subfolders.
type listing struct {
	names, folders []string
	of             fs.FileInfo
}

// below looks in root and in each folder under it, whose instructions load when an agent works there.
func (f *Finder) below(root string) (names []string) {
	for level := []string{root}; len(level) > 0; {
		var next []string
		for _, found := range parallel.Map(level, f.list) {
			names, next = append(names, found.names...), append(next, found.folders...)
		}
		level = next
	}
	return names
}

func (f *Finder) list(dir string) listing {
	const tick = 3 * time.Second // within which a file system may give two changes one time
	info, err := os.Stat(dir)
	if err != nil {
		return listing{} // a host cannot read it either
	}
	held, _ := f.listings.Load(dir)
	if known, ok := held.(listing); ok && isUnchanged(known.of, info) {
		return known
	}
	isSettled := time.Since(info.ModTime()) > tick
	found := look(dir)
	if found.of = info; isSettled {
		f.listings.Store(dir, found)
	}
	return found
}

func isUnchanged(was, now fs.FileInfo) bool {
	return os.SameFile(was, now) && was.ModTime().Equal(now.ModTime()) && was.Mode() == now.Mode()
}

func look(dir string) (found listing) {
	for _, entry := range store.Unsorted(dir) {
		base := entry.Name()
		if base == ".git" || base == "node_modules" {
			continue
		}
		if entry.IsDir() {
			found.folders = append(found.folders, filepath.Join(dir, base))
		}
		if entry.Type() == fs.ModeSymlink && strings.HasPrefix(base, ".") {
			found.names = append(found.names, namesIn(dir)...) // .claude itself may be the link
		} else if slices.ContainsFunc(places, func(name string) bool { return mayEndIn(name, base) }) {
			if path := filepath.Join(dir, base); endsIn(path, places) {
				found.names = append(found.names, path)
			}
		}
	}
	slices.Sort(found.names)
	slices.Sort(found.folders)
	return found
}

// mayEndIn spares most entries of a large tree the comparison of their whole path.
func mayEndIn(name, base string) bool {
	return len(name) >= len(base) && strings.EqualFold(name[len(name)-len(base):], base)
}
