package forge

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
)

// local is a catalog that is only a repository on this machine. Its work tree, index and HEAD are never used.
type local struct {
	git.Repo

	dir, base string
}

// offered is where a ref keeps each branch's commit as we made it. It tells merged from closed once the branch is deleted.
const offered = "refs/refine-tui/"

func (l local) String() string { return l.dir }

func (l local) Checkout(ctx context.Context, dir string) ([]string, error) {
	b, err := l.Base(ctx, l.base)
	if err != nil {
		return nil, err
	}
	if _, err := l.Writer(ctx); err != nil {
		return nil, err
	}
	files, err := catalogFiles(ctx, l, b.Commit)
	var ids []string
	for _, e := range files {
		ids = append(ids, e.ID)
	}
	blobs := l.Blobs(ctx, ids, math.MaxInt)
	for name, e := range files {
		if err := cmp.Or(blobs[e.ID].Err, save(dir, name, blobs[e.ID].Text)); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil, err
}

func (l local) Open(ctx context.Context, r Request) (model.PullRequest, error) {
	if err := r.check(); err != nil {
		return model.PullRequest{}, err
	}
	b, err := l.findBase(ctx)
	if err != nil {
		return model.PullRequest{}, err
	}
	earlier, err := l.Find(ctx, offered+r.Branch)
	if earlier.Commit != "" {
		err = checkBranch(ctx, l, earlier.Commit+"^", earlier.Commit, r)
	} else if err == nil {
		err = ensureBranch(ctx, l, b, r)
	}
	if err != nil {
		return model.PullRequest{}, err
	}
	return l.State(ctx, model.PullRequest{Branch: r.Branch})
}

func (l local) State(ctx context.Context, pr model.PullRequest) (model.PullRequest, error) {
	b, err := l.findBase(ctx)
	if err != nil {
		return pr, err
	}
	tip, tipErr := l.tip(ctx, pr.Branch)
	made, err := l.Find(ctx, offered+pr.Branch, git.Heads+pr.Branch)
	if err = cmp.Or(tipErr, err); err != nil {
		return pr, err
	}
	if made.Commit == "" {
		pr.State = StateClosed
		return pr, nil
	}
	if pr.OpenedAt, err = l.Time(ctx, made.Commit); err != nil {
		return pr, err
	}
	switch merged, err := l.Merged(ctx, b.tip, made.Commit, cmp.Or(tip, made.Commit)); {
	case err != nil:
		return pr, err
	case merged:
		pr.State = StateMerged
	case tip == "":
		pr.State = StateClosed
	default:
		pr.State = StateOpen
	}
	return pr, nil
}

// findBase takes the branch that skills load from, so that a request counts as merged when its skill loads.
func (l local) findBase(ctx context.Context) (base, error) {
	b, err := l.Base(ctx, l.base)
	if err != nil {
		return base{}, fmt.Errorf("the catalog %s: %w", l, err)
	}
	return base{b.Name(), b.Commit}, nil
}

func (l local) tip(ctx context.Context, branch string) (string, error) {
	b, err := l.Find(ctx, git.Heads+branch)
	return b.Commit, err
}

func (l local) create(ctx context.Context, parent string, files git.Tree, r Request) error {
	w, err := l.Writer(ctx)
	if err != nil {
		return err
	}
	commit, err := w.Commit(ctx, parent, files, r.Changes, r.message())
	if err != nil {
		return err
	}
	return w.CreateRefs(ctx, commit, git.Heads+r.Branch, offered+r.Branch)
}
