// Package git is the origin of the changes on a branch, in a pull request, or between two folders.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Range says what to compare. Base and Head are each a revision or a folder. By default they are HEAD and the work tree.
type Range struct {
	Base string `json:"base,omitempty"`
	Head string `json:"head,omitempty"`
	// Staged puts the index in the place of the work tree.
	Staged bool `json:"staged,omitempty"`
}

// end is one end of a Range: a folder, a commit, or neither if nothing has been committed yet.
type end struct{ name, folder, commit string }

// clone is the repository that a root lies in, if it lies in one.
type clone struct {
	git.Repo
	root, top string
}

func cloneAt(root string, env settings.Env) clone {
	top := git.WorkTree(root)
	return clone{git.At(cmp.Or(top, root), env), root, top}
}

const howToDeepen = "run git fetch --unshallow, or in GitHub Actions check out with fetch-depth: 0"

// find takes what is both a revision and a folder for the revision, since a change can add a folder of any name.
func (c clone) find(ctx context.Context, typed string) (end, error) {
	commit, gitErr := "", error(nil)
	if !filepath.IsAbs(typed) && !strings.HasPrefix(typed, ".") {
		commit, gitErr = c.ResolveTyped(ctx, cmp.Or(typed, "HEAD"))
	}
	info, statErr := os.Stat(typed)
	switch {
	case commit != "", typed == "" && gitErr == nil:
		return end{name: cmp.Or(typed, "HEAD"), commit: commit}, nil
	case statErr == nil && info.IsDir():
		folder, err := store.Resolve(typed)
		return end{name: typed, folder: folder}, err
	case c.top == "" && typed == "":
		return end{}, fmt.Errorf("%s is not in a git repository; to compare two folders, pass them as --base and --head", c.root)
	case gitErr != nil && c.top != "":
		return end{}, gitErr
	case typed != "" && strings.Trim(typed, "0") == "":
		return end{}, fmt.Errorf("%s is no commit: GitHub gives it for a new branch; compare with the default branch", typed)
	case c.IsShallow():
		return end{}, fmt.Errorf("“%s” is neither a folder nor a revision of this shallow clone; %s", typed, howToDeepen)
	}
	return end{}, fmt.Errorf("“%s” is neither a revision nor a folder; check its spelling, or fetch it", typed)
}

// Compare reads both ends of a range. Two revisions are compared from the commit at which they part.
func Compare(ctx context.Context, root string, env settings.Env, r Range) (*Changes, error) {
	c := cloneAt(root, env)
	base, err := c.find(ctx, r.Base)
	if err != nil {
		return nil, err
	}
	head := end{name: "the folder " + root, folder: root}
	if r != (Range{Base: r.Base}) || c.top != "" {
		if head, err = c.findHead(ctx, r, base); err != nil {
			return nil, err
		}
	}
	if base.commit != "" && head.commit != "" && base.commit != head.commit {
		if base.commit, err = c.parting(ctx, base, head); err != nil {
			return nil, err
		}
	}

	var before, after snapshot.Snapshot
	var beforeErr error
	var reading sync.WaitGroup
	reading.Go(func() { before, beforeErr = c.read(ctx, base) })
	headName := head.String()
	switch {
	case r.Staged:
		headName = "the index"
		after, err = c.Staged(ctx)
	case r.Head == "" && c.top != "":
		headName = "the work tree"
		after, err = c.Working(ctx)
	default:
		after, err = c.read(ctx, head)
	}
	reading.Wait()
	if err := cmp.Or(beforeErr, err); err != nil {
		return nil, err
	}

	folder := strings.TrimPrefix(root+"/", cmp.Or(c.top, root)+"/")
	changes := newChanges(fmt.Sprintf("%s against %s", headName, base), below(before, folder), below(after, folder))
	changes.Range = Range{cmp.Or(base.folder, r.Base), r.Head, r.Staged}
	if r.Head != "" {
		changes.Range.Head = cmp.Or(head.folder, r.Head)
	}
	if base.folder == "" && head.folder == "" {
		changes.author = c.authors(ctx, base.commit, head.commit, folder, after)
	}
	return changes, nil
}

func (c clone) findHead(ctx context.Context, r Range, base end) (end, error) {
	if r.Head == "" && r.Base == "" {
		return base, nil
	}
	return c.find(ctx, r.Head)
}

func (c clone) parting(ctx context.Context, base, head end) (string, error) {
	commit, err := c.MergeBase(ctx, base.commit, head.commit)
	if err != nil && c.IsShallow() {
		err = errors.New("the clone is too shallow to show where they part; " + howToDeepen)
	}
	if err != nil {
		return "", fmt.Errorf("there is no merge base of %s and %s: %w", base.name, head.name, err)
	}
	return commit, nil
}

func (c clone) read(ctx context.Context, e end) (snapshot.Snapshot, error) {
	switch {
	case e.folder != "":
		_, err := os.ReadDir(e.folder) // or it would pass for an empty one
		return snapshot.Folder(e.folder), err
	case e.commit != "":
		return c.Snapshot(ctx, e.commit)
	}
	return snapshot.Map{}, nil
}

func (e end) String() string {
	if e.commit == "" || strings.HasPrefix(e.commit, e.name) {
		return e.name
	}
	return fmt.Sprintf("%s (%.7s)", e.name, e.commit)
}

// authors returns a way to say who changed a file. It asks git only when it is called, which a check never does.
func (c clone) authors(ctx context.Context, base, head, folder string, after snapshot.Snapshot) func(string) string {
	history := sync.OnceValues(func() (git.Files, map[string][]git.Revision) {
		committed, _ := c.Snapshot(ctx, head) // without them, the changes are still worth showing
		revisions, _ := c.Revisions(ctx, head, base, nil)
		return committed, revisions
	})
	return func(name string) string {
		committed, revisions := history()
		switch {
		case committed.Read(folder+name) != after.Read(folder+name):
			return "This is not committed yet."
		case len(revisions[folder+name]) > 0:
			by := revisions[folder+name][0]
			return model.Sentence(fmt.Sprintf("%s changed it in commit %.7s, “%s”", by.Author, by.Commit, by.Subject))
		}
		return ""
	}
}
