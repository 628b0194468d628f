// Package pack caches many small values in two files that only grow: the values, and a list of where each lies.
// A file for each value would cost more to open than to read. Several processes can use a pack at once, with no lock.
// Each value is checked against its key, so whatever happens to the files, the worst result is a value that is missing.
package pack

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const (
	keysSuffix, valuesSuffix = ".keys", ".values"
	// batch is how many bytes of values are written at a time.
	batch = 256 << 10
	// lifetime is how long a value is good for, so that none long outlives what it was made from.
	lifetime = 30 * 24 * time.Hour
	// grace lets the values that expire in one day be removed together.
	grace = 24 * time.Hour
)

// Pack is an open pack. It is safe for concurrent use. Get sees only what was there when it was opened.
type Pack struct {
	path   string
	stored *os.File
	slots  map[uint64]slot
	// isWasteful is set if most of what is stored has been replaced, or some has been too old for a while.
	isWasteful bool

	mu sync.Mutex
	// values is yet to be written, and added says what lies where in it.
	values   []byte
	added    []slot
	hasGrown bool
}

// Open opens the pack at a path, which need not exist. With "" it keeps nothing.
func Open(path string) *Pack {
	p := &Pack{path: path}
	if path == "" {
		return p
	}
	keys, _ := os.ReadFile(path + keysSuffix) // a missing pack is an empty one
	p.stored, _ = os.Open(path + valuesSuffix)
	info, err := p.stored.Stat()
	if err != nil {
		return p
	}
	p.slots = make(map[uint64]slot, len(keys)/slotSize)
	live, expired := int64(0), time.Now().Add(-lifetime).Unix()
	// Slots are counted from the end, so that one that a crash cut short spoils only those before it.
	for keys = keys[len(keys)%slotSize:]; len(keys) > 0; keys = keys[slotSize:] {
		switch s := slotAt(keys); {
		case !s.isWithin(info.Size()):
		case s.written < expired:
			p.isWasteful = p.isWasteful || s.written < expired-int64(grace.Seconds())
		default:
			live += s.size - p.slots[s.key].size
			p.slots[s.key] = s
		}
	}
	p.isWasteful = p.isWasteful || info.Size() > 2*live+batch
	return p
}

// Get returns the value of a key, or nil.
func (p *Pack) Get(key string) []byte {
	s, ok := p.slots[xxhash.Sum64String(key)]
	if !ok {
		return nil
	}
	if value := p.read(s); value != nil && sumOf(key, value) == s.sum {
		return value
	}
	return nil
}

func (p *Pack) read(s slot) []byte {
	value := make([]byte, s.size)
	if _, err := p.stored.ReadAt(value, s.offset); err != nil {
		return nil
	}
	return value
}

// Put stores the value of a key, if it can. The value comes in parts, so that a large one is copied only once.
func (p *Pack) Put(key string, value ...[]byte) {
	if p.path != "" {
		p.add(slot{key: xxhash.Sum64String(key), sum: sumOf(key, value...), written: time.Now().Unix()}, value...)
	}
}

func (p *Pack) add(s slot, value ...[]byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.offset = int64(len(p.values))
	for _, part := range value {
		p.values = append(p.values, part...)
	}
	s.size = int64(len(p.values)) - s.offset
	p.added, p.hasGrown = append(p.added, s), true
	if len(p.values) >= batch {
		p.flush()
	}
}

// flush appends the values, and then the slots that point at them. It gives up at an error, and waits for no disk.
func (p *Pack) flush() {
	values, added := p.values, p.added
	p.values, p.added = values[:0], added[:0]
	if len(added) == 0 || store.MakeDir(filepath.Dir(p.path)) != nil {
		return
	}
	end, err := appendTo(p.path+valuesSuffix, values)
	if err != nil {
		return
	}
	var keys []byte
	for _, s := range added {
		s.offset += end - int64(len(values))
		keys = s.appendTo(keys)
	}
	_, _ = appendTo(p.path+keysSuffix, keys)
}

// appendTo appends text to a file, and returns where it ends, whoever else is appending.
func appendTo(path string, text []byte) (end int64, err error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	if _, err = f.Write(text); err == nil {
		end, err = f.Seek(0, io.SeekCurrent)
	}
	return end, errors.Join(err, f.Close())
}

// Close writes what is left, and makes a pack smaller that has too much waste.
func (p *Pack) Close() {
	p.flush()
	_ = p.stored.Close() // it was only read
	if p.hasGrown && p.isWasteful {
		compact(p.path)
	}
}

// compact replaces a pack with one of its live values. What others add meanwhile is lost.
func compact(path string) {
	old := Open(path)
	defer old.stored.Close()
	// Two processes that share the new pack only write each value twice.
	next := &Pack{path: path + ".new"}
	for _, s := range old.slots {
		next.add(s, old.read(s))
	}
	next.flush()
	for _, suffix := range []string{valuesSuffix, keysSuffix} {
		_ = os.Rename(next.path+suffix, path+suffix) // then the old one stays
	}
}

func sumOf(key string, value ...[]byte) uint64 {
	sum := xxhash.New()
	_, _ = sum.WriteString(key) // it cannot fail
	for _, part := range value {
		_, _ = sum.Write(part)
	}
	return sum.Sum64()
}
