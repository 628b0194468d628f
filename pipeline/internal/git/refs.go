package git

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/program"
)

// Where git keeps local branches, and its copies of a remote's.
const (
	Heads   = "refs/heads/"
	Remotes = "refs/remotes/"
)

// Branch is a full ref, and the id of its last commit.
type Branch struct{ Ref, Commit string }

// Name returns what a person calls the branch, such as main or origin/main.
func (b Branch) Name() string {
	if name, local := strings.CutPrefix(b.Ref, Heads); local {
		return name
	}
	return strings.TrimPrefix(b.Ref, Remotes)
}

// Find returns the first of some full refs that exists, or the zero Branch. No tag can pass for one of them.
func (r Repo) Find(ctx context.Context, refs ...string) (Branch, error) {
	out, err := r.run(ctx, append([]string{"for-each-ref", "--format=%(refname) %(objectname)", "--"}, refs...)...)
	commits := map[string]string{}
	for line := range strings.SplitSeq(out, "\n") {
		ref, commit, _ := strings.Cut(line, " ")
		commits[ref] = commit
	}
	for _, ref := range refs {
		if commits[ref] != "" {
			return Branch{ref, commits[ref]}, nil
		}
	}
	return Branch{}, err
}

// NoBranchError says that a repository lacks its base branch.
type NoBranchError struct{ Name string }

func (e NoBranchError) Error() string {
	return fmt.Sprintf("it has no branch %s; name the base branch in catalog.base", cmp.Or(e.Name, "main or master"))
}

// Base returns the branch whose content counts as merged: the one of that name, which may start with a remote's, or
// for "" the usual one. A remote's copy comes before a local branch, which may hold commits that nobody has reviewed.
func (r Repo) Base(ctx context.Context, name string) (Branch, error) {
	const origin = Remotes + "origin/"
	refs := []string{origin + name, Remotes + name, Heads + name}
	if name == "" {
		// HEAD comes late, because a clone of a folder takes it from whatever was checked out there.
		refs = []string{origin + "main", origin + "master", origin + "HEAD", Heads + "main", Heads + "master"}
	}
	base, err := r.Find(ctx, refs...)
	if err == nil && base.Commit == "" {
		err = NoBranchError{name}
	}
	return base, err
}

// Resolve returns the id of the commit that a revision names, or "" if it names none.
func (r Repo) Resolve(ctx context.Context, revision string) (string, error) {
	commit, err := r.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if program.ExitedWith(err, 1) || strings.HasPrefix(commit, "^") { // ^main is a range, though --verify takes it
		return "", nil
	}
	return commit, err
}

// ResolveTyped is Resolve for what a person typed, by which they mean a branch though a tag has its name.
func (r Repo) ResolveTyped(ctx context.Context, revision string) (string, error) {
	name := revision
	if at := strings.IndexAny(revision, "~^"); at >= 0 {
		name = revision[:at]
	}
	if name != "HEAD" {
		branch, err := r.Find(ctx, Remotes+name, Heads+name)
		if err != nil {
			return "", err
		}
		revision = cmp.Or(branch.Commit, name) + revision[len(name):]
	}
	return r.Resolve(ctx, revision)
}
