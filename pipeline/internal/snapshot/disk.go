package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Folder returns the files below root as they are now. It lists them once, so take a new one to look again.
// The list leaves out installed dependencies and other checkouts, unless those lie in a host's folder.
func Folder(root string) Snapshot {
	root, _ = filepath.Abs(root) // "" if the current folder is gone
	f := &folder{root: store.Destination(root)}
	f.names = sync.OnceValue(func() []string { return slices.Sorted(slices.Values(f.list("", nil))) })
	return f
}

type folder struct {
	root  string
	names func() []string
	// listed has the folders that the list went through, and so knows to be no links.
	listed sync.Map
}

func (f *folder) Names() []string { return f.names() }

func (f *folder) Read(name string) File {
	file := filepath.Join(f.root, name)
	dir := filepath.Dir(file)
	_, listed := f.listed.Load(dir)
	if !filepath.IsLocal(name) || definition.IsPersonal(name) || !listed && store.Destination(dir) != dir {
		return File{}
	}
	return readFile(file)
}

// list adds the files below dir, which is empty or ends in a slash.
func (f *folder) list(dir string, names []string) []string {
	f.listed.Store(filepath.Join(f.root, dir), true)
	entries := store.Unsorted(filepath.Join(f.root, dir))
	isApart := func(e fs.DirEntry) bool { return e.Name() == ".git" || e.Name() == "pyvenv.cfg" }
	if dir != "" && slices.ContainsFunc(entries, isApart) && !hosts.InPlace(dir) {
		return names
	}
	for _, e := range entries {
		switch {
		case isClutter(e.Name()):
		case e.IsDir():
			names = f.list(dir+e.Name()+"/", names)
		default:
			names = append(names, dir+e.Name())
		}
	}
	return names
}

// isClutter reports whether programs make a file or folder of this name by themselves.
func isClutter(base string) bool {
	switch base {
	case ".git", "node_modules", ".venv", "__pycache__", ".DS_Store":
		return true
	}
	return false
}

// Personal returns the user's own agent files as they are now. People keep those among their dotfiles, so it reads
// through a link, unless that leads to another of its names.
func Personal(env settings.Env) Snapshot {
	p := &personal{env: env}
	p.names = sync.OnceValue(func() (names []string) {
		for _, place := range hosts.PersonalPlaces() {
			names = p.list(place, nil, names)
		}
		slices.Sort(names)
		return slices.Compact(names)
	})
	return p
}

type personal struct {
	env   settings.Env
	names func() []string
}

func (p *personal) Names() []string { return p.names() }

func (p *personal) Read(name string) File {
	file := hosts.PersonalPath(p.env, name)
	if file == "" || path.Clean(name) != name || hosts.IsLogin(p.env, file) {
		return File{}
	}
	for dir := path.Dir(name); dir != "~"; dir = path.Dir(dir) {
		if p.staysLink(dir) {
			return File{}
		}
	}
	if p.staysLink(name) {
		return readFile(file)
	}
	return readFile(store.Destination(file))
}

func (p *personal) staysLink(name string) bool {
	file := hosts.PersonalPath(p.env, name)
	to, err := os.Readlink(file)
	if err != nil || filepath.IsAbs(to) {
		return false
	}
	other := path.Join(path.Dir(name), to)
	holds := func(place string) bool { return strings.HasPrefix(other+"/", place+"/") }
	return slices.ContainsFunc(hosts.PersonalPlaces(), holds) &&
		store.Destination(hosts.PersonalPath(p.env, other)) == store.Destination(file)
}

// list adds the files at or below name. It never follows a link into one of the folders that it is inside.
func (p *personal) list(name string, inside []fs.FileInfo, names []string) []string {
	file := hosts.PersonalPath(p.env, name)
	info, err := os.Stat(file)
	switch {
	case err != nil || slices.ContainsFunc(inside, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }):
		return names
	case !info.IsDir() || p.staysLink(name):
		return append(names, name)
	}
	for _, e := range store.Unsorted(file) {
		switch child := name + "/" + e.Name(); {
		case isClutter(e.Name()):
		case e.Type().IsRegular():
			names = append(names, child)
		default:
			names = p.list(child, append(inside, info), names)
		}
	}
	return names
}

// readFile reads what is at a path. A folder is no file.
func readFile(file string) File {
	info, err := os.Lstat(file)
	if os.IsPermission(err) {
		return File{Content: model.Present(""), Problem: "unreadable: permission denied"}
	} else if err != nil || info.IsDir() {
		return File{}
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		to, _ := os.Readlink(file) // if it has just gone, the next look tells
		return File{Content: model.Present(to), Kind: Link}
	}
	kind := Regular
	if info.Mode()&0o100 != 0 {
		kind = Executable
	}
	content, err := store.Read(file, store.MaxFile)
	if err != nil {
		return File{Content: model.Present(""), Kind: kind, Problem: "unreadable: " + store.Cause(err).Error(), ID: identify(file, info)}
	}
	return FileOf(kind, content.Text)
}

// identify tells apart the versions of a file that has no text: by its bytes, so that a copy is no change, or where
// those cannot be read in a moment by its size and time.
func identify(file string, info fs.FileInfo) model.Hash {
	const mostHashed = 256 << 20
	if f, _, err := store.Open(file); err == nil {
		defer f.Close()
		if sum := sha256.New(); info.Size() <= mostHashed {
			if _, err := io.Copy(sum, io.LimitReader(f, mostHashed)); err == nil {
				return model.Hash(hex.EncodeToString(sum.Sum(nil)))
			}
		}
	}
	return model.HashOf(fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
}

// Binary is the Problem of a file that holds a NUL byte.
const Binary = "binary"

// FileOf returns the file that has these bytes.
func FileOf(kind Kind, raw string) File {
	if strings.Contains(raw, "\x00") {
		return File{Content: model.Present(""), Kind: kind, Problem: Binary, ID: model.HashOf(raw)}
	}
	return File{Content: model.Present(raw), Kind: kind}
}

// WithPersonal returns a project's files together with the user's own.
func WithPersonal(project, personal Snapshot) Snapshot { return joined{project, personal} }

type joined struct{ project, personal Snapshot }

func (j joined) Names() []string {
	return slices.Sorted(slices.Values(slices.Concat(j.project.Names(), j.personal.Names())))
}

func (j joined) Read(name string) File {
	if definition.IsPersonal(name) {
		return j.personal.Read(name)
	}
	return j.project.Read(name)
}
