package pipeline

import (
	"slices"

	"github.com/refine-tui/refine-tui/model"
)

// worktrees returns the other work trees of the root's repository, for reading their history.
func (w *Workspace) worktrees() (others []*Workspace) {
	for _, place := range w.place.Worktrees() {
		other := *w
		other.root, other.state, other.place = place.Path, place.State, place
		other.sessions, other.hermes = nil, hermesQueue{}
		others = append(others, &other)
	}
	return others
}

// RepositoryHistory is History with the events of the repository's other work trees.
func (w *Workspace) RepositoryHistory() ([]model.Event, error) {
	events, err := w.History()
	for _, other := range w.worktrees() {
		for _, e := range other.events() { // what is damaged there is reported there
			e.Worktree = other.root
			events = append(events, e)
		}
	}
	slices.SortStableFunc(events, func(a, b model.Event) int { return a.At.Compare(b.At) })
	return events, err
}

// stateOfEvent returns the state folder of an event's run, which may be another work tree's.
func (w *Workspace) stateOfEvent(e model.Event) string {
	if e.Worktree == "" {
		return w.stateOf(e.RunRef)
	}
	for _, other := range w.worktrees() {
		if state := other.stateOf(e.RunRef); other.root == e.Worktree && !isAbsent(state) {
			return state
		}
	}
	return w.stateOf(e.RunRef)
}

// checkWorktrees refuses a run that was applied in another work tree, and names that.
func (w *Workspace) checkWorktrees(id string) error {
	for _, other := range w.worktrees() {
		if slices.ContainsFunc(other.recorded(other.stateDirs()), func(ref model.RunRef) bool { return ref.ID == id }) {
			return refuse("run %s was applied in the work tree %s, not in this one; pass that as --root", id, other.root)
		}
	}
	return nil
}
