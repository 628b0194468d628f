package sandbox

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// swap replaces, creates or removes one path with a single rename.
type swap struct {
	Path string
	// Aside is a name beside Path. It holds what is new before the swap, and what is old after it.
	Aside string
	// Old is all that the swap may displace.
	Old stamps
	// New is the inode of what comes in its place, or 0 for a removal.
	New uint64

	source string
}

func (s swap) isDone() bool {
	if s.New == 0 {
		return exists(s.Aside)
	}
	return stampOf(s.Aside).Inode != s.New
}

// flip makes the swap, or takes it back. It overwrites nothing.
func (s swap) flip() error {
	switch {
	case s.New != 0 && len(s.Old) > 0:
		return store.Exchange(s.Aside, s.Path)
	case exists(s.Aside):
		return store.RenameNew(s.Aside, s.Path)
	}
	return store.RenameNew(s.Path, s.Aside)
}

// finish makes the swap if it is not made, unless somebody has changed what it displaces.
func (s swap) finish() error {
	changed := fmt.Errorf("%s was changed by someone else meanwhile", s.Path)
	if !s.isDone() {
		if !maps.Equal(scan(s.Path), s.Old) {
			return changed
		}
		if err := s.flip(); err != nil {
			return err
		}
	}
	if !maps.Equal(scan(s.Aside), s.Old) { // a save came between the look and the rename
		return errors.Join(changed, s.flip())
	}
	return nil
}

// folderMode is a change of a folder's mode. Old is 0 for a new folder.
type folderMode struct {
	Path     string
	Old, New fs.FileMode
}

// journal carries a command's changes into the real trees. It is on disk meanwhile, since the server may be killed.
type journal struct {
	Version int
	Swaps   []swap
	Modes   []folderMode
	// Swapping is set from when all that is new lies aside, until all is in place. At other times, what lies aside is waste.
	Swapping bool

	file string
}

func (j *journal) save(swapping bool) error {
	j.Version, j.Swapping = store.Version, swapping
	var encoded strings.Builder
	if err := gob.NewEncoder(&encoded).Encode(j); err != nil { // JSON would alter a name that is not UTF-8
		return err
	}
	return store.WriteFile(j.file, encoded.String(), store.Private())
}

func loadJournal(file string) (*journal, error) {
	encoded, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	j := &journal{file: file}
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(j); err != nil {
		return nil, err
	}
	if j.Version > store.Version {
		return nil, errors.New("a later release wrote it")
	}
	return j, nil
}

// carry makes all the changes, or none. mv is the program, which crosses file systems.
func (j *journal) carry(mv string) error {
	err := j.stage(mv)
	for i := 0; err == nil && i < len(j.Swaps); i++ {
		err = j.Swaps[i].finish()
	}
	if err == nil {
		j.setModes()
	} else if undoErr := j.undo(); undoErr != nil {
		return fmt.Errorf("%w; a part stays in place, and the next command completes it: %w", err, undoErr)
	}
	j.tidy()
	return err
}

// stage puts all that is new beside its place, where a lack of space or of rights changes nothing.
func (j *journal) stage(mv string) error {
	for i := range j.Swaps {
		name := fmt.Sprintf(".refine-tui-%s-%d", filepath.Base(filepath.Dir(j.file)), i)
		j.Swaps[i].Aside = filepath.Join(filepath.Dir(j.Swaps[i].Path), name)
	}
	if err := j.save(false); err != nil {
		return err
	}
	for _, m := range j.Modes {
		if m.Old != 0 {
			if err := os.Chmod(m.Path, m.Old|0o700); err != nil {
				return err
			}
		}
	}
	for i, s := range j.Swaps {
		if s.source == "" {
			continue
		}
		if err := move(mv, s.source, s.Aside); err != nil {
			return fmt.Errorf("cannot write %s: %w", s.Path, store.Cause(err))
		}
		j.Swaps[i].New = stampOf(s.Aside).Inode
	}
	return j.save(true)
}

func move(mv, from, to string) error {
	if err := os.Rename(from, to); !errors.Is(err, syscall.EXDEV) {
		return err
	}
	if said, err := exec.Command(mv, "--", from, to).CombinedOutput(); err != nil { //nolint:noctx // it must finish
		return errors.New(strings.TrimSpace(string(said)))
	}
	return nil
}

func (j *journal) undo() (err error) {
	for _, s := range slices.Backward(j.Swaps) {
		if j.Swapping && s.isDone() {
			err = errors.Join(err, s.flip())
		}
	}
	for _, m := range slices.Backward(j.Modes) {
		if m.Old != 0 {
			_ = os.Chmod(m.Path, m.Old) // it fails only where stage did
		}
	}
	return err
}

func (j *journal) setModes() {
	for _, m := range slices.Backward(j.Modes) {
		if isDir(m.Path) {
			_ = os.Chmod(m.Path, m.New) // stage has shown that the folder is ours
		}
	}
}

// tidy removes what lies aside, and then the journal. If it cannot, the next command tries again.
func (j *journal) tidy() {
	err := j.save(false)
	if err != nil && exists(j.file) {
		return
	}
	for _, s := range j.Swaps {
		err = errors.Join(err, removeAll(s.Aside))
	}
	if err == nil {
		_ = os.Remove(j.file)
	}
}

// resume completes what a killed server began. It goes forward, since somebody may have built on the part that arrived.
func (j *journal) resume() (notes []string) {
	if j.Swapping {
		notes = []string{"A server was killed while it carried over a command's writes. The rest are now in place."}
		for _, s := range j.Swaps {
			if err := s.finish(); err != nil {
				notes = append(notes, fmt.Sprintf("One was left out: %v.", err))
			}
		}
		j.setModes()
	}
	j.tidy()
	return notes
}
