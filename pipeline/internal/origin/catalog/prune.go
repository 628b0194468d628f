package catalog

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// keepCopies is how long a draft that was turned down can still be taken up again and confirmed.
const keepCopies = 14 * 24 * time.Hour

// catalogCopy is a copy of a catalog's base, and the runs that are judged against it: a draft and its follow-ups.
type catalogCopy struct {
	states []run.State
	needed bool
	// skills are the folders of the runs' targets, without which their changes could no longer be shown.
	skills []string
}

// Tidy cuts each copy of a catalog that no run can still be confirmed from down to the skills that its runs change.
func (o Origin) Tidy(ledger origin.Ledger) error {
	if !o.Project.HasCatalog() {
		return nil
	}
	for root, c := range o.copies(ledger) {
		if !c.needed {
			_ = c.prune(root) // it only takes up room, and the next draft or request tries again
		}
	}
	return nil
}

// copies returns the whole copies, by their folders. In doubt there are none.
func (o Origin) copies(ledger origin.Ledger) map[string]*catalogCopy {
	refs, err := ledger.Known()
	if err != nil {
		return nil
	}
	refAt := map[run.State]model.RunRef{}
	for _, ref := range refs {
		refAt[o.Project.StateOf(ref)] = ref
	}
	copies := map[string]*catalogCopy{}
	for _, state := range run.StatesIn(o.Project.RunStates()) {
		b, err := state.Binding()
		b.Root = o.Project.Place.Current(b.Root) // our state may be inside a root that has moved
		_, isOurs := store.PathIn(o.Project.State, b.Root)
		if err != nil || b.Catalog == "" || b.Pruned || !isOurs || filepath.Base(b.Root) != string(run.BaseFolder) {
			continue
		}
		if copies[b.Root] == nil {
			copies[b.Root] = &catalogCopy{}
		}
		c, ref := copies[b.Root], refAt[state]
		c.states = append(c.states, state)
		c.needed = c.needed || mayConfirm(ledger, ref, state)
		if ref.ID == "" {
			continue
		}
		stored, err := run.ReadProposals(ref)
		c.needed = c.needed || err != nil
		for _, s := range stored {
			c.skills = append(c.skills, filepath.Join(b.Root, filepath.Dir(s.Proposal.TargetPath)))
		}
	}
	return copies
}

// mayConfirm takes the zero ref for a run whose folder is gone, or is not made yet.
func mayConfirm(ledger origin.Ledger, ref model.RunRef, state run.State) bool {
	info, err := os.Stat(string(state))
	isRecent := err != nil || time.Since(info.ModTime()) < keepCopies
	if ref.ID == "" {
		return isRecent
	}
	switch ledger.Summary(ref).State {
	case model.RunRequested:
		return false
	case model.RunClosed, model.RunDismissed, model.RunEmpty:
		return isRecent
	default:
		return true
	}
}

func (c *catalogCopy) prune(root string) error {
	for _, state := range c.states { // first, so that nothing is ever confirmed from half a copy
		b, err := state.Binding()
		if err != nil {
			return err
		}
		b.Pruned = true
		if err := state.Bind(b); err != nil {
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
