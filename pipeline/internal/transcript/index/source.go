package index

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// source is a log in the index.
type source struct {
	id   uint32
	path string

	// mu guards what readers of turns need.
	mu     sync.Mutex
	header header
	info   os.FileInfo
	// spool holds the text of a log that cannot be read at an offset. It has no name, and closes once it is unreachable.
	spool *os.File

	// The rest is the follower's alone.
	reading transcript.Reading
	// tail holds the entries that the next reading will replace.
	tail []uint32
	// ending is the last bytes that were read, by which a log that was rewritten is told from one that grew.
	ending            []byte
	lastAt            int64
	lastSkipped       int
	problem, spoolErr error
}

// text is the text of a log, open for reading.
type text interface {
	io.ReaderAt
	io.Closer
}

type keptOpen struct{ io.ReaderAt }

func (keptOpen) Close() error { return nil }

func (src *source) isBehind(now os.FileInfo) bool {
	return src.info == nil || now.Mode().IsRegular() &&
		(!os.SameFile(src.info, now) || now.Size() != src.info.Size() || !now.ModTime().Equal(src.info.ModTime()))
}

// hasOnlyGrown reports whether the file at path is the one that was read, with at most some more at its end.
func (src *source) hasOnlyGrown(path string, now os.FileInfo) bool {
	if src.spool != nil || len(src.ending) == 0 || !os.SameFile(src.info, now) || now.Size() < src.info.Size() {
		return false
	}
	if now.Size() == src.info.Size() && !now.ModTime().Equal(src.info.ModTime()) {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	return bytes.Equal(src.ending, endingOf(f, src.info.Size()))
}

func endingOf(r io.ReaderAt, size int64) []byte {
	ending := make([]byte, min(size, 1024))
	n, _ := r.ReadAt(ending, size-int64(len(ending))) // a short ending matches no other
	return ending[:n]
}

// onDisk scales a number of bytes of the text, which has size in all, to bytes of the file.
func (src *source) onDisk(n, size int64) int64 {
	if src.spool == nil || size == 0 {
		return n
	}
	return int64(float64(n) / float64(size) * float64(src.info.Size()))
}

// header is what a log's first line says of all its turns.
type header struct {
	thread, parent, cwd string
	delegated           bool
}

func (src *source) setHeader(h header) {
	if h != src.header {
		src.mu.Lock()
		defer src.mu.Unlock()
		src.header = h
	}
}

// openToIndex opens the log as it is now, and returns the size of its text.
func (src *source) openToIndex() (text, int64, error) {
	s, err := transcript.Open(src.path)
	if err != nil {
		return nil, 0, errors.Unwrap(err)
	}
	t, size := text(s.File), s.Info.Size()
	var spool *os.File
	if !s.Plain {
		defer s.Close()
		if spool, err = os.CreateTemp("", "refine-tui-log-"); err != nil {
			return nil, 0, err
		}
		if err := os.Remove(spool.Name()); err != nil {
			return nil, 0, errors.Join(err, spool.Close())
		}
		t = keptOpen{spool}
		size, src.spoolErr = io.Copy(spool, s) // what came before a fault still shows
	}
	src.mu.Lock()
	defer src.mu.Unlock()
	src.info, src.spool = s.Info, spool
	return t, size, nil
}

func (src *source) changed() error {
	return fmt.Errorf("%s has changed, and is being read again", src.path)
}

// open opens the log that was indexed, and returns its header.
func (src *source) open() (text, header, error) {
	src.mu.Lock()
	defer src.mu.Unlock()
	if src.spool != nil {
		return keptOpen{src.spool}, src.header, nil
	}
	f, err := os.Open(src.path)
	if err != nil {
		return nil, header{}, err
	}
	if info, err := f.Stat(); err != nil || !os.SameFile(src.info, info) {
		return nil, header{}, errors.Join(src.changed(), f.Close())
	}
	return f, src.header, nil
}
