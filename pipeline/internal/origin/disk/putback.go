package disk

import (
	"fmt"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// PutBack is the write that brings a file back to what was last reviewed.
type PutBack struct {
	model.Change
	// Executable is set if the mode must change too.
	Executable *bool
	// Unexplained marks a change that no agent's turn accounts for in full, so that it may be the person's own.
	Unexplained bool
	// Obstacle says why it cannot be done, and what to do instead.
	Obstacle string
}

// PutBack works out how to put back one of the changes that wait. FindAuthors must have looked.
func (r *Run) PutBack(name string) PutBack {
	all, _ := r.content() // the run has been judged
	c := r.change(name)
	back := PutBack{Change: model.Change{Path: name, Before: c.After.Content, After: c.Before.Content}}
	back.Unexplained = !r.origin.authorOf(c).Explains
	if c.Before.Exists && c.Before.Kind != c.After.Kind {
		back.Executable = new(c.Before.Kind == snapshot.Executable)
	}
	l, _ := all.look.ledgers.of(name)
	switch dir, _ := pluginOf(name); {
	case dir != "":
		back.Obstacle = "A plugin's files are never rewritten. To turn it off, " + all.look.disk.plugins[dir].Disable
	case c.Before.Kind >= snapshot.Link || c.After.Kind >= snapshot.Link:
		back.Obstacle = fmt.Sprintf("%s is or was a link, which only you can put back", name)
	case c.Before.Problem != "":
		back.Obstacle = fmt.Sprintf("There is no copy of %s to put back (%s); restore it yourself", name, c.Before.Problem)
	case !c.Before.Exists && !hosts.InPlace(name) && c.ChangedAt.Before(l.PinnedAt):
		back.Obstacle = fmt.Sprintf("%s was there before any agent file named it, so it is not deleted", name)
	case c.After.Problem != "":
		var err error
		if back.Before, err = store.Read(r.origin.path(name), store.MaxFile); err != nil || back.Before.Hash() != c.After.ID {
			back.Obstacle = fmt.Sprintf("No snapshot can be taken of %s (%s); put it back yourself", name, c.After.Problem)
		}
	}
	return back
}
