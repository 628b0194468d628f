package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// Commit stores some changes on top of parent, whose files are given, and returns the new commit's id.
// The work tree, the index and every ref stay as they are.
func (w Writer) Commit(ctx context.Context, parent string, files Tree, changes []model.Change, message string) (string, error) {
	tree, err := w.writeTree(ctx, parent, files, changes)
	if err != nil {
		return "", err
	}
	commit, err := w.repo.feed(ctx, message, "commit-tree", w.sign, "-p", parent, tree)
	if err != nil && w.sign == "--gpg-sign" {
		return "", fmt.Errorf("cannot sign the commit, as commit.gpgsign asks: %w; unlock your key, and try again", err)
	}
	return commit, err
}

// writeTree goes by way of an index of its own.
func (w Writer) writeTree(ctx context.Context, parent string, files Tree, changes []model.Change) (string, error) {
	r := w.repo
	var entries strings.Builder
	for _, c := range changes {
		e := Entry{"0", files[c.Path].ID} // mode 0 removes the path
		if c.After.Exists {
			id, err := r.feed(ctx, c.After.Text, "hash-object", "-w", "--no-filters", "--stdin")
			if err != nil {
				return "", err
			}
			e = Entry{files.ModeFor(c.Path), id}
		}
		fmt.Fprintf(&entries, "%s %s\t%s\x00", e.Mode, e.ID, c.Path)
	}
	dir, err := os.MkdirTemp("", "refine-tui-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	r.variables = append(slices.Clip(r.variables), "GIT_INDEX_FILE="+filepath.Join(dir, "index"))
	if _, err := r.run(ctx, "read-tree", parent); err != nil {
		return "", err
	}
	if _, err := r.feed(ctx, entries.String(), "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return r.run(ctx, "write-tree", "--missing-ok") // a partial clone lacks most blobs
}

// CreateRefs points some new refs at a commit: all of them, or none if one exists.
func (w Writer) CreateRefs(ctx context.Context, commit string, refs ...string) error {
	var orders strings.Builder
	for _, ref := range refs {
		fmt.Fprintf(&orders, "create %s\x00%s\x00", ref, commit)
	}
	_, err := w.repo.feed(ctx, orders.String(), "update-ref", "-z", "--stdin")
	return err
}

// Create makes a folder that we wrote ourselves a repository, with all of it committed on main.
// It reads no config but the one that it writes.
func (r Repo) Create(ctx context.Context, name, email, message string) error {
	r.variables = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "XDG_CONFIG_HOME=" + os.DevNull}
	for _, args := range [][]string{
		{"init", "--initial-branch=main"}, {"config", "user.name", name}, {"config", "user.email", email},
		{"config", "commit.gpgsign", "false"}, {"add", "."}, {"commit", "--message", message},
	} {
		if _, err := r.run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}
