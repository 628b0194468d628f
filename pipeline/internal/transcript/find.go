package transcript

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// File is a log on disk.
type File struct {
	Path, Host string
	Modified   time.Time
	// Captured is set if it is in the capture format, and not a host's transcript.
	Captured bool
	Info     fs.FileInfo
}

// Finder finds logs, and finds them again quickly. It is not safe for concurrent use.
type Finder struct {
	root   string
	named  bool
	places func() []host.Place
	heads  map[string]sniffed
}

type sniffed struct {
	Head
	info fs.FileInfo
	err  error
}

// Found is what a Finder found.
type Found struct {
	// Files has transcripts before captured turns, and otherwise the oldest first. Paths that were named keep their order.
	Files []File
	// Looked holds the places that were searched, and Folders every folder in them.
	Looked, Folders []string
	Problems        []error
}

// In returns a Finder of the given files, and of the logs anywhere in the given folders.
func In(paths []string) *Finder {
	var places []host.Place
	for _, path := range paths {
		places = append(places, host.Place{Path: path})
	}
	return &Finder{named: true, places: func() []host.Place { return places }, heads: map[string]sniffed{}}
}

// OfRoot returns a Finder of a root's logs, in each host's usual place and in dirs.
func OfRoot(root string, env settings.Env, dirs ...string) *Finder {
	return &Finder{root: root, heads: map[string]sniffed{}, places: func() []host.Place {
		places := hosts.LogPlaces(root, env)
		for _, dir := range dirs {
			places = append(places, host.Place{Path: dir})
		}
		return places
	}}
}

// Find looks for the logs as they are now.
func (f *Finder) Find() Found { return f.FindWith(ReadHead) }

// FindWith is Find with something that stands in for ReadHead. That is called concurrently.
func (f *Finder) FindWith(read func(path string) (Head, error)) (found Found) {
	listed := map[string]bool{}
	add := func(path string, h Head, info fs.FileInfo) {
		if abs, _ := filepath.Abs(path); !listed[abs] {
			listed[abs] = true
			found.Files = append(found.Files, File{path, h.Host, info.ModTime(), h.Captured, info})
		}
	}
	order := func(files []File) {
		slices.SortStableFunc(files, func(a, b File) int {
			if a.Captured != b.Captured {
				return map[bool]int{true: 1, false: -1}[a.Captured]
			}
			return cmp.Or(a.Modified.Compare(b.Modified), cmp.Compare(a.Path, b.Path))
		})
	}
	for _, p := range f.places() {
		if !p.Unlisted {
			found.Looked = append(found.Looked, p.Path)
		}
		switch info, err := os.Stat(p.Path); {
		case err != nil:
			if f.named || os.IsPermission(err) {
				found.Problems = append(found.Problems, err)
			}
		case info.IsDir():
			before := len(found.Files)
			f.walk(p, read, &found, add)
			order(found.Files[before:])
		case f.named:
			add(p.Path, Head{}, info)
		}
	}
	if !f.named {
		order(found.Files)
	}
	return found
}

func (f *Finder) walk(p host.Place, read func(string) (Head, error), found *Found, add func(string, Head, fs.FileInfo)) {
	var paths []string
	note := func(err error) {
		if err != nil && !os.IsNotExist(err) {
			found.Problems = append(found.Problems, err)
		}
	}
	// With the separator, a link to a folder is followed.
	_ = filepath.WalkDir(p.Path+string(filepath.Separator), func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			note(err)
		case d.IsDir() && (d.Name() == ".git" || d.Name() == "node_modules" || d.Name() == "tool-results"):
			return fs.SkipDir
		case d.IsDir() && d.Name() == "refine" && !f.named: // a run's evidence repeats turns of other logs
			return fs.SkipDir
		case d.IsDir():
			found.Folders = append(found.Folders, filepath.Clean(path))
		default:
			paths = append(paths, path)
		}
		return nil
	})
	for i, s := range parallel.Map(paths, func(path string) sniffed { return f.sniff(path, read) }) {
		note(s.err)
		if s.info != nil {
			f.heads[paths[i]] = s
		}
		if s.Host != "" && p.Admits(f.root, s.Cwd) {
			add(paths[i], s.Head, s.info)
		}
	}
}

// sniff reads the head of a file, unless it knows it.
func (f *Finder) sniff(path string, read func(string) (Head, error)) sniffed {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return sniffed{err: err}
	}
	if old, ok := f.heads[path]; ok && os.SameFile(old.info, info) {
		isUnchanged := old.info.ModTime().Equal(info.ModTime()) && old.info.Size() == info.Size()
		if old.Cwd != "" || old.Captured || isUnchanged {
			return sniffed{Head: old.Head, info: info}
		}
	}
	h, err := read(path)
	if err != nil {
		return sniffed{err: err}
	}
	return sniffed{Head: h, info: info}
}
