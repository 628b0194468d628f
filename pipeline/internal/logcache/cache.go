// Package logcache keeps an index of each log in the cache folder, so that only what was appended is parsed again.
// An index holds no text that masking would change. One that is stale, damaged or unwritable only costs time.
package logcache

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"log/slog"
	"os"
	"slices"

	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// version is that of an index's layout.
const version = 2

// Cache is the indexes in a folder. It is safe for concurrent use, also by several processes.
type Cache struct {
	dir string
	// format stands for the program that is running.
	format uint64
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
	adds addition
	// leaves, if set, picks the logs that the caller will read itself, besides all that are no regular files.
	leaves func(transcript.Form) bool
	// advance, if set, is told of each further number of bytes that are dealt with. It is called concurrently.
	advance func(int64)
}

// addition is what an index has besides outlines. Each has indexes of its own, since it takes longer to make than they do.
type addition string

const (
	marks        addition = "marks"
	observations addition = "observations"
)

func (p pass) shelf() string { return cmp.Or(string(p.adds), "outlines") }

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
		s := c.open(p.shelf())
		defer s.close()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		for l := range parallel.Stream(slices.Values(paths), func(path string) log {
			e, err := p.index(ctx, s, path)
			return log{path, e, err}
		}) {
			if ctx.Err() != nil || !yield(l) {
				cancel()
				return
			}
		}
	}
}

// index returns the index of a log as it is now, or nil if the log is left. With an error it holds what came before.
func (p pass) index(ctx context.Context, s shelf, path string) (*entry, error) {
	now, isFile := stampOf(path)
	if !isFile && p.leaves != nil {
		return nil, nil
	}
	var old *entry
	if isFile {
		old = decode(s.get(path))
	}
	if old != nil && old.Log.stamp == now && !old.Log.Fresh {
		if p.leaves != nil && p.leaves(old.Form) {
			return nil, nil
		}
		p.advance(now.Size)
		return old, nil
	}
	e, canBeKept, err := p.update(ctx, old, path, now)
	slog.Debug("indexed", "log", path, "bytes", now.Size, "index", p.shelf(), "known", old != nil, "error", err)
	if canBeKept && isFile {
		s.put(path, e.encode()...)
	}
	return e, err
}
