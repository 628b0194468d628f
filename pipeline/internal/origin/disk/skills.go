package disk

import (
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Skill is a definition that the re-check asks about. Its text is decoded.
type Skill struct {
	Path, Text string
	// Target is the name of a personal one, which a link may keep its path from telling.
	Target string
	// IsMerged marks a text that comes from a catalog's branch, and not from the file.
	IsMerged bool
	// IsRequested reports whether a pull request that a person opened leads from a text to this one.
	IsRequested func(from string) bool
}

// Baseline is the decoded text of a skill as it was last reviewed.
type Baseline struct {
	Text string
	At   time.Time
}

// Unreviewed returns, by path, the baselines of the skills that differ from theirs. A skill that has none, as it is new
// or no agent file of the project or the user, takes the text that it is first asked about with.
func (b *Baselines) Unreviewed(skills []Skill) (map[string]Baseline, error) {
	k, err := b.look()
	if err != nil {
		return nil, err
	}
	differing, first := map[string]Baseline{}, map[string]Skill{}
	for _, s := range skills {
		name, isFollowed := b.keyOf(k, s)
		at := slices.IndexFunc(k.changes, func(c Change) bool { return c.Name == name })
		if isFollowed && at < 0 {
			continue
		}
		if isFollowed && !k.changes[at].Before.Exists {
			name = s.Path // Review compares it with nothing until it is kept
		}
		f := k.before.Read(name)
		switch text := store.Decode(f.Text); {
		case f.Exists && text == s.Text:
		case !f.Exists || s.IsRequested(text):
			first[name] = s
		default:
			differing[s.Path] = Baseline{text, k.ledgers.latest(name).At}
		}
	}
	if len(first) == 0 {
		return differing, nil
	}
	return differing, b.update(func(ls ledgers) {
		for name, s := range first {
			ls.take(name, s, k.after)
		}
	})
}

// keyOf returns what the ledger calls a skill, and whether it is among the files whose changes wait in Review.
func (b *Baselines) keyOf(k *look, s Skill) (name string, isFollowed bool) {
	name, inside := store.PathIn(b.project.Root, s.Path)
	if s.Target != "" {
		name, inside = s.Target, false
	} else if !inside {
		name = b.NameOf(s.Path)
	}
	_, isFollowed = slices.BinarySearch(k.followed, name)
	if s.IsMerged || !inside && !isFollowed {
		return s.Path, false
	}
	return name, isFollowed
}

// take makes a skill's text its baseline, with the very bytes of its file where that has the text.
func (ls ledgers) take(name string, s Skill, disk snapshot.Snapshot) {
	f := disk.Read(name)
	if !f.Exists || store.Decode(f.Text) != s.Text {
		f = snapshot.File{Content: model.Present(s.Text)}
	}
	l, worktree := ls.of(name)
	l.add(name, f, version{At: now(), Worktree: worktree})
}

// MarkChecked makes a skill's text its baseline, since a person has read it.
func (b *Baselines) MarkChecked(s Skill) error {
	k, err := b.look()
	if err != nil {
		return err
	}
	name, _ := b.keyOf(k, s)
	return b.update(func(ls ledgers) { ls.take(name, s, k.after) })
}
