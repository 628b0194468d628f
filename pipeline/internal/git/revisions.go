package git

import (
	"context"
	"slices"
	"strings"
	"time"
)

// Revision is what one commit did to a file. An Entry that is no file, link or submodule stands for its absence.
type Revision struct {
	Old, New                Entry
	Commit, Author, Subject string
	At                      time.Time
}

// Revisions returns, by path and newest first, what the commits that lead to head did to some files.
// It leaves out the history of since, which may be "" or gone.
func (r Repo) Revisions(ctx context.Context, head, since string, paths []string) (map[string][]Revision, error) {
	asked := []string{head}
	if since != "" {
		asked = append(asked, "^"+since)
	}
	return r.revisions(ctx, asked, paths, "--topo-order")
}

func (r Repo) revisions(ctx context.Context, asked, paths []string, options ...string) (map[string][]Revision, error) {
	asked = append(asked, "--")
	for _, path := range paths {
		asked = append(asked, strings.Split(path, "\n")[0]) // git reads a path a line
	}
	args := slices.Concat([]string{"rev-list", "--ignore-missing"}, options, []string{"--stdin"})
	commits, err := r.feed(ctx, strings.Join(asked, "\n")+"\n", args...)
	if err != nil || commits == "" {
		return nil, err
	}
	out, err := r.feed(ctx, commits+"\n", "diff-tree", "--stdin", "-r", "-z", "--root", "--diff-merges=first-parent",
		"--raw", "--no-renames", "--encoding=UTF-8", "--format=%H%n%cI%n%an%n%s")
	revisions := map[string][]Revision{}
	var rev Revision
	for rest := records(out); len(rest) > 0; rest = rest[1:] {
		entries, isEntry := strings.CutPrefix(strings.TrimPrefix(rest[0], "\n"), ":")
		if words := strings.Fields(entries); isEntry && len(words) == 5 && len(rest) > 1 { // mode mode id id status
			rev.Old, rev.New = Entry{words[0], words[2]}, Entry{words[1], words[3]}
			rest = rest[1:]
			revisions[rest[0]] = append(revisions[rest[0]], rev)
		} else if lines := strings.SplitN(rest[0], "\n", 4); len(lines) == 4 {
			at, _ := time.Parse(time.RFC3339, lines[1]) // git printed it
			rev = Revision{Commit: lines[0], At: at, Author: lines[2], Subject: lines[3]}
		}
	}
	return revisions, err
}

// Followed lists the files of the work tree whose changes git would show: those that it neither ignores, nor leaves
// to another repository, nor has left out of a sparse checkout.
func (r Repo) Followed(ctx context.Context) (map[string]bool, error) {
	out, err := r.run(ctx, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	followed := map[string]bool{}
	for _, record := range records(out) {
		tag, name, _ := strings.Cut(record, " ")
		followed[name] = tag != "S"
	}
	return followed, err
}
