package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// MaxComment is how many characters GitHub takes in a comment.
const MaxComment = 65536

// Pull names somebody's pull request, which is only ever read and commented on.
type Pull struct {
	Host   string `json:"host"`
	Repo   string `json:"repo"`
	Number int    `json:"number"`
}

func (p Pull) String() string { return fmt.Sprintf("%s#%d", p.Repo, p.Number) }

var (
	pullAddress = regexp.MustCompile(`^(https?://[^/]+/[^/]+/[^/]+)/pull/(\d+)([/?#].*)?$`)
	// repoAddress matches a URL, scp's form, and gh's [HOST/]OWNER/REPO.
	repoAddress = regexp.MustCompile(`^(?:(?:[a-z+]+://)?(?:[^@/]+@)?(?:ssh\.|www\.)?(\w[\w.-]*)(?::\d+)?[:/])?([\w-]+/[\w.-]+?)(?:\.git)?/?$`)
)

// FindPull reads the address of a pull request, or its number in the repository that gh would take by default.
func FindPull(typed string, remotes map[string]string, env settings.Env) (Pull, error) {
	address := cmp.Or(env("GH_REPO"), remotes["upstream"], remotes["github"], remotes["origin"])
	if m := pullAddress.FindStringSubmatch(typed); m != nil {
		address, typed = m[1], m[2]
	}
	number, err := strconv.Atoi(strings.TrimPrefix(typed, "#"))
	if err != nil || number < 1 {
		return Pull{}, fmt.Errorf("“%s” is neither the number of a pull request nor its address", typed)
	}
	m := repoAddress.FindStringSubmatch(address)
	if m == nil || !isRepoName(m[2]) {
		return Pull{}, errors.New("no remote here names a repository on GitHub; give the pull request's whole address")
	}
	return Pull{cmp.Or(m[1], env("GH_HOST"), "github.com"), m[2], number}, nil
}

// Offer is a pull request as it stands.
type Offer struct {
	Pull
	Title  string `json:"title"`
	Author string `json:"author"`
	// Base is the commit at which Head parts from the branch that it is to be merged into.
	Base, Head Commit
}

// Commit is a commit's id and its files.
type Commit struct {
	ID    string   `json:"id"`
	Files git.Tree `json:"files"`
}

// Fetch lists both sides whole, since GitHub's own diff and list of changed files stop short on a large request.
func (p Pull) Fetch(ctx context.Context, env settings.Env) (o Offer, err error) {
	g := gh{p.Host, p.Repo, env}
	now, err := p.get(ctx, g)
	if err != nil {
		return o, err
	}
	if m := pullAddress.FindStringSubmatch(now.URL); m != nil { // after a rename, gh cannot post under the old name
		if at := repoAddress.FindStringSubmatch(m[1]); at != nil {
			p.Repo = at[2]
		}
	}
	o = Offer{Pull: p, Title: now.Title, Author: now.User.Login, Head: Commit{ID: now.Head.SHA}}
	if o.Base.ID, err = g.MergeBase(ctx, now.Base.SHA, now.Head.SHA); err != nil {
		return o, err
	}
	if o.Base.Files, err = g.Tree(ctx, o.Base.ID); err != nil {
		return o, err
	}
	o.Head.Files, err = g.Tree(ctx, o.Head.ID)
	return o, err
}

func (p Pull) get(ctx context.Context, g gh) (now pull, err error) {
	err = g.get(ctx, fmt.Sprint("/pulls/", p.Number), &now)
	if errors.Is(err, errNotFound) {
		err = fmt.Errorf("%s has no pull request %d that your gh login may read", g, p.Number)
	}
	return now, err
}

// Blob returns the content of one file.
func (p Pull) Blob(ctx context.Context, env settings.Env, id string) (string, error) {
	return gh{p.Host, p.Repo, env}.blob(ctx, id)
}

// Blobs returns, by id and in one call, those of a commit's files that its archive has as they were committed.
func (p Pull) Blobs(ctx context.Context, env settings.Env, c Commit) (map[string]string, error) {
	blobs := map[string]string{}
	return blobs, gh{p.Host, p.Repo, env}.archived(ctx, c.ID, maps.Clone(c.Files), func(name, text string) error {
		blobs[c.Files[name].ID] = text
		return nil
	})
}

// Comment posts a plain comment, which neither approves nor blocks, unless the request has moved on from head.
func (p Pull) Comment(ctx context.Context, env settings.Env, head, text string) error {
	g := gh{p.Host, p.Repo, env}
	now, err := p.get(ctx, g)
	if err != nil {
		return err
	}
	if now.Head.SHA != head {
		return fmt.Errorf("%s has new commits, so nothing was posted; quit, and run the same command to review what they change", p)
	}
	return g.post(ctx, fmt.Sprintf("/issues/%d/comments", p.Number), object{"body": text}, &struct{}{})
}
