package apply

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

var errRaced = errors.New("something else changed it just now")

// swap changes one file by trading it for a spare beside it. Editors do not take our lock, so nothing is overwritten:
// what a swap displaces is looked at afterwards, and deleted only if it is what we expected.
type swap struct {
	*folder
	name          string
	before, after model.Content
	attrs         store.Attrs
	// target is the name that a person knows the file by, if that is not name. newMode replaces even equal bytes.
	target  string
	newMode bool
	// applyID is in the spares' names. All moves of an apply use the same, so each clears what a killed one left.
	applyID string
	// recorded holds the hashes of the versions that we keep a copy of. It is nil for a file that no person edits.
	recorded map[model.Hash]bool

	swapped bool
	// rescued is the name under which sweep kept somebody's save.
	rescued string
}

func (s *swap) beside(suffix string) string {
	return filepath.Join(filepath.Dir(s.name), fmt.Sprintf(".refine-%s-%.8s.%s", s.applyID, model.HashOf(s.name), suffix))
}

// draft is where bytes are written. They become the spare only when whole, so a spare that we do not know is a save.
func (s *swap) draft() string { return s.beside("new") }
func (s *swap) spare() string { return s.beside("spare") }

func (s *swap) isIdle() bool { return s.before == s.after && !s.newMode }

func (s *swap) prepare() error {
	if err := s.sweep(); err != nil || s.isIdle() || !s.after.Exists {
		return err
	}
	return s.writeSpare(s.after)
}

func (s *swap) writeSpare(content model.Content) error {
	if err := s.writeDraft(content); err != nil {
		return err
	}
	return s.Rename(s.draft(), s.spare())
}

func (s *swap) writeDraft(content model.Content) error {
	for _, dir := range missingDirs(s.path, s.name) {
		s.made, s.dirty[filepath.Dir(dir)] = append(s.made, dir), true
		if err := s.Mkdir(dir, 0o777); err != nil {
			return err
		}
	}
	if err := s.Create(s.draft(), content.Text, s.attrs); err != nil {
		return err
	}
	return s.Sync(s.draft())
}

func (s *swap) read(name string) (model.Content, error) {
	return store.Read(filepath.Join(s.path, name), store.NoLimit)
}

func (s *swap) holds(name string, content model.Content) bool {
	found, err := s.read(name)
	return err == nil && found == content
}

func (s *swap) perform() error {
	if s.isIdle() {
		return nil
	}
	if err := s.trade(s.before, s.after); err != nil {
		return err
	}
	s.swapped = true
	return s.checkDisplaced()
}

func (s *swap) checkDisplaced() error {
	if s.swapped && !s.holds(s.spare(), s.before) {
		return errRaced
	}
	return nil
}

// putBack returns the displaced file to its place. If ours has been edited since, only a rollback can keep that edit.
func (s *swap) putBack() error {
	if !s.swapped {
		return nil
	}
	return s.trade(s.after, s.before)
}

// trade makes the file and the spare change places. The file must hold from, and either may not exist.
func (s *swap) trade(from, to model.Content) (err error) {
	if !s.holds(s.name, from) {
		return errRaced
	}
	s.dirty[filepath.Dir(s.name)] = true
	switch {
	case !to.Exists:
		err = s.Rename(s.name, s.spare())
	case !from.Exists:
		err = s.RenameNew(s.spare(), s.name)
	default:
		err = s.Exchange(s.spare(), s.name)
	}
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return s.tradeByCopy(from)
	case errors.Is(err, fs.ErrExist), errors.Is(err, fs.ErrNotExist):
		return errRaced
	}
	return err
}

// tradeByCopy is for a file system, such as NFS, that can only rename over a file.
func (s *swap) tradeByCopy(from model.Content) error {
	if from.Exists {
		if err := s.writeDraft(from); err != nil {
			return err
		}
	}
	if !s.holds(s.name, from) {
		return errRaced
	}
	if err := s.Rename(s.spare(), s.name); err != nil || !from.Exists {
		return err
	}
	s.swapped = true // even if the next step fails
	return s.Rename(s.draft(), s.spare())
}

// renewSpare writes the old bytes again if tidying has removed them, so that an undo that cannot end does not begin.
func (s *swap) renewSpare() error {
	if !s.swapped || !s.before.Exists || s.has(s.spare()) || !s.holds(s.name, s.after) {
		return nil
	}
	if err := s.sweep(); err != nil {
		return err
	}
	return s.writeSpare(s.before)
}

// sweep removes what stands beside the file. A spare that holds a save, as it can after a kill, gets a visible name.
func (s *swap) sweep() error {
	if s.has(s.spare()) && s.recorded != nil {
		if content, err := s.read(s.spare()); err != nil || !s.recorded[content.Hash()] {
			rescued := fmt.Sprintf("%s.saved-%.8s", s.name, content.Hash())
			s.dirty[filepath.Dir(s.name)] = true
			if err := s.Rename(s.spare(), rescued); err != nil {
				return err
			}
			s.rescued = s.target + strings.TrimPrefix(rescued, s.name)
		}
	}
	for _, name := range []string{s.draft(), s.spare(), s.beside("old")} { // release 14e7508 made the last
		if s.has(name) {
			s.dirty[filepath.Dir(name)] = true
			if err := s.Remove(name); err != nil {
				return err
			}
		}
	}
	return nil
}
