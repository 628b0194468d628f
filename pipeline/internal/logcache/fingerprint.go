package logcache

import (
	"io"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// checkedWhole is the size up to which all that was read of a log is checked once it has changed, which takes a
	// few milliseconds. Of a larger log, samples are.
	checkedWhole = 32 << 20
	// tick is the longest that a file system's clock stands still.
	tick = 2 * time.Second
)

// fingerprint tells a log that is as it was, or has only grown, from one that was rewritten.
type fingerprint struct {
	stamp
	// Fresh is set if the log was so new that a further write could leave its stamp as it is.
	Fresh bool
	// Sum is the checksum of the log, or of its samples.
	Sum uint32
}

// stamp changes with a file. No program can set Changed back.
type stamp struct {
	Inode                   uint64
	Size, Modified, Changed int64
}

// stampOf reports false for what is not a regular file.
func stampOf(path string) (stamp, bool) {
	var s unix.Stat_t
	err := unix.Stat(path, &s)
	return stamp{s.Ino, s.Size, s.Mtim.Nano(), s.Ctim.Nano()}, err == nil && s.Mode&unix.S_IFMT == unix.S_IFREG
}

func (s stamp) isFresh() bool { return time.Since(time.Unix(0, s.Changed)) < tick }

// isStartOf reports whether a log still starts with the text that was read.
func (f fingerprint) isStartOf(log io.ReaderAt, now stamp) bool {
	if now.Inode != f.Inode || now.Size < f.Size || now.Size == f.Size && now != f.stamp {
		return false
	}
	return sumOf(log, f.Size) == f.Sum
}

// sumOf returns the checksum of the start of a log: of all of it, or of samples that include both its ends.
func sumOf(log io.ReaderAt, size int64) (sum uint32) {
	const sample, samples = 64 << 10, 64
	text, stride := make([]byte, min(sample, size)), int64(sample)
	add := func(at int64) {
		n, _ := log.ReadAt(text[:min(sample, size-at)], at) // what is missing changes the sum
		sum = checksum(sum, text[:n])
	}
	if size > checkedWhole {
		add(size - sample)
		stride = size / samples
	}
	for at := int64(0); at < size; at += stride {
		add(at)
	}
	return sum
}
