package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
)

// github is a catalog on GitHub.
type github struct {
	gh

	// base is as the settings have it, and clone is catalog.dir.
	base, clone string
}

// reference is how GitHub points at a commit or a tree.
type reference struct{ SHA string }

// pull is a pull request, as GitHub describes it.
type pull struct {
	Number    int
	URL       string `json:"html_url"`
	State     string
	CreatedAt time.Time `json:"created_at"`
	MergedAt  time.Time `json:"merged_at"`
	Head      struct{ Ref, SHA string }
	Base      reference
	Title     string
	User      struct{ Login string }
}

func (p pull) record() model.PullRequest {
	if !p.MergedAt.IsZero() {
		p.State = StateMerged
	}
	return model.PullRequest{Number: p.Number, URL: p.URL, Branch: p.Head.Ref, State: p.State, OpenedAt: p.CreatedAt}
}

func (g github) Open(ctx context.Context, r Request) (model.PullRequest, error) {
	if err := r.check(); err != nil {
		return model.PullRequest{}, err
	}
	g, err := g.locate(ctx)
	if err != nil {
		return model.PullRequest{}, err
	}
	owner, _, _ := strings.Cut(g.repo, "/")
	var earlier []pull
	if err := g.get(ctx, "/pulls?"+url.Values{"head": {owner + ":" + r.Branch}, "state": {"all"}}.Encode(), &earlier); err != nil {
		return model.PullRequest{}, err
	}
	for _, p := range earlier {
		if p.Head.Ref != r.Branch { // GitHub ignores a filter that it cannot resolve
			continue
		}
		if err := checkBranch(ctx, g, p.Base.SHA, p.Head.SHA, r); err != nil {
			return model.PullRequest{}, fmt.Errorf("%s: %w", p.URL, err)
		}
		return p.record(), nil
	}
	b, err := g.findBase(ctx)
	if err != nil {
		return model.PullRequest{}, err
	}
	if err := ensureBranch(ctx, g, b, r); err != nil {
		return model.PullRequest{}, err
	}
	var p pull
	err = g.post(ctx, "/pulls", object{"title": r.Title, "body": r.Body, "head": r.Branch, "base": b.name}, &p)
	return p.record(), err
}

func (g github) State(ctx context.Context, pr model.PullRequest) (model.PullRequest, error) {
	var p pull
	if err := g.get(ctx, fmt.Sprint("/pulls/", pr.Number), &p); err != nil {
		return pr, err
	}
	if p.Head.Ref != pr.Branch { // as after catalog.repo was changed
		return pr, fmt.Errorf("pull request %d of %s is not the one from %s", pr.Number, g, pr.Branch)
	}
	return p.record(), nil
}

// locate returns the catalog under the names that it and its base have on GitHub today, if it can take a request.
// After a rename GitHub redirects every call, but gh follows only those that have no body.
func (g github) locate(ctx context.Context) (github, error) {
	var repo struct {
		Name        string `json:"full_name"`
		Base        string `json:"default_branch"`
		Archived    bool
		Permissions struct{ Pull, Push bool }
	}
	switch err := g.get(ctx, "", &repo); {
	case err != nil:
		return g, err
	case repo.Archived:
		return g, fmt.Errorf("%s is archived, so it takes no pull request", g)
	case repo.Permissions.Pull && !repo.Permissions.Push: // an app's token has neither, whatever it may do
		return g, fmt.Errorf("your gh login may not push to %s; ask for write access, or set catalog.repo to your fork", g)
	case isRepoName(repo.Name):
		g.repo = repo.Name
	}
	g.base = cmp.Or(g.withoutRemote(ctx), repo.Base)
	return g, nil
}

// withoutRemote returns main for a base that is written like upstream/main, where the clone has such a remote.
func (g github) withoutRemote(ctx context.Context) string {
	if _, branch, found := strings.Cut(g.base, "/"); found && g.clone != "" {
		if b, _ := git.At(g.clone, g.env).Base(ctx, g.base); b.Ref == git.Remotes+g.base { // a request needs no clone
			return branch
		}
	}
	return g.base
}

func (g github) findBase(ctx context.Context) (base, error) {
	tip, err := g.tip(ctx, g.base)
	if err == nil && tip == "" {
		err = fmt.Errorf("%s: %w", g, git.NoBranchError{Name: g.base})
	}
	return base{g.base, tip}, err
}

func (g github) tip(ctx context.Context, branch string) (string, error) {
	var ref struct{ Object reference }
	err := g.get(ctx, "/git/ref/heads/"+escape(branch), &ref)
	if errors.Is(err, errNotFound) {
		return "", nil
	}
	return ref.Object.SHA, err
}

func (g gh) Tree(ctx context.Context, commit string) (git.Tree, error) {
	files := git.Tree{}
	return files, g.list(ctx, commit, "", files)
}

// list adds a tree to files, under a folder. One that GitHub cannot list at once is listed folder by folder.
func (g gh) list(ctx context.Context, id, folder string, files git.Tree) error {
	var listing struct {
		Tree      []struct{ Path, Mode, Type, SHA string }
		Truncated bool
	}
	err := g.get(ctx, "/git/trees/"+id+"?recursive=1", &listing)
	byFolder := listing.Truncated
	if byFolder {
		listing.Tree = nil
		err = g.get(ctx, "/git/trees/"+id, &listing)
	}
	if err != nil {
		return err
	} else if listing.Truncated {
		return fmt.Errorf("the folder /%s of %s has more files than GitHub lists", folder, g)
	}
	for _, e := range listing.Tree {
		if e.Type != "tree" {
			files[folder+e.Path] = git.Entry{Mode: e.Mode, ID: e.SHA}
		} else if byFolder {
			if err := g.list(ctx, e.SHA, folder+e.Path+"/", files); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g gh) MergeBase(ctx context.Context, a, b string) (string, error) {
	var comparison struct {
		MergeBase reference `json:"merge_base_commit"`
	}
	err := g.get(ctx, "/compare/"+a+"..."+b, &comparison)
	return comparison.MergeBase.SHA, err
}

func (g github) create(ctx context.Context, parent string, files git.Tree, r Request) error {
	var entries []object
	for _, c := range r.Changes {
		e := object{"path": c.Path, "mode": files.ModeFor(c.Path), "type": "blob"}
		switch {
		case !c.After.Exists:
			e["sha"] = nil
		case !utf8.ValidString(c.After.Text): // JSON would alter it
			return fmt.Errorf("%s is not UTF-8 text, so it cannot be sent to %s", c.Path, g)
		default:
			e["content"] = c.After.Text
		}
		entries = append(entries, e)
	}
	var base struct{ Tree reference }
	if err := g.get(ctx, "/git/commits/"+parent, &base); err != nil {
		return err
	}
	var top, commit reference
	if err := g.post(ctx, "/git/trees", object{"base_tree": base.Tree.SHA, "tree": entries}, &top); err != nil {
		return err
	}
	if err := g.post(ctx, "/git/commits", object{"message": r.message(), "tree": top.SHA, "parents": []string{parent}}, &commit); err != nil {
		return err
	}
	return g.post(ctx, "/git/refs", object{"ref": git.Heads + r.Branch, "sha": commit.SHA}, &struct{}{})
}
