package store

import (
	"io/fs"
	"os"
	"syscall"
)

// Unsorted lists a folder in no order, which is quicker. One that cannot be read has none.
func Unsorted(dir string) []fs.DirEntry {
	f, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer f.Close()
	entries, _ := f.ReadDir(-1) // those before an error still count
	return entries
}
