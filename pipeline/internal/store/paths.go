package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// RestoreOrMove is the next step for a file of ours that is damaged.
const RestoreOrMove = "restore that file from a backup, or move it away to go on without it"

// WriteBelow writes a file, and the folders above it. No link in dir leads the write out of dir.
func WriteBelow(dir, name, text string, attrs Attrs) error {
	if err := MakeDir(filepath.Join(dir, filepath.Dir(name))); err != nil {
		return err
	}
	disk, err := OpenDisk(dir)
	if err != nil {
		return err
	}
	if err := errors.Join(Replace(disk, name, text, attrs), disk.Close()); err != nil {
		return fmt.Errorf("cannot write %s: %w", filepath.Join(dir, name), Cause(err))
	}
	return nil
}

// HashAt returns the hash of a file. One that is not there, or cannot be read, has none.
func HashAt(path string) model.Hash {
	content, _ := Read(path, MaxFile)
	return content.Hash()
}

// IsAbsent reports whether there is surely nothing at a path.
func IsAbsent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// Entries returns the paths in a folder. One that cannot be listed has none.
func Entries(dir string) []string {
	entries, _ := os.ReadDir(dir)
	paths := make([]string, len(entries))
	for i, e := range entries {
		paths[i] = filepath.Join(dir, e.Name())
	}
	return paths
}

// PathIn returns an absolute path as a path from dir, if it is there once links are followed.
func PathIn(dir, target string) (name string, inside bool) {
	root, rootErr := Resolve(dir)
	resolved, err := Resolve(target)
	name, inside = strings.CutPrefix(resolved, strings.TrimSuffix(root, "/")+"/")
	return name, inside && dir != "" && rootErr == nil && err == nil
}
