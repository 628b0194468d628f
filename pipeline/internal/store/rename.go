package store

import (
	"errors"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Exchange swaps two paths in one step.
func Exchange(a, b string) error { return renameAt(unix.AT_FDCWD, a, unix.AT_FDCWD, b, renameExchange) }

// RenameNew renames a path to a name that is free, and fails if it is taken.
func RenameNew(from, to string) error {
	return renameAt(unix.AT_FDCWD, from, unix.AT_FDCWD, to, renameNoReplace)
}

func (d rootDisk) Exchange(a, b string) error { return d.rename(a, b, renameExchange) }

func (d rootDisk) RenameNew(from, to string) error { return d.rename(from, to, renameNoReplace) }

// rename works from the two folders' handles, so that no link can lead it out of the root.
func (d rootDisk) rename(from, to string, how uint32) error {
	fromDir, err := d.Open(filepath.Dir(from))
	if err != nil {
		return err
	}
	defer fromDir.Close()
	toDir, err := d.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer toDir.Close()
	err = renameAt(int(fromDir.Fd()), filepath.Base(from), int(toDir.Fd()), filepath.Base(to), how)
	if errors.Is(err, unix.EINVAL) { // Linux's answer on a file system that lacks the flag
		return errors.ErrUnsupported
	}
	return err
}
