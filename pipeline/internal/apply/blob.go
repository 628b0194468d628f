package apply

import (
	"fmt"
	"path/filepath"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const blobDir = "blobs"

// Blob returns the content with that hash from a run's state folder. If that copy is damaged, one of the run's
// snapshots or targets will do: the hash vouches for the bytes, wherever they are.
func Blob(state run.State, hash model.Hash) (model.Content, error) {
	if hash == "" {
		return model.Content{}, nil
	}
	own := filepath.Join(string(state), blobName(hash))
	if content, ok := readCopy(own, hash); ok {
		return content, nil
	}
	records, _ := Records(state) // those that can be read are still worth trying
	for _, r := range records {
		for _, path := range r.otherCopies() {
			if content, ok := readCopy(path, hash); ok {
				return content, nil
			}
		}
	}
	return model.Content{}, fmt.Errorf("our copy %s is missing or damaged, and no snapshot has the same bytes; "+
		"restore it from a backup, or undo the change by hand", own)
}

func blobName(hash model.Hash) string { return filepath.Join(blobDir, filepath.Base(string(hash))) }

func readCopy(path string, hash model.Hash) (model.Content, bool) {
	content, err := store.Read(path, store.MaxFile)
	return content, err == nil && content.Hash() == hash
}

// otherCopies lists the files that may hold the same bytes as one of the record's blobs.
func (r *Record) otherCopies() (paths []string) {
	for _, f := range r.Files {
		paths = append(paths, f.pathIn(r.Root))
	}
	for _, e := range r.entries() {
		if e.Existed {
			paths = append(paths, filepath.Join(r.Run.Dir, snapshotDir, e.SnapshotFile))
		}
	}
	return paths
}
