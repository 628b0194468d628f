package run

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// RoomFile holds the room in which a run's proposals were deliberated.
const RoomFile = "deliberation.md"

// ReplaceProposals puts these texts in the place of all of a run's proposals, and room, which may be empty, in the
// place of its room. The gate's results go, being of the earlier set. If it fails, the run is as it was.
func ReplaceProposals(ref model.RunRef, proposals []string, room string) error {
	r := replacement{run: ref.Dir, staging: filepath.Join(ref.Dir, stagingPrefix+rand.Text())}
	err := r.stage(proposals, room)
	if err == nil {
		err = r.install()
	}
	if err != nil {
		err = fmt.Errorf("cannot write the proposals of run %s: %w", ref.ID, store.Cause(err))
		if undoErr := r.undo(); undoErr != nil {
			return fmt.Errorf("%w; its earlier files are in %s: %w", err, r.staging, undoErr)
		}
	} else {
		err = store.SyncDir(ref.Dir)
	}
	_ = os.RemoveAll(r.staging) // no reader looks at what may be left
	return err
}

// replacement moves files between a run and a staging folder, and can move them back.
type replacement struct {
	run, staging string
	moved        [][2]string
}

func (r *replacement) stage(proposals []string, room string) error {
	dir := filepath.Join(r.staging, ProposalsDir)
	if err := cmp.Or(os.Mkdir(r.staging, 0o700), os.Mkdir(dir, 0o777)); err != nil {
		return err
	}
	for i, text := range proposals {
		if err := store.WriteFile(filepath.Join(dir, ProposalName(i)), text, store.Attrs{}); err != nil {
			return err
		}
	}
	if room == "" {
		return nil
	}
	return store.WriteFile(filepath.Join(r.staging, RoomFile), room, store.Attrs{})
}

func (r *replacement) install() error {
	if err := cmp.Or(r.retire(ResultsFile), r.retire(RoomFile)); err != nil {
		return err
	}
	if err := r.bringIn(RoomFile); err != nil {
		return err
	}
	if store.Exchange(filepath.Join(r.staging, ProposalsDir), filepath.Join(r.run, ProposalsDir)) == nil {
		return nil
	}
	// Either there is no earlier set, or the file system cannot swap folders. A reader still never meets a mixed set.
	if err := r.retire(ProposalsDir); err != nil {
		return err
	}
	return r.bringIn(ProposalsDir)
}

func (r *replacement) retire(name string) error {
	return r.move(filepath.Join(r.run, name), filepath.Join(r.staging, "earlier-"+name))
}

func (r *replacement) bringIn(name string) error {
	return r.move(filepath.Join(r.staging, name), filepath.Join(r.run, name))
}

// move renames a file, if there is one.
func (r *replacement) move(from, to string) error {
	if _, err := os.Lstat(from); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	err := os.Rename(from, to)
	if err == nil {
		r.moved = append(r.moved, [2]string{from, to})
	}
	return err
}

func (r *replacement) undo() (err error) {
	for _, m := range slices.Backward(r.moved) {
		err = errors.Join(err, os.Rename(m[1], m[0]))
	}
	return err
}
