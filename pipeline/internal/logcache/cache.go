// Package logcache keeps an index of each log in the cache folder, so that only what was appended is parsed again.
// An index holds no text that masking would change. One that is stale, damaged or unwritable only costs time.
package logcache

import (
	"context"
	"crypto/sha256"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// version is that of an index's layout.
const version = 1

// Cache is the indexes in a folder. It is safe for concurrent use, also by several processes.
type Cache struct {
	dir    string
	format uint64
	// tidied is done before the first index is written.
	tidied sync.Once
}

// New returns the cache in a folder, which need not exist. With "" it keeps nothing.
func New(dir string) *Cache {
	// Another build may read a log differently, and its version number need not say so.
	program, _ := os.Executable()
	build, ok := stampOf(program)
	if !ok {
		dir = ""
	}
	name := fmt.Sprint(version, lesson.Version, build.Size, build.Modified)
	return &Cache{dir: dir, format: logline.Hash(name)}
}

// pass is one walk through some logs.
type pass struct {
	// observes asks for observations too. They have an index of their own, since they take far longer to make.
	observes bool
	// leaves, if set, picks the logs that the caller will read itself.
	leaves func(path string) bool
	// advance, if set, is told of each further number of bytes that are dealt with. It is called concurrently.
	advance func(int64)
}

// log is a log with its index, which is nil if it was left or could not be opened.
type log struct {
	path string
	*entry
	err error
}

// logs yields the logs in order with their indexes up to date, until ctx ends.
func (c *Cache) logs(ctx context.Context, paths []string, p pass) iter.Seq[log] {
	if p.advance == nil {
		p.advance = func(int64) {}
	}
	return func(yield func(log) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		for l := range parallel.Stream(slices.Values(paths), func(path string) log {
			if p.leaves != nil && p.leaves(path) {
				return log{path: path}
			}
			e, err := c.index(ctx, path, p)
			return log{path, e, err}
		}) {
			if ctx.Err() != nil || !yield(l) {
				cancel()
				return
			}
		}
	}
}

// index returns the index of a log as it is now. With an error it holds what came before.
func (c *Cache) index(ctx context.Context, path string, p pass) (*entry, error) {
	now, isFile := stampOf(path)
	file := c.fileFor(path, p)
	var old *entry
	if isFile && file != "" {
		text, _ := os.ReadFile(file) // a missing one is as a damaged one
		old = decode(text, c.format)
	}
	if old != nil && old.Log.stamp == now && !old.Log.Fresh {
		p.advance(now.Size)
		return old, nil
	}
	e, canBeKept, err := update(ctx, old, path, now, p)
	if err == nil && canBeKept && isFile && file != "" {
		e.Format = c.format
		_ = c.write(file, e) // the next run reads the log again
	}
	return e, err
}

func (c *Cache) fileFor(path string, p pass) string {
	abs, err := filepath.Abs(path)
	if err != nil || c.dir == "" {
		return ""
	}
	name := sha256.Sum256([]byte(abs + "\x00" + strconv.FormatBool(p.observes)))
	return filepath.Join(c.dir, fmt.Sprintf("%x", name[:16]))
}

// write replaces a file at once. It does not wait for the disk, since the checksum tells of what a crash left.
func (c *Cache) write(file string, e *entry) error {
	c.tidied.Do(c.tidy)
	text, err := e.encode()
	if err != nil {
		return err
	}
	temporary, err := os.CreateTemp(c.dir, "new-")
	if err != nil {
		return err
	}
	_, _ = temporary.Write(text) // the checksum tells of a short write too
	_ = temporary.Close()
	if err = os.Rename(temporary.Name(), file); err != nil {
		_ = os.Remove(temporary.Name())
	}
	return err
}

// tidy makes the folder, and removes what has not been written for a month, so that no index long outlives its log.
func (c *Cache) tidy() {
	const kept = 30 * 24 * time.Hour
	_ = store.MakeDir(c.dir) // writing fails too
	files, _ := os.ReadDir(c.dir)
	for _, f := range files {
		if info, err := f.Info(); err == nil && time.Since(info.ModTime()) > kept {
			_ = os.Remove(filepath.Join(c.dir, f.Name())) // the next run tries again
		}
	}
}
