package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Landed returns, by path and newest first, what has reached the checked-out branch since some time. What came by a
// merge is the merge's, since the branch lacked it until then.
func (r Repo) Landed(ctx context.Context, since time.Time, paths []string) (map[string][]Revision, error) {
	asked := []string{"HEAD"}
	for _, commit := range r.cutAt() {
		asked = append(asked, "^"+commit)
	}
	return r.revisions(ctx, asked, paths, "--first-parent", fmt.Sprint("--max-age=", max(since.Unix(), 0)))
}

// Checkout is a commit that a work tree came to be at.
type Checkout struct {
	Commit string
	At     time.Time
}

// Checkouts returns those that the work tree's reflog still tells of, newest first.
func (d Dirs) Checkouts() (all []Checkout) {
	for line := range strings.Lines(textOf(d.Own + "/logs/HEAD")) {
		entry, _, _ := strings.Cut(line, "\t")
		words := strings.Fields(entry) // old new name… email seconds zone
		if len(words) < 5 {
			continue
		}
		if seconds, err := strconv.ParseInt(words[len(words)-2], 10, 64); err == nil {
			all = append(all, Checkout{words[1], time.Unix(seconds, 0)})
		}
	}
	slices.Reverse(all)
	return all
}
