package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/program"
)

// hookPatience leaves time for hooks that run a project's tests.
const hookPatience = 10 * time.Minute

// User is git in a work tree as the user has set it up, with their identity, hooks, filters and signer.
// It is only for a commit that a person has asked for.
type User struct{ repo Repo }

// AsUser returns the user's own git.
func (r Repo) AsUser() User { return User{r} }

func (u User) feed(ctx context.Context, input string, args ...string) (string, error) {
	var out strings.Builder
	call := program.Call{
		Name: "git", Args: append([]string{"-C", u.repo.dir, "--no-pager", "--no-optional-locks"}, args...),
		Input: strings.NewReader(input), Env: u.repo.inherited(), Patience: hookPatience,
	}
	err := call.Run(ctx, u.repo.env, &out)
	if exit, ok := errors.AsType[*program.ExitError](err); ok {
		err = fmt.Errorf("git says “%w”", exit)
	}
	return strings.TrimSuffix(out.String(), "\n"), err
}

// on runs a command on exactly some files. Unlike --literal-pathspecs, this spelling does not reach the hooks.
func (u User) on(ctx context.Context, files []string, input string, args ...string) (string, error) {
	args = append(args, "--")
	for _, name := range files {
		args = append(args, ":(literal)"+name)
	}
	return u.feed(ctx, input, args...)
}

// Unfinished names the operation that is in progress in the work tree, or "".
func (u User) Unfinished() string {
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Lstat(DirsOf(u.repo.dir).Own + "/" + sign[0]); err == nil {
			return sign[1]
		}
	}
	return ""
}

// Branch returns the branch that is checked out, or "" if none is.
func (u User) Branch(ctx context.Context) (string, error) {
	return u.feed(ctx, "", "branch", "--show-current")
}

// Pending is how a file differs from the last commit.
type Pending struct {
	Untracked, Ignored bool
	// Committed is its entry in the last commit. Staged is its entry in the index, if that is neither the committed
	// file nor the one in the work tree. Either may be zero.
	Committed, Staged Entry
}

// Pending returns those of some files that differ from the last commit.
func (u User) Pending(ctx context.Context, files []string) (map[string]Pending, error) {
	out, err := u.on(ctx, files, "", "status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignored")
	pending := map[string]Pending{}
	for _, record := range records(out) {
		switch kind, rest, _ := strings.Cut(record, " "); kind {
		case "?", "!":
			pending[rest] = Pending{Untracked: true, Ignored: kind == "!"}
		case "u":
			return nil, errors.New("one of the files has a conflict that is not marked as resolved")
		case "1":
			f := strings.SplitN(rest, " ", 8) // states, submodule, three modes, two ids, path
			var p Pending
			if strings.Trim(f[2], "0") != "" {
				p.Committed = Entry{f[2], f[5]}
			}
			if !strings.Contains(f[0], ".") {
				p.Staged = Entry{f[3], f[6]}
			}
			pending[f[7]] = p
		}
	}
	return pending, err
}

// Commit commits some files as they are in the work tree, and leaves all else as it is, staged or not.
// Those in untracked are among them. It returns the files that the commit has, since a hook can add others.
func (u User) Commit(ctx context.Context, files, untracked []string, message string) ([]string, error) {
	if len(untracked) > 0 {
		if _, err := u.on(ctx, untracked, "", "add", "--intent-to-add"); err != nil {
			return nil, err
		}
	}
	if _, err := u.on(ctx, files, message, "commit", "--only", "--quiet", "--cleanup=whitespace", "--file=-"); err != nil {
		if len(untracked) > 0 {
			_, undoErr := u.feed(ctx, "", slices.Concat([]string{"update-index", "--force-remove", "--"}, untracked)...)
			err = errors.Join(err, undoErr)
		}
		return nil, err
	}
	out, _ := u.repo.run(ctx, "diff-tree", "-r", "-z", "--root", "--name-only", "--no-commit-id", "HEAD") // the commit is made
	return records(out), nil
}
