package watch

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// Stamp changes when any of some files does.
type Stamp uint64

// StampOf stamps files, none of which needs to exist.
func StampOf(paths ...string) Stamp {
	const clockTick = 20 * time.Millisecond
	sum := fnv.New64a()
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		modified := info.ModTime()
		if time.Since(modified).Abs() < clockTick { // another write could still get the same time
			modified = time.Now()
		}
		_, _ = fmt.Fprintln(sum, path, info.Size(), modified.UnixNano(), uint32(info.Mode())) // a hash takes any write
	}
	return Stamp(sum.Sum64())
}

// StampOfFolder stamps a folder and what is directly in it.
func StampOfFolder(dir string) Stamp {
	paths := []string{dir}
	entries, _ := os.ReadDir(dir) // whoever reads it says why not
	for _, e := range entries {
		paths = append(paths, filepath.Join(dir, e.Name()))
	}
	return StampOf(paths...)
}

// Memo keeps what was read from files for as long as they stay the same. It is safe for concurrent use.
type Memo[T any] struct {
	mu   sync.Mutex
	kept map[string]memoEntry[T]
}

type memoEntry[T any] struct {
	stamp Stamp
	value func() T
}

// Get returns what read gave for the key, and calls it again if the stamp is new. Callers share the value.
func (m *Memo[T]) Get(key string, stamp Stamp, read func() T) T {
	m.mu.Lock()
	entry, ok := m.kept[key]
	if !ok || entry.stamp != stamp {
		if m.kept == nil {
			m.kept = map[string]memoEntry[T]{}
		}
		entry = memoEntry[T]{stamp, sync.OnceValue(read)}
		m.kept[key] = entry
	}
	m.mu.Unlock()
	return entry.value()
}
