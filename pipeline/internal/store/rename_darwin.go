package store

import "golang.org/x/sys/unix"

const (
	renameExchange  = unix.RENAME_SWAP
	renameNoReplace = unix.RENAME_EXCL
)

func renameAt(fromDir int, from string, toDir int, to string, how uint32) error {
	return unix.RenameatxNp(fromDir, from, toDir, to, how)
}
