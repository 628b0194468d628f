package git

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

// WantsSignature reports whether commit.gpgsign is set, by the user or for this folder.
func (r Repo) WantsSignature(ctx context.Context) (bool, error) {
	value, err := r.run(ctx, "config", "--type=bool", "--default=false", "commit.gpgsign")
	return value == "true", err
}

var (
	hookKey   = regexp.MustCompile(`^(hook\..*)\.event$`)
	signerKey = regexp.MustCompile(`^gpg\.(.*\.)?(program|defaultkeycommand)$`)
)

// Writer is a repository that is set up for commits.
type Writer struct {
	repo Repo
	// sign is the flag of commit-tree, which does not read commit.gpgsign itself.
	sign string
}

// Writer returns a way to commit, or says why there is none. It writes nothing.
func (r Repo) Writer(ctx context.Context) (Writer, error) {
	signs, err := r.WantsSignature(ctx)
	if err != nil {
		return Writer{}, err
	}
	out, err := r.run(ctx, "config", "--list", "--name-only", "--show-scope", "-z")
	if err != nil {
		return Writer{}, err
	}
	w := Writer{repo: r, sign: "--no-gpg-sign"}
	w.repo.variables = []string{"OFF=false"}
	for fields := records(out); len(fields) >= 2; fields = fields[2:] {
		scope, key := fields[0], fields[1]
		if hook := hookKey.FindStringSubmatch(key); hook != nil {
			// core.hooksPath does not stop a hook that is set in config. Unlike -c, this takes a name with = in it.
			w.repo.options = append(w.repo.options, "--config-env="+hook[1]+".enabled=OFF")
		}
		if signs && signerKey.MatchString(key) && (scope == "local" || scope == "worktree") {
			return Writer{}, fmt.Errorf("its commits are to be signed, by a program that its own config names, "+
				"and refine-tui runs no such program; move %s to your global git config", key)
		}
	}
	if signs {
		w.sign = "--gpg-sign"
	}
	if _, err := r.run(ctx, "var", "GIT_COMMITTER_IDENT"); err != nil { // a service account often has no identity
		w.repo.options = append(w.repo.options, strings.Fields("-c user.name=refine-tui -c user.email=refine-tui@localhost")...)
	}
	return w, nil
}
