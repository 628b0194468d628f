package forge

import (
	"context"
	"fmt"
	"maps"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
)

// repository is what making a branch needs of a catalog. Commits are named by their ids.
type repository interface {
	fmt.Stringer
	// tip returns the last commit of a branch, or "" if there is no such branch.
	tip(ctx context.Context, branch string) (string, error)
	Tree(ctx context.Context, commit string) (git.Tree, error)
	MergeBase(ctx context.Context, a, b string) (string, error)
	// create commits r on top of parent, whose files are given. Its last step makes the branch, and fails if it exists.
	create(ctx context.Context, parent string, files git.Tree, r Request) error
}

// base is the branch that requests are merged into, and its last commit.
type base struct{ name, tip string }

// ensureBranch makes the branch of r, unless an earlier attempt did. A branch appears whole or not at all, and is never moved.
func ensureBranch(ctx context.Context, repo repository, b base, r Request) error {
	files, err := repo.Tree(ctx, b.tip)
	if err != nil {
		return err
	}
	tip, err := repo.tip(ctx, r.Branch)
	if err != nil {
		return err
	}
	for _, c := range r.Changes {
		if obstacle := obstacle(files, c.Path); obstacle != "" {
			return fmt.Errorf("cannot write %s in %s: %s", c.Path, repo, obstacle)
		}
		merged := tip != "" && holds(files, c.Path, c.After)
		if !merged && !holds(files, c.Path, c.Before) {
			return fmt.Errorf("%s has changed on %s of %s since it was reviewed; draft it again", c.Path, b.name, repo)
		}
	}
	if tip == "" {
		return repo.create(ctx, b.tip, files, r)
	}
	return checkBranch(ctx, repo, b.tip, tip, r)
}

// checkBranch refuses a branch that would bring anything but the changes of r to the base.
func checkBranch(ctx context.Context, repo repository, onto, tip string, r Request) error {
	fork, err := repo.MergeBase(ctx, onto, tip)
	if err != nil {
		return err
	}
	before, err := repo.Tree(ctx, fork)
	if err != nil {
		return err
	}
	after, err := repo.Tree(ctx, tip)
	if err != nil {
		return err
	}
	if !differOnlyBy(before, after, r.Changes) {
		return fmt.Errorf("the branch %s of %s holds something else, and was left alone; draft again for a new branch", r.Branch, repo)
	}
	return nil
}

// differOnlyBy reports whether after has the result of each change, and is otherwise before. It uses up both trees.
func differOnlyBy(before, after git.Tree, changes []model.Change) bool {
	for _, c := range changes {
		if !holds(after, c.Path, c.After) {
			return false
		}
		delete(before, c.Path)
		delete(after, c.Path)
	}
	return maps.Equal(before, after)
}
