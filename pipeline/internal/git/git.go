// Package git is the one place that starts git, or reads git's own files.
//
// A repository's config can name programs: hooks, filters, textconv, a file monitor, a pager, a signer. None of them
// runs. That rests on keeping to plumbing that never looks at the work tree, which is why no caller can pass a command.
// The one exception is User, which makes the commit that a person asks for.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/program"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Repo is the repository at the top of a work tree, or a bare one. It is never the one around its folder.
// As for git itself, one that another user owns cannot be read until safe.directory names it.
type Repo struct {
	dir string
	env settings.Env
	// options and variables are added to every command.
	options, variables []string
}

// At returns the repository in dir. It runs nothing, so the first question tells whether there is one.
func At(dir string, env settings.Env) Repo {
	if resolved, err := store.Resolve(dir); err == nil {
		dir = resolved
	}
	return Repo{dir: dir, env: env}
}

// usersOwn matches those of git's variables that say how the user has set git up. The others choose a repository or
// change what is printed, and are set whenever we are started from a hook.
var usersOwn = regexp.MustCompile(`^GIT_(CONFIG_|AUTHOR_|COMMITTER_|EXEC_PATH=)`)

func (r Repo) inherited() []string {
	// With GPG_TTY, gpg would ask for a passphrase on top of the console.
	return slices.DeleteFunc(r.env.Environ("GPG_TTY"), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") && !usersOwn.MatchString(entry)
	})
}

// stream runs a command, and writes what it prints to out.
func (r Repo) stream(ctx context.Context, out io.Writer, input io.Reader, args ...string) error {
	options := []string{
		"-C", r.dir, // --git-dir would skip the check of the owner
		"--no-pager", "--literal-pathspecs", "--no-replace-objects",
		"-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false",
	}
	variables := []string{
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(r.dir),
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", // a partial clone would fetch, by a command that it names
	}
	call := program.Call{
		Name: "git", Args: slices.Concat(options, r.options, args), Input: input,
		Env: slices.Concat(r.inherited(), variables, r.variables),
	}
	err := call.Run(ctx, r.env, out)
	if exit, ok := errors.AsType[*program.ExitError](err); ok {
		return fmt.Errorf("git says “%w”", exit)
	}
	return err
}

// IsUntrusted reports whether git refused a repository because another user owns it.
func IsUntrusted(err error) bool {
	exit, ok := errors.AsType[*program.ExitError](err)
	return ok && strings.Contains(exit.Stderr, "safe.directory") // the one word that is never translated
}

// feed returns what a command prints for an input, without the last newline.
func (r Repo) feed(ctx context.Context, input string, args ...string) (string, error) {
	var out bytes.Buffer // which grows faster than a strings.Builder
	if err := r.stream(ctx, &out, strings.NewReader(input), args...); err != nil {
		return "", err
	}
	return strings.TrimSuffix(out.String(), "\n"), nil
}

func (r Repo) run(ctx context.Context, args ...string) (string, error) {
	return r.feed(ctx, "", args...)
}

// records splits what git prints with -z.
func records(out string) []string {
	return slices.DeleteFunc(strings.Split(out, "\x00"), func(record string) bool { return record == "" })
}
