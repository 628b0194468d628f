package transcript

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// mapSize is how much of a file a block maps. Each is unmapped once parsed, so few pages are ever resident.
const mapSize = 4 << 20

var errShrank = errors.New("the file was truncated while it was being read")

// fillMapped fills b without copying. Near the end of the file, or at a very long line, it leaves the rest to plain reads.
func (s *splitter) fillMapped(b *block) bool {
	if s.file == nil {
		return false
	}
	start := s.offset - s.offset%int64(os.Getpagesize())
	pays := b.newlines == 0 || b.passedOver // in a transcript every line is parsed, and large blocks only cost memory
	if info, err := s.file.Stat(); pays && err == nil && start+mapSize <= info.Size() {
		b.mapping, _ = unix.Mmap(int(s.file.Fd()), start, mapSize, unix.PROT_READ, unix.MAP_SHARED) // not every file system can
	}
	b.text, b.dropped, b.err = nil, 0, nil
	if b.mapping != nil {
		b.guard(func() {
			text := b.mapping[s.offset-start:]
			b.text = text[:bytes.LastIndexByte(text, '\n')+1]
		})
	}
	if s.offset += int64(len(b.text)); len(b.text) > 0 {
		return true
	}
	b.unmap()
	s.file, s.from = nil, io.NewSectionReader(s.file, s.offset, math.MaxInt64-s.offset)
	return false
}

// guard runs a function that reads b. A mapped page that has been truncated away is then an error, and not a crash.
func (b *block) guard(read func()) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(b.mapping != nil))
	defer func() {
		r := recover()
		if _, fault := r.(interface{ Addr() uintptr }); fault {
			b.err = errShrank
		} else if r != nil {
			panic(r)
		}
	}()
	read()
}

func (b *block) unmap() {
	if b.mapping != nil {
		_ = unix.Munmap(b.mapping) // it fails only for what is not mapped
		b.mapping, b.text = nil, nil
	}
}
