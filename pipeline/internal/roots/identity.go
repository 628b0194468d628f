package roots

import (
	"os"
	"path/filepath"
	"slices"
)

// identity stays the same when a folder is renamed, and differs in a copy. The time of birth is a part of it because
// inodes are used again, and the device is not because its number can change at a restart.
type identity struct {
	Inode uint64 `json:"inode"`
	Born  int64  `json:"born"`
}

// known is false on a file system that records no time of birth.
func (id identity) known() bool { return id.Born != 0 }

func (id identity) isAt(path string) bool {
	found, _ := identify(path)
	return id.known() && found == id
}

func (id identity) isIn(dir string) bool {
	entries, _ := os.ReadDir(dir) // what cannot be listed is not found
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.IsDir() && id.isAt(filepath.Join(dir, e.Name())) })
}
