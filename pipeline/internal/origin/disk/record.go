package disk

import (
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
)

// Writing is a write of ours that is under way.
type Writing struct {
	baselines *Baselines
	changes   []model.Change
	// results has what becomes of the baselines.
	results snapshot.Map
}

// Begin comes before a write that a person has agreed to, so that the write is never taken for a change on disk,
// even after a kill. Each change's Path is the file's name. Unless what the files hold now isReviewed, an earlier edit
// to one goes on waiting.
func (b *Baselines) Begin(changes []model.Change, isReviewed bool) (Writing, error) {
	w := Writing{b, changes, snapshot.Map{}}
	k, err := b.look()
	if err != nil {
		return w, err
	}
	for _, c := range changes {
		baseline := k.before.Read(c.Path)
		if isReviewed || !slices.Contains(k.followed, c.Path) && !baseline.Exists {
			baseline = k.after.Read(c.Path)
		}
		if l, _ := k.ledgers.of(c.Path); l.isPinned() {
			w.results[c.Path] = carry(c, baseline)
		}
	}
	if len(w.results) == 0 {
		return w, nil
	}
	return w, b.update(func(ls ledgers) {
		for name, result := range w.results {
			l, _ := ls.of(name)
			l.Expected[name] = result.Hash()
		}
	})
}

// End moves the baselines along, if the write was made.
func (w Writing) End(made bool) error {
	if len(w.results) == 0 {
		return nil
	}
	disk := w.baselines.live()
	return w.baselines.update(func(ls ledgers) {
		for name, result := range w.results {
			l, worktree := ls.of(name)
			onDisk := disk.Read(name)
			if onDisk.Content == result.Content && !l.file(ls.latest(name)).Exists {
				result = onDisk // a file that comes back has the mode that it had
			}
			if made {
				l.add(name, result, version{At: now(), Worktree: worktree})
			} else if onDisk != result {
				delete(l.Expected, name)
			}
		}
	})
}

// Remember keeps those of the write's changes that have no baselines to move yet, for when the first are taken.
func (w Writing) Remember() error {
	if len(w.results) == len(w.changes) {
		return nil
	}
	return w.baselines.update(func(ls ledgers) {
		for _, c := range w.changes {
			if l, _ := ls.of(c.Path); l == ls.project && !l.isPinned() {
				before, after := l.store(snapshot.File{Content: c.Before}), l.store(snapshot.File{Content: c.After})
				l.Early = append(l.Early, earlyWrite{c.Path, before, after})
			}
		}
	})
}

// Doubt makes what some changes leave wait for a person, though those bytes have been reviewed before.
func (b *Baselines) Doubt(changes []model.Change) error {
	return b.update(func(ls ledgers) {
		for _, c := range changes {
			l, _ := ls.of(c.Path)
			delete(l.Expected, c.Path)
			if latest := ls.latest(c.Path); l.file(latest).Content != c.After {
				l.forget(c.Path, func(v version) bool { return l.file(v).Content == c.After })
			}
		}
	})
}

// keep makes some changes of a run the only ones that it has kept.
func (b *Baselines) keep(run string, all []Change, isKept func(i int) bool) error {
	return b.update(func(ls ledgers) {
		for i, c := range all {
			l, worktree := ls.of(c.Name)
			if !isKept(i) {
				l.forget(c.Name, func(v version) bool { return v.KeptIn == run })
				continue
			}
			if rank := l.rank(c.Name, c.After.Hash()); rank < 0 || l.Files[c.Name][rank].KeptIn != run {
				l.add(c.Name, c.After, version{At: now(), Worktree: worktree, KeptIn: run})
			}
		}
	})
}
