package sandbox

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Folder is a hidden folder in which all of a user's servers keep the writes of the commands that run.
type Folder string

const journalName = "journal"

func (f Folder) pending() string { return filepath.Join(string(f), "pending") }

func folderLock(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }

// Recover tidies up after the commands whose servers were killed, and says what that changed in a tree.
func (f Folder) Recover() ([]string, error) {
	if !exists(string(f)) {
		return nil, nil
	}
	return f.locked(func() error { return nil })
}

// locked recovers, and then calls do while no other command starts or has its writes carried over.
func (f Folder) locked(do func() error) (notes []string, err error) {
	if err := store.MakeDir(f.pending()); err != nil {
		return nil, err
	}
	lock := folderLock(string(f))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	f.removePlaceholders()
	entries, err := os.ReadDir(f.pending())
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		orphan := claimOf(filepath.Join(f.pending(), e.Name()))
		if free, _ := orphan.lock.TryLock(); !free {
			continue
		}
		if j, err := loadJournal(orphan.journal()); err == nil {
			notes = append(notes, j.resume()...)
		} else if !errors.Is(err, fs.ErrNotExist) {
			const next = "Check the tree for .refine-tui-* files, then delete it."
			notes = append(notes, fmt.Sprintf("%s cannot be read (%v). %s", orphan.journal(), err, next))
		}
		orphan.release()
	}
	return notes, do()
}

// claim is one command's folder, which is locked for as long as its server lives.
type claim struct {
	dir  string
	lock *flock.Flock
}

func claimOf(dir string) claim { return claim{dir, folderLock(dir)} }

func (f Folder) claim() (claim, []string, error) {
	c := claimOf(filepath.Join(f.pending(), rand.Text()[:12]))
	notes, err := f.locked(func() error {
		if err := os.Mkdir(c.dir, 0o700); err != nil {
			return err
		}
		return c.lock.Lock()
	})
	return c, notes, err
}

func (c claim) journal() string { return filepath.Join(c.dir, journalName) }

func (c claim) release() {
	if !exists(c.journal()) {
		_ = removeAll(c.dir) // if it stays, the next command tries again
	}
	_ = c.lock.Close()
}

// removePlaceholders removes the empty stand-ins that a killed server of the first release left in a tree, and listed here.
func (f Folder) removePlaceholders() {
	entries, _ := os.ReadDir(string(f))
	for _, e := range entries {
		id, isList := strings.CutSuffix(filepath.Join(string(f), e.Name()), ".json")
		if !isList {
			continue
		}
		alive := flock.New(id + ".lock")
		var list struct{ Placeholders []string }
		if free, _ := alive.TryLock(); !free {
			continue
		}
		_, _ = store.Load(id+".json", &list) // a damaged list names nothing
		for _, path := range slices.Backward(list.Placeholders) {
			name, s := filepath.Base(path), stampOf(path)
			if s.Mode.IsDir() || name == "commondir" && textOf(path) == ".\n" || name == "config.worktree" && s.Size == 0 {
				_ = os.Remove(path) // it fails for a folder that somebody has put something in
			}
		}
		_ = errors.Join(os.Remove(id+".json"), os.Remove(id+".lock"), alive.Close())
	}
}
