package roots

import (
	"time"

	"golang.org/x/sys/unix"
)

func identify(path string) (id identity, device uint64) {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_INO|unix.STATX_BTIME, &stat)
	if err != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return identity{}, 0
	}
	born := time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))
	return identity{stat.Ino, born.UnixNano()}, unix.Mkdev(stat.Dev_major, stat.Dev_minor)
}
