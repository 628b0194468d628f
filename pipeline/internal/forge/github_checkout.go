package forge

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/git"
)

func (g github) Checkout(ctx context.Context, dir string) ([]string, error) {
	now, err := g.locate(ctx)
	if err != nil {
		return nil, err
	}
	b, err := now.findBase(ctx)
	if err != nil {
		return nil, err
	}
	warnings, err := now.checkSigning(ctx)
	if err != nil {
		return nil, err
	}
	if !strings.EqualFold(now.repo, g.repo) {
		warnings = append(warnings, fmt.Sprintf("%s is now called %s, which is where the request goes", g.repo, now.repo))
	}
	return warnings, now.download(ctx, b.tip, dir)
}

// checkSigning says what follows from the commit being made by GitHub's API, which signs none.
func (g github) checkSigning(ctx context.Context) (warnings []string, err error) {
	const anyRequest = "skill/default/name-1" // a rule is told for a branch that does not exist too
	if required, err := g.requiresSignature(ctx, anyRequest); err != nil {
		return nil, err
	} else if required {
		return nil, fmt.Errorf("%s takes only signed commits on a new branch, and one made through gh is not signed; "+
			"leave out catalog.repo, so that git makes and signs the branch in catalog.dir, and push that", g)
	}
	const remedy = "; to sign it, check the branch out, run “git commit --amend --no-edit -S” and force-push"
	if required, err := g.requiresSignature(ctx, g.base); err != nil {
		return nil, err
	} else if required {
		return []string{g.base + " takes only signed commits, and this one will not be signed" + remedy}, nil
	}
	if wanted, _ := git.At(cmp.Or(g.clone, "/"), g.env).WantsSignature(ctx); wanted { // a request needs no git
		return []string{"commit.gpgsign is set, but a commit made through gh is not signed" + remedy}, nil
	}
	return nil, nil
}

// requiresSignature asks the rulesets of a branch. Some plans and servers have none, and answer with an error.
func (g github) requiresSignature(ctx context.Context, branch string) (bool, error) {
	type rule struct{ Type string }
	var rules []rule
	if err := g.get(ctx, "/rules/branches/"+escape(branch)+"?per_page=100", &rules); errors.Is(err, ErrRateLimited) {
		return false, err
	}
	return slices.Contains(rules, rule{"required_signatures"}), nil
}

// download takes from the archive, which is one call, each file that is there as it was committed. Attributes such as
// export-ignore and export-subst drop or alter the others, which are asked for one by one.
func (g github) download(ctx context.Context, commit, dir string) error {
	missing, err := catalogFiles(ctx, g, commit)
	if err != nil {
		return err
	}
	if err := g.archived(ctx, commit, missing, func(name, text string) error { return save(dir, name, text) }); err != nil {
		return err
	}
	for name, e := range missing {
		text, err := g.blob(ctx, e.ID)
		if err != nil {
			return err
		}
		if err := save(dir, name, text); err != nil {
			return err
		}
	}
	return nil
}

func (g gh) blob(ctx context.Context, id string) (string, error) {
	var blob struct{ Content []byte }
	err := g.get(ctx, "/git/blobs/"+id, &blob)
	return string(blob.Content), err
}

// archived hands to take the missing files that a commit's archive has, and takes them off that list.
func (g gh) archived(ctx context.Context, commit string, missing git.Tree, take func(name, text string) error) error {
	archive, err := g.api(ctx, http.MethodGet, "/tarball/"+commit, "")
	if err != nil {
		return err
	}
	if err := unpack(archive, missing, take); err != nil {
		return fmt.Errorf("cannot unpack %s: %w", g, err)
	}
	return nil
}

func unpack(archive io.Reader, missing git.Tree, take func(name, text string) error) error {
	plain, err := gzip.NewReader(archive)
	if err != nil {
		return err
	}
	for files := tar.NewReader(plain); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		_, name, _ := strings.Cut(header.Name, "/") // GitHub puts everything in one folder
		entry, wanted := missing[name]
		if !wanted {
			continue
		}
		content, err := io.ReadAll(files)
		text := string(content)
		if !entry.Holds(text) {
			text = strings.ReplaceAll(text, "\r\n", "\n") // eol=crlf alters every file, each of which would be a call
		}
		if err == nil && entry.Holds(text) {
			delete(missing, name)
			err = take(name, text)
		}
		if err != nil {
			return err
		}
	}
}
