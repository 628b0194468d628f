// Package forge offers changes to a catalog of skills, as a pull request or a local branch. It never merges one.
package forge

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// The states of a model.PullRequest.
const (
	StateOpen   = "open"
	StateMerged = "merged"
	StateClosed = "closed"
)

// Catalog is a git repository of skills.
type Catalog interface {
	// Checkout writes the Markdown files of the base branch, as merged now, into an empty folder. It leaves out links.
	// It refuses a catalog that could not take a request, and returns what to know before confirming one.
	Checkout(ctx context.Context, dir string) (warnings []string, err error)
	// Open makes the branch, the commit and the request, or finishes what an earlier call with the same Branch began.
	// It refuses if a file on the base is no longer the change's Before.
	Open(ctx context.Context, r Request) (model.PullRequest, error)
	// State returns pr as it stands now.
	State(ctx context.Context, pr model.PullRequest) (model.PullRequest, error)
	// String returns the host and name of the repository, or its folder.
	String() string
}

// Request is what to offer. The paths of its changes start at the top of the repository.
type Request struct {
	Branch, Title, Body string
	Changes             []model.Change
}

// New returns the catalog that the settings name, or nil if they name none. It runs nothing.
func New(c settings.Catalog, env settings.Env) (Catalog, error) {
	switch {
	case c.Repo != "":
		if !isRepoName(c.Repo) {
			return nil, fmt.Errorf(`catalog.repo: “%s” is not a repository; write it like repo = "owner/name"`, c.Repo)
		}
		return github{gh{cmp.Or(c.Host, env("GH_HOST"), "github.com"), c.Repo, env}, c.Base, c.Dir}, nil
	case c.Dir != "":
		return local{git.At(c.Dir, env), c.Dir, c.Base}, nil
	}
	return nil, nil
}

func isRepoName(name string) bool {
	return regexp.MustCompile(`^[\w-]+/[\w.-]+$`).MatchString(name) && fs.ValidPath(name)
}

// Slug returns text in lower case, with one hyphen for each run of anything but ASCII letters and digits, and none at the ends.
func Slug(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
}

// check refuses a request that git would take for something other than a branch and its files.
func (r Request) check() error {
	for part := range strings.SplitSeq(r.Branch, "/") {
		if !regexp.MustCompile(`^\w[\w-]*(\.[\w-]+)*$`).MatchString(part) || strings.HasSuffix(part, ".lock") {
			return fmt.Errorf("%q cannot be the name of a branch", r.Branch)
		}
	}
	if len(r.Changes) == 0 {
		return fmt.Errorf("there is no change to put on %s", r.Branch)
	}
	for _, c := range r.Changes {
		if !isCatalogFile(c.Path) {
			return fmt.Errorf("%q is not a Markdown file inside the catalog", c.Path)
		}
	}
	return nil
}

// message is the text of the request's commit.
func (r Request) message() string { return strings.TrimSpace(r.Title+"\n\n"+r.Body) + "\n" }
