package git

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/refine-tui/refine-tui/pipeline/internal/program"
)

// Tree is the files, links and submodules of a commit, by their paths from the top.
type Tree map[string]Entry

// Entry is one of them.
type Entry struct{ Mode, ID string }

// The modes of an Entry.
const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

// IsFile reports whether the entry is a regular file.
func (e Entry) IsFile() bool { return strings.HasPrefix(e.Mode, "100") }

// IsLink reports whether the entry is a link, whose blob is its target.
func (e Entry) IsLink() bool { return e.Mode == modeLink }

// Holds reports whether the entry is a file with exactly that text. Its id tells, so nothing is read.
func (e Entry) Holds(text string) bool {
	return e.IsFile() && e.ID == BlobID(text, e.ID)
}

// BlobID returns the id that a text has in the repository of another id, whose length tells how it hashes.
func BlobID(text, like string) string {
	blob := fmt.Appendf(nil, "blob %d\x00%s", len(text), text)
	if len(like) == 2*sha256.Size {
		return fmt.Sprintf("%x", sha256.Sum256(blob))
	}
	return fmt.Sprintf("%x", sha1.Sum(blob))
}

// ModeFor returns the mode with which to write the file at name.
func (t Tree) ModeFor(name string) string { return cmp.Or(t[name].Mode, modeFile) }

// Tree lists a commit, given by its id.
func (r Repo) Tree(ctx context.Context, commit string) (Tree, error) {
	files, err := r.Snapshot(ctx, commit)
	return files.tree(), err
}

// Has reports whether a commit has a file or a folder at name.
func (r Repo) Has(ctx context.Context, commit, name string) bool {
	_, err := r.run(ctx, "rev-parse", "--verify", "--quiet", commit+":"+name)
	return err == nil
}

// Blob is the content of a file as git stores it, or why it could not be read.
type Blob struct {
	Text string
	Err  error
}

// errLacking is the error of a Blob that the repository does not have, as in a partial clone.
var errLacking = errors.New("the clone lacks its content")

// Blobs reads some objects by id, from one process. It passes over each that is longer than limit.
func (r Repo) Blobs(ctx context.Context, ids []string, limit int) map[string]Blob {
	blobs := make(map[string]Blob, len(ids))
	if len(ids) == 0 {
		return blobs
	}
	from, to := io.Pipe()
	defer from.Close()
	go func() {
		asked := strings.NewReader(strings.Join(ids, "\n") + "\n")
		to.CloseWithError(r.stream(ctx, to, asked, "cat-file", "--batch", "--buffer"))
	}()
	answers := bufio.NewReaderSize(from, 64<<10)
	for _, id := range ids {
		blobs[id] = nextBlob(answers, limit)
	}
	return blobs
}

func nextBlob(answers *bufio.Reader, limit int) Blob {
	header, err := answers.ReadString('\n')
	if _, gaveUp := errors.AsType[*program.ExitError](err); err != nil && !gaveUp {
		return Blob{Err: err}
	}
	var id, kind string
	var size int
	if _, err := fmt.Sscan(header, &id, &kind, &size); err != nil {
		return Blob{Err: errLacking}
	}
	if size > limit {
		_, _ = answers.Discard(size + 1) // the next header tells if this failed
		return Blob{Err: OverLimit(limit)}
	}
	text := make([]byte, size+1)
	_, err = io.ReadFull(answers, text)
	return Blob{string(text[:size]), err}
}

// OverLimit is the error of a Blob that is longer than limit.
func OverLimit(limit int) error {
	return fmt.Errorf("over the limit of %s", strings.Replace(humanize.IBytes(uint64(limit)), ".0", "", 1))
}
