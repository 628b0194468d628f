package git

import (
	"context"
	"strings"
)

// Authorship is who made a commit, and what they called it.
type Authorship struct{ Commit, Author, Subject string }

// Authors returns, by path, the last commit that changed each file on the way from base to head.
// A merge counts only for what differs from all its parents.
func (r Repo) Authors(ctx context.Context, base, head string) (map[string]Authorship, error) {
	commits, err := r.run(ctx, "rev-list", "--topo-order", base+".."+head)
	if err != nil || commits == "" {
		return nil, err
	}
	out, err := r.feed(ctx, commits+"\n", "diff-tree", "--stdin", "-r", "-z", "-c", "--root", "--raw", "--no-renames",
		"--ignore-submodules=none", "--encoding=UTF-8", "--format=%H%n%an%n%s")
	authors, isPath := map[string]Authorship{}, false
	var last Authorship
	for _, record := range records(out) {
		switch about := strings.SplitN(strings.TrimLeft(record, "\n"), "\n", 3); {
		case isPath:
			if _, newer := authors[record]; !newer {
				authors[record] = last
			}
			isPath = false
		case strings.HasPrefix(about[0], ":"): // a path follows each entry
			isPath = true
		case len(about) == 3:
			last = Authorship{about[0], about[1], about[2]}
		}
	}
	return authors, err
}
