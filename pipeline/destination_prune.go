package pipeline

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
)

// keepCopies is how long a draft that was turned down can still be taken up again and confirmed.
const keepCopies = 14 * 24 * time.Hour

// catalogCopy is a copy of a catalog's base, and the runs that are judged against it: a draft and its follow-ups.
type catalogCopy struct {
	states []string
	needed bool
	// skills are the folders of the runs' targets, without which their changes could no longer be shown.
	skills []string
}

// pruneCopies cuts each copy of a catalog that no run can still be confirmed from down to the skills that its runs change.
func (w *Workspace) pruneCopies() error {
	refs, err := w.knownRefs()
	if err != nil {
		return err
	}
	refAt := map[string]model.RunRef{}
	for _, ref := range refs {
		refAt[w.stateOf(ref)] = ref
	}
	copies := map[string]*catalogCopy{}
	for _, state := range foldersIn(filepath.Join(w.state, "runs")) {
		d, err := w.destinationIn(state)
		if err != nil || d.Catalog == "" || d.Pruned || !strings.HasSuffix(d.Root, "/"+baseDir) || !w.isOurs(d.Root) {
			continue
		}
		if copies[d.Root] == nil {
			copies[d.Root] = &catalogCopy{}
		}
		c := copies[d.Root]
		c.states = append(c.states, state)
		ref, exists := refAt[state]
		c.needed = c.needed || w.mayConfirm(ref, state)
		if exists {
			stored, err := readProposals(ref)
			c.needed = c.needed || err != nil
			for _, s := range stored {
				c.skills = append(c.skills, filepath.Join(d.Root, filepath.Dir(s.Proposal.TargetPath)))
			}
		}
	}
	for root, c := range copies {
		if !c.needed {
			err = errors.Join(err, w.prune(root, c))
		}
	}
	return err
}

func (w *Workspace) isOurs(path string) bool {
	_, inside := pathIn(w.state, path)
	return inside
}

// mayConfirm takes the zero ref for a run whose folder is gone, or is not made yet.
func (w *Workspace) mayConfirm(ref model.RunRef, state string) bool {
	info, err := os.Stat(state)
	isRecent := err != nil || time.Since(info.ModTime()) < keepCopies
	if ref.ID == "" {
		return isRecent
	}
	switch w.summarise(ref).State {
	case model.RunRequested:
		return false
	case model.RunClosed, model.RunDismissed, model.RunEmpty:
		return isRecent
	default:
		return true
	}
}

func (w *Workspace) prune(root string, c *catalogCopy) error {
	for _, state := range c.states { // first, so that nothing is ever confirmed from half a copy
		d, err := w.destinationIn(state)
		if err != nil {
			return err
		}
		d.Pruned = true
		if err := d.save(state); err != nil {
			return err
		}
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		leadsToSkill := func(skill string) bool { return strings.HasPrefix(skill, path+"/") }
		switch {
		case err != nil:
			return err
		case slices.Contains(c.skills, path):
		case path == root || slices.ContainsFunc(c.skills, leadsToSkill):
			return nil
		default:
			err = os.RemoveAll(path)
		}
		if err == nil && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
}
