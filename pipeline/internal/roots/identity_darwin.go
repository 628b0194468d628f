package roots

import "golang.org/x/sys/unix"

func identify(path string) (id identity, device uint64) {
	var stat unix.Stat_t
	if err := unix.Lstat(path, &stat); err != nil {
		return identity{}, 0
	}
	return identity{stat.Ino, stat.Btim.Nano()}, uint64(stat.Dev)
}
