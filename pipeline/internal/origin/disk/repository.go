package disk

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
)

// repository is what git knows of the project. Where git knows nothing or fails, every answer is empty, and files are
// compared with what was last reviewed.
type repository struct {
	git.Repo
	root string
	// top is the work tree, or "", and prefix leads from there to the root.
	top, prefix string
	head        func() string
	blob        func(id string) git.Blob
}

func (b *Baselines) repository() repository {
	root := b.project.Root
	r := repository{root: root, top: git.WorkTree(root), head: func() string { return "" }}
	if r.top == "" || b.isHome() {
		r.top = ""
		return r
	}
	r.Repo, r.prefix = git.At(r.top, b.project.Env), strings.TrimPrefix(root+"/", r.top+"/")
	r.blob = r.Objects()
	r.head = sync.OnceValue(func() string {
		commit, _ := r.Resolve(context.Background(), "HEAD")
		return commit
	})
	return r
}

// files returns the root's files in a commit.
func (r repository) files(commit string) (files git.Files, ok bool) {
	if r.top == "" || commit == "" {
		return git.FilesOf(nil, nil), false
	}
	whole, err := r.Tree(context.Background(), commit)
	tree := make(git.Tree, len(whole))
	for path, entry := range whole {
		if name, inside := strings.CutPrefix(path, r.prefix); inside {
			tree[name] = entry
		}
	}
	return git.FilesOf(tree, r.blob), err == nil
}

// revisions returns what the commits since one did to some files, newest first.
func (r repository) revisions(since string, names []string) func(name string) []git.Revision {
	var paths []string
	for _, name := range names {
		if !definition.IsPersonal(name) {
			paths = append(paths, r.prefix+name)
		}
	}
	var all map[string][]git.Revision
	if len(paths) > 0 && r.head() != "" {
		all, _ = r.Revisions(context.Background(), r.head(), since, paths)
	}
	return func(name string) []git.Revision { return all[r.prefix+name] }
}

// checkedOut returns a committed file as git would write it here, going by a version of it that was on disk.
func (r repository) checkedOut(entry git.Entry, like snapshot.File) snapshot.File {
	switch {
	case !entry.IsFile() && !entry.IsLink():
		return snapshot.File{}
	case like.Exists && like.Problem == "" && like.Kind != snapshot.Link && entry.Holds(like.Text):
		return withMode(like, entry)
	}
	f := git.FilesOf(git.Tree{"": entry}, r.blob).Read("")
	if hasOnlyCRLF(like.Text) && !strings.Contains(f.Text, "\r") {
		f.Text = strings.ReplaceAll(f.Text, "\n", "\r\n")
	}
	return f
}

func withMode(f snapshot.File, entry git.Entry) snapshot.File {
	f.Kind = snapshot.Regular
	if strings.HasSuffix(entry.Mode, "755") {
		f.Kind = snapshot.Executable
	}
	return f
}

func hasOnlyCRLF(text string) bool {
	lines := strings.Count(text, "\n")
	return lines > 0 && strings.Count(text, "\r\n") == lines
}

// switchedAt returns when a branch or a commit was last checked out. Committing and pulling leave HEAD's file alone.
func (r repository) switchedAt() time.Time {
	if info, err := os.Stat(git.DirsOf(r.top).Own + "/HEAD"); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// rebase gives some files that differ the baseline that fits what is checked out.
func (r repository) rebase(k *look, names []string) {
	if r.top == "" {
		return
	}
	l, switchedAt := k.ledgers.project, r.switchedAt()
	atFirst := sync.OnceValue(func() git.Files {
		files, _ := r.files(l.Commit)
		return files
	})
	var switched []string
	for _, name := range names {
		switch last := k.ledgers.latest(name); {
		case definition.IsPersonal(name):
		case len(l.Files[name]) == 0:
			if !hosts.InPlace(name) { // it may be an old file that a hook or an import has only now come to name
				k.before.instead[name] = r.checkedOut(atFirst().Entry(name), k.after.Read(name))
			}
		case last.Worktree != k.ledgers.worktree, switchedAt.After(last.At) && r.wasSwitchedOut(name, l.file(last), switchedAt):
			switched = append(switched, name)
		}
	}
	if len(switched) == 0 {
		return
	}
	head, ok := r.files(r.head())
	if !ok {
		return
	}
	revisions := r.revisions(l.Commit, switched)
	for _, name := range switched {
		history := []git.Entry{head.Entry(name)}
		for _, rev := range revisions(name) {
			history = append(history, rev.New, rev.Old)
		}
		if f, found := r.lastReviewedOf(history, l, name, k.before.Read(name)); found {
			k.before.instead[name] = f
		}
	}
}

// wasSwitchedOut reports whether a switch can have replaced a reviewed file. git carries along what is not committed.
func (r repository) wasSwitchedOut(name string, f snapshot.File, switchedAt time.Time) bool {
	if !f.Exists {
		info, err := os.Lstat(r.root + "/" + name)
		return err == nil && !info.ModTime().After(switchedAt)
	}
	return f.Problem != "" || slices.ContainsFunc([]string{f.Text, strings.ReplaceAll(f.Text, "\r\n", "\n")}, func(text string) bool {
		return r.blob(git.BlobID(text, r.head())).Err == nil
	})
}

// lastReviewedOf returns the version in a branch's history of a file that was reviewed last. So a commit that brings
// back older bytes is compared with the newer ones, and a branch that never had those is not.
func (r repository) lastReviewedOf(history []git.Entry, l *ledger, name string, like snapshot.File) (last snapshot.File, found bool) {
	best := -1
	var f snapshot.File
	for _, entry := range slices.Compact(history) {
		f = r.checkedOut(entry, like)
		if rank := l.rank(name, f.Hash()); rank > best {
			last, best = f, rank
		}
	}
	return last, best >= 0 || !f.Exists // the branch began without the file
}
