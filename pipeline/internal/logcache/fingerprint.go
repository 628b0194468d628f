package logcache

import (
	"hash/crc32"
	"io"
	"time"

	"golang.org/x/sys/unix"
)

// tick is the longest that a file system's clock stands still.
const tick = 2 * time.Second

// fingerprint tells a log that is as it was, or has only grown, from one that was rewritten.
type fingerprint struct {
	stamp
	// Fresh is set if the log was so new that a further write could leave its stamp as it is.
	Fresh bool
	// Sum is the checksum of the log.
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
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	_, err := io.Copy(sum, io.NewSectionReader(log, 0, f.Size))
	return err == nil && sum.Sum32() == f.Sum
}
