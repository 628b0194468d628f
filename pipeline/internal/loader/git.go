package loader

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/guard"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// repository is the merged tree of a git work tree.
type repository struct {
	git.Repo

	top string
	// stores lists the places that decide what git reads.
	stores []string
	// ref is the branch that counts as merged. If err is set, nothing does.
	ref string
	err error
	// entries and children are by absolute path, as if the merged tree were checked out. Only children has folders.
	entries  map[string]git.Entry
	children map[string][]string
	// targets holds the links' targets by id, once one has been asked for.
	targets map[string]git.Blob
}

// openRepository lists the merged tree. With base "" the branch is the usual one.
func openRepository(top, base string, env settings.Env) *repository {
	r := &repository{Repo: git.At(top, env), top: top, entries: map[string]git.Entry{}, children: map[string][]string{}}
	for _, place := range git.DirsOf(top).Stores() {
		t := guard.Follow(place)
		r.stores = slices.Concat(r.stores, t.Links, []string{t.End})
	}
	if err := r.list(base); err != nil {
		r.err = fmt.Errorf("cannot tell what is merged in %s: %w", top, err)
	}
	return r
}

func (r *repository) list(base string) error {
	branch, err := r.Base(context.Background(), base)
	if err != nil {
		return err
	}
	r.ref = branch.Name()
	tree, err := r.Tree(context.Background(), branch.Commit)
	for name, entry := range tree {
		if filepath.IsLocal(name) {
			path := filepath.Join(r.top, name)
			r.entries[path] = entry
			r.addChild(path)
		}
	}
	return err
}

func (r *repository) addChild(path string) {
	dir := filepath.Dir(path)
	if r.children[dir] == nil && len(dir) > len(r.top) {
		r.addChild(dir)
	}
	r.children[dir] = append(r.children[dir], filepath.Base(path))
}

// has reports whether anything is merged at path.
func (r *repository) has(path string) bool {
	return r.entries[path].ID != "" || r.children[path] != nil
}

func (r *repository) read(ids []string) map[string]git.Blob {
	return r.Blobs(context.Background(), ids, maxSkill)
}

func (r *repository) linkTarget(path string) string {
	if r.targets == nil {
		var ids []string
		for _, entry := range r.entries {
			if entry.IsLink() {
				ids = append(ids, entry.ID)
			}
		}
		r.targets = r.read(ids)
	}
	return cmp.Or(r.targets[r.entries[path].ID].Text, os.DevNull) // a link that cannot be read leads to nothing
}
