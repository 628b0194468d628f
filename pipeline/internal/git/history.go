package git

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/program"
)

// MergeBase returns the last commit that two others have in common. Commits are given by their ids.
func (r Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	commit, err := r.run(ctx, "merge-base", a, b)
	switch {
	case !program.ExitedWith(err, 1):
		return commit, err
	case r.IsShallow():
		return "", errors.New("the clone is too shallow to show where the branches part; run git fetch --unshallow")
	default:
		return "", errors.New("the branches have no commit in common")
	}
}

// IsShallow reports whether the clone lacks the older commits.
func (r Repo) IsShallow() bool { return len(r.cutAt()) > 0 }

// cutAt returns the commits at which the history of a shallow clone ends. Each seems to add every file.
func (r Repo) cutAt() []string {
	common := r.dir // of a bare repository
	if IsWorkTree(r.dir) {
		common = DirsOf(r.dir).Common
	}
	return strings.Fields(textOf(common + "/shallow"))
}

// Time returns when a commit was made.
func (r Repo) Time(ctx context.Context, commit string) (time.Time, error) {
	date, err := r.run(ctx, "rev-list", "--max-count=1", "--no-commit-header", "--encoding=UTF-8", "--format=%cI", commit)
	at, parseErr := time.Parse(time.RFC3339, date)
	return at, cmp.Or(err, parseErr)
}

// Edit is the last change to a file, and what it left.
type Edit struct {
	Entry

	At time.Time
	// Cut says that a shallow clone begins here, so the change may be older.
	Cut bool
}

// LastEdits returns, by path, when each file in some folders last changed on the way to a commit.
func (r Repo) LastEdits(ctx context.Context, commit string, folders []string) (map[string]Edit, error) {
	commits, err := r.run(ctx, append([]string{"rev-list", "--first-parent", commit, "--"}, folders...)...)
	if err != nil || commits == "" {
		return nil, err
	}
	out, err := r.feed(ctx, commits+"\n", append([]string{
		"diff-tree", "--stdin", "-r", "-z", "--root", "--diff-merges=first-parent", "--raw", "--no-renames",
		"--encoding=UTF-8", "--format=%ct %H", "--",
	}, folders...)...)
	edits, cutAt := map[string]Edit{}, r.cutAt()
	var edit Edit
	for _, record := range records(out) {
		switch words := strings.Fields(record); {
		case edit.ID != "": // a path follows each entry
			if _, newer := edits[record]; !newer {
				edits[record] = edit
			}
			edit.ID = ""
		case len(words) == 5: // :mode mode id id status
			edit.Entry = Entry{words[1], words[3]}
		case len(words) == 2:
			seconds, _ := strconv.ParseInt(words[0], 10, 64) // git printed it
			edit.At, edit.Cut = time.Unix(seconds, 0), slices.Contains(cutAt, words[1])
		}
	}
	return edits, err
}

// Merged reports whether the history of base has had the files that commit changes, as they are there or as a person
// amended them at tip. Going by content covers a merge, a squash and a rebase alike.
func (r Repo) Merged(ctx context.Context, base, commit, tip string) (bool, error) {
	changed, err := r.run(ctx, "diff-tree", "-r", "-z", "--name-only", commit+"^", commit)
	if err != nil {
		return false, err
	}
	onPaths := func(args ...string) (string, error) {
		return r.run(ctx, slices.Concat(args, []string{"--"}, records(changed))...)
	}
	history, err := onPaths("rev-list", "--full-history", commit+"^.."+base)
	for later := range strings.FieldsSeq(history) {
		for _, version := range []string{commit, tip} {
			if difference, err := onPaths("diff-tree", "-r", version, later); difference == "" {
				return err == nil, err
			}
		}
	}
	return false, err
}
