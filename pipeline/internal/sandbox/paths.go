package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// removeAll also removes what lies in a read-only folder.
func removeAll(path string) error {
	_ = filepath.WalkDir(path, func(dir string, e fs.DirEntry, _ error) error {
		if e != nil && e.IsDir() {
			_ = os.Chmod(dir, 0o700) // the removal reports a lack of rights
		}
		return nil
	})
	return os.RemoveAll(path)
}

// stamp tells one version of a file from another, and survives a rename. The zero stamp is that of no file.
type stamp struct {
	Inode    uint64
	Mode     fs.FileMode
	Size     int64
	Modified int64
}

func stampOf(path string) stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}
	}
	s := stamp{Inode: info.Sys().(*syscall.Stat_t).Ino, Mode: info.Mode()}
	if !info.IsDir() { // a folder's entries have stamps of their own
		s.Size, s.Modified = info.Size(), info.ModTime().UnixNano()
	}
	return s
}

// stamps has the stamp of a path under "", and that of each path below it under what follows, such as "/a/b".
type stamps map[string]stamp

func scan(top string) stamps {
	found := stamps{}
	_ = filepath.WalkDir(top, func(path string, e fs.DirEntry, _ error) error { // what cannot be listed has no stamp
		if e != nil {
			found[path[len(top):]] = stampOf(path)
		}
		return nil
	})
	return found
}
