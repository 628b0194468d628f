package store

import "golang.org/x/sys/unix"

const (
	renameExchange  = unix.RENAME_EXCHANGE
	renameNoReplace = unix.RENAME_NOREPLACE
)

func renameAt(fromDir int, from string, toDir int, to string, how uint32) error {
	return unix.Renameat2(fromDir, from, toDir, to, uint(how))
}
