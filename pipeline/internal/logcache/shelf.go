package logcache

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/pipeline/internal/pack"
)

// shelf holds one kind of fact about each log.
type shelf struct {
	pack *pack.Pack
	// format starts each value, so that those of another build are replaced and not kept beside ours.
	format []byte
	// cwd is what relative paths start from.
	cwd string
}

func (c *Cache) open(name string) shelf {
	cwd, err := os.Getwd()
	if err != nil || c.dir == "" {
		return shelf{pack: pack.Open("")}
	}
	return shelf{pack.Open(filepath.Join(c.dir, name)), binary.LittleEndian.AppendUint64(nil, c.format), cwd}
}

func (s shelf) keyOf(log string) string {
	if filepath.IsAbs(log) {
		return log
	}
	return filepath.Join(s.cwd, log)
}

// get returns what this build has stored about a log, or nil.
func (s shelf) get(log string) []byte {
	if value, ok := bytes.CutPrefix(s.pack.Get(s.keyOf(log)), s.format); ok {
		return value
	}
	return nil
}

func (s shelf) put(log string, value ...[]byte) {
	s.pack.Put(s.keyOf(log), slices.Insert(value, 0, s.format)...)
}

func (s shelf) close() { s.pack.Close() }
