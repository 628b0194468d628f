package lessons

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// checkouts knows what the work trees of the project's repository held, and when.
type checkouts struct {
	// own is the root's work tree, and prefix leads from there to the root.
	own, prefix string
	// tops has the innermost work trees first, and reflogs the past of each.
	tops    []string
	reflogs map[string][]git.Checkout
	blob    func(id string) git.Blob
}

func (s *Service) checkouts() checkouts {
	top := git.WorkTree(s.project.Root)
	if top == "" {
		return checkouts{}
	}
	c := checkouts{own: top, tops: git.WorkTrees(git.Shared(top)), reflogs: map[string][]git.Checkout{}}
	c.prefix, c.blob = strings.TrimPrefix(s.project.Root+"/", top+"/"), git.At(top, s.project.Env).Objects()
	slices.SortFunc(c.tops, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, top := range c.tops {
		c.reflogs[top] = git.DirsOf(top).Checkouts()
	}
	return c
}

// lacked reports whether a session is known to have begun in a checkout without a fix.
func (c checkouts) lacked(session lesson.Session, fix pastFix) bool {
	i := slices.IndexFunc(c.tops, func(top string) bool { return strings.HasPrefix(session.Cwd+"/", top+"/") })
	if i < 0 || fix.By == model.FixedByDate || definition.IsPersonal(fix.file) || strings.Contains(fix.file, "\n") {
		return false
	}
	top, name := c.tops[i], c.prefix+fix.file
	if top == c.own && fix.By != model.FixedByCommit {
		return false // it was on disk, whatever was checked out
	}
	reflog := c.reflogs[top]
	then := slices.IndexFunc(reflog, func(entry git.Checkout) bool { return !entry.At.After(session.Began) })
	if then >= 0 && fix.By == model.FixedByCommit {
		return !fix.isIn(c.blob(reflog[then].Commit + ":" + name).Text)
	}
	now, _ := store.Read(filepath.Join(top, name), store.MaxFile) // an agent could not have read it either
	return top != c.own && !fix.isIn(now.Text)
}
