package logcache

import (
	"bytes"

	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// Find returns what a finder finds, and opens only the files that have changed since the last time.
func (c *Cache) Find(finder *transcript.Finder) transcript.Found {
	s := c.open("heads")
	defer s.close()
	return finder.FindWith(s.head)
}

// Heads returns the head of each file. One that cannot be read has the zero Head.
func (c *Cache) Heads(paths []string) []transcript.Head {
	s := c.open("heads")
	defer s.close()
	return parallel.Map(paths, func(path string) transcript.Head {
		h, _ := s.head(path)
		return h
	})
}

func (s shelf) head(path string) (transcript.Head, error) {
	now, isFile := stampOf(path)
	if !isFile {
		return transcript.Head{}, nil
	}
	var w writer
	w.stamp(now)
	if value, ok := bytes.CutPrefix(s.get(path), w.out); ok {
		r := reader{rest: value}
		return transcript.Head{Host: r.text(), Cwd: r.text(), Captured: r.flag()}, nil
	}
	isFresh := now.isFresh()
	h, err := transcript.ReadHead(path)
	if err == nil && !isFresh && !hasSecret(h.Host, h.Cwd) {
		w.text(h.Host)
		w.text(h.Cwd)
		w.flags(h.Captured)
		s.put(path, w.out)
	}
	return h, err
}
