package disk

import (
	"os"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
)

// Change is a file that differs from what was last reviewed.
type Change struct {
	Name          string
	Before, After snapshot.File
	// ReviewedAt is when Before was, and ChangedAt the file's own time, which is zero if it is gone.
	ReviewedAt, ChangedAt time.Time
}

// Hash identifies both sides.
func (c Change) Hash() model.Hash {
	return model.HashOf(string(c.Before.Hash() + " " + c.After.Hash()))
}

// at is about when it was made. A file can be older than its change, but the review before it cannot be newer.
func (c Change) at() time.Time {
	return slices.MaxFunc([]time.Time{c.ChangedAt, c.ReviewedAt}, time.Time.Compare)
}

// look is one comparison of the disk with the baselines.
type look struct {
	ledgers ledgers
	disk    live
	after   snapshot.Snapshot
	before  reviewed
	// followed lists the agent files on disk, and changes the files that wait. Both are in order.
	followed []string
	changes  []Change
}

// look writes nothing. Before the first baselines are taken, nothing waits.
func (b *Baselines) look() (*look, error) {
	ls, err := b.load()
	if err != nil || !ls.project.isPinned() && !ls.personal.isPinned() {
		return &look{ledgers: ls, before: reviewed{ls, snapshot.Map{}}, after: snapshot.Map{}}, err
	}
	return b.compare(ls, b.scan(ls.project.isPinned()), func(string) bool { return true }), nil
}

// compare looks at those files of a scan and of the ledgers that count.
func (b *Baselines) compare(ls ledgers, s scan, counts func(name string) bool) *look {
	k := &look{ledgers: ls, disk: s.disk, before: reviewed{ls, snapshot.Map{}}, after: s.files, followed: s.followed}
	differing := k.differing(counts)
	b.repository().rebase(k, differing)
	for _, name := range k.unseen(differing) {
		c := Change{Name: name, Before: k.before.Read(name), After: k.after.Read(name), ReviewedAt: ls.latest(name).At}
		if l, _ := ls.of(name); c.ReviewedAt.IsZero() {
			c.ReviewedAt = l.PinnedAt
		}
		if info, err := os.Lstat(b.pathIn(k.disk, name)); err == nil {
			c.ChangedAt = info.ModTime().UTC()
		}
		k.changes = append(k.changes, c)
	}
	return k
}

// pathIn is path for a name that may be a plugin's.
func (b *Baselines) pathIn(disk live, name string) string {
	if dir, rest := pluginOf(name); dir != "" {
		return disk.plugins[dir].Dir + "/" + rest
	}
	return b.path(name)
}

// differing lists the agent files, of either side, that are not as they were last reviewed.
func (k *look) differing(counts func(name string) bool) (differing []string) {
	names := slices.DeleteFunc(slices.Concat(k.followed, k.ledgers.names()), func(name string) bool { return !counts(name) })
	slices.Sort(names)
	names = slices.Compact(names)
	isAgentFile := lazySet(func() []string { return k.followed })
	wasAgentFile := lazySet(func() []string { return agentFiles(k.before.snapshot()) })
	for i, differs := range parallel.Map(names, func(name string) bool {
		if l, _ := k.ledgers.of(name); !l.isPinned() {
			return false
		}
		if dir, _ := pluginOf(name); dir != "" && k.disk.plugins[dir].files == nil {
			return false // it has been removed or disabled, which is how a person turns a plugin down
		}
		return k.after.Read(name).Hash() != k.ledgers.latest(name).Hash && (isAgentFile(name) || wasAgentFile(name))
	}) {
		if differs {
			differing = append(differing, names[i])
		}
	}
	return differing
}

// unseen returns those of some files that a person must be asked about. The others count as their own baselines.
func (k *look) unseen(names []string) (waiting []string) {
	var familiar []string
	for _, name := range names {
		l, _ := k.ledgers.of(name)
		file := k.after.Read(name)
		expected, isExpected := l.Expected[name]
		switch rank := l.rank(name, file.Hash()); {
		case file == k.before.Read(name):
		case isExpected && expected == file.Hash(), rank >= 0 && rank == len(l.Files[name])-1 && k.ledgers.latest(name).Hash != file.Hash():
			k.before.instead[name] = file // we are writing it, or it was reviewed last in another work tree
		case rank >= 0 && file.Exists:
			familiar = append(familiar, name)
		default:
			waiting = append(waiting, name)
		}
	}
	if len(familiar) == 0 {
		return waiting
	}
	for i, item := range k.sides().Judge(familiar) {
		if name := familiar[i]; item.Verdict.Has(model.Power) {
			waiting = append(waiting, name)
		} else {
			k.before.instead[name] = k.after.Read(name)
		}
	}
	slices.Sort(waiting)
	return waiting
}

func (k *look) sides() gate.Comparison {
	return gate.Comparison{Before: k.before.snapshot(), After: k.after}
}
