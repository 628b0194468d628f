package loader

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/guard"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const maxSkill = store.MaxFile

// file is a file as a channel would get it: from the merged tree where it is in a repository, and else from the disk.
type file struct {
	guard.Trail

	path string
	// own is the resolved folder of a skill, whose other files the skill may tell an agent to run.
	own  string
	repo *repository

	exists bool
	text   string
	// fault says why the text does not count.
	fault string
}

// folder is the skills of a folder, whichever channel asks.
type folder struct {
	guard.Trail

	skills []Skill
	err    error
}

func (l *Loader) folder(dir string) *folder {
	if f, ok := l.folders[dir]; ok {
		return f
	}
	f := &folder{Trail: l.follow(dir)}
	l.folders[dir] = f
	entries, err := os.ReadDir(f.End)
	var names []string
	if repo := l.repositoryOf(f.End); repo != nil {
		names = slices.Clone(repo.children[f.End])
	}
	if err != nil && len(names) == 0 {
		f.err = store.Cause(err)
	}
	for _, e := range entries {
		names = append(names, e.Name())
	}
	slices.Sort(names)
	var files []*file
	for _, name := range slices.Compact(names) {
		if !strings.HasPrefix(name, ".") {
			files = append(files, l.locateSkill(f.Trail, name))
		}
	}
	read(files...)
	f.skills = parse(slices.DeleteFunc(files, func(f *file) bool { return !f.exists }))
	return f
}

func (l *Loader) locateSkill(dir guard.Trail, name string) *file {
	own := dir.Then(name, l.mergedLink)
	f := l.locate(own, "SKILL.md")
	f.path, f.own = filepath.Join(dir.End, name, "SKILL.md"), own.End
	if repo := l.repositoryOf(dir.End); repo != nil && !repo.has(filepath.Join(dir.End, name)) {
		f.repo = repo // a repository that was put into the catalog's work tree is not merged either
	}
	return f
}

func (l *Loader) locate(dir guard.Trail, name string) *file {
	f := &file{Trail: dir.Then(name, l.mergedLink), path: filepath.Join(dir.End, name)}
	f.repo = l.repositoryOf(filepath.Dir(f.End))
	return f
}

// read fills in some files, asking each repository once.
func read(files ...*file) {
	merged := map[*repository][]*file{}
	for _, f := range files {
		if f.repo != nil && f.repo.entries[f.End].ID != "" {
			merged[f.repo] = append(merged[f.repo], f)
		} else {
			f.readDisk()
		}
	}
	for repo, files := range merged {
		ids := make([]string, len(files))
		for i, f := range files {
			ids[i] = repo.entries[f.End].ID
		}
		blobs := repo.read(ids)
		for i, f := range files {
			f.fill(blobs[ids[i]])
		}
	}
}

// readDisk reads a plain file, or one that is not merged, so that it can be listed as such.
func (f *file) readDisk() {
	content, err := store.Read(f.End, maxSkill)
	if !content.Exists && (err == nil || errors.Is(err, syscall.ENOTDIR)) {
		return
	}
	f.fill(git.Blob{Text: content.Text, Err: store.Cause(err)})
	if f.repo != nil && f.repo.err != nil {
		f.fault = f.repo.err.Error()
	} else if f.repo != nil {
		f.fault = "not merged into " + f.repo.ref
	}
}

func (f *file) fill(b git.Blob) {
	f.exists, f.text = true, store.Decode(b.Text)
	if b.Err != nil {
		f.fault = fmt.Sprint("cannot be read: ", b.Err)
	}
}

// repositoryOf returns the repository whose work tree holds the resolved folder dir, or nil.
func (l *Loader) repositoryOf(dir string) *repository {
	repo, known := l.repositories[dir]
	if known {
		return repo
	}
	if git.IsWorkTree(dir) {
		base := l.catalog.Base
		if clone, _ := store.Resolve(l.catalog.Dir); l.catalog.Dir != "" && clone != dir {
			base = "" // the setting is another repository's
		}
		repo = openRepository(dir, base, l.env)
	} else if dir != filepath.Dir(dir) {
		repo = l.repositoryOf(filepath.Dir(dir))
	}
	l.repositories[dir] = repo
	return repo
}

// mergedLink reads a link. In a repository only a merged one counts.
func (l *Loader) mergedLink(path string) string {
	repo := l.repositoryOf(filepath.Dir(path))
	if repo == nil {
		return guard.OnDisk(path)
	}
	if !repo.entries[path].IsLink() {
		return ""
	}
	return repo.linkTarget(path)
}

// follow resolves the absolute path of a folder that a policy names.
func (l *Loader) follow(dir string) guard.Trail { return guard.Trail{End: "/"}.Then(dir, l.anyLink) }

// anyLink reads a link on the way to a folder that a policy names, which need not be committed. A merged entry wins.
func (l *Loader) anyLink(path string) string {
	if repo := l.repositoryOf(filepath.Dir(path)); repo != nil && repo.has(path) {
		return l.mergedLink(path)
	}
	return guard.OnDisk(path)
}
