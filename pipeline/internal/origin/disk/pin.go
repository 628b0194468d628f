package disk

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Write is a change that we made to a file, with a person's consent.
type Write struct {
	model.Change
	At time.Time
	// Interrupted marks one that may not have reached the file.
	Interrupted bool
}

// Pinned counts the files that got their first baseline from HEAD, and as they were found.
type Pinned struct{ Committed, Found int }

// Pin takes the first baselines of the project and of ~, unless it has them. earlier lists what we have written in the
// project, oldest first.
func (b *Baselines) Pin(earlier func() []Write) (count Pinned, err error) {
	if ls, err := b.load(); err != nil || ls.project.isPinned() && ls.personal.isPinned() {
		return count, err
	}
	at, s := now(), b.scan(true)
	disk, found := s.files, slices.Clone(s.followed)
	err = b.update(func(ls ledgers) {
		for _, name := range found {
			// What a project imports from ~ is first seen with that project.
			dir, _ := pluginOf(name)
			imported := !ls.project.isPinned() && dir == "" && !hosts.InPlace(name) && len(ls.personal.Files[name]) == 0
			if definition.IsPersonal(name) && (!ls.personal.isPinned() || imported) {
				ls.personal.add(name, disk.Read(name), version{At: at})
				count.Found++
			}
		}
		if !ls.personal.isPinned() {
			ls.personal.PinnedAt, ls.personal.Early = at, nil
		}
		if !ls.project.isPinned() {
			p := pinning{ledgers: ls, at: at, disk: disk, count: &count, writes: map[string][]Write{}}
			p.pinProject(b, slices.DeleteFunc(found, definition.IsPersonal), earlier())
		}
	})
	return count, err
}

// pinning is the taking of a project's first baselines.
type pinning struct {
	ledgers ledgers
	at      time.Time
	disk    snapshot.Snapshot
	count   *Pinned
	// committed has HEAD's side of the files that git follows.
	committed snapshot.Map
	checked   map[string]checkedSkill
	writes    map[string][]Write
}

func (p *pinning) pinProject(b *Baselines, names []string, earlier []Write) {
	l, repo := p.ledgers.project, b.repository()
	p.checked = b.checkedSkills()
	for _, w := range earlier {
		p.writes[w.Path] = append(p.writes[w.Path], w)
	}
	names = append(names, p.readHead(repo, names)...)
	for name := range p.checked {
		names = append(names, name)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		p.pin(name)
	}
	l.PinnedAt, l.Commit, l.Early = p.at, repo.head(), nil
}

// readHead fills committed, and returns the agent files of HEAD.
func (p *pinning) readHead(repo repository, found []string) []string {
	p.committed = snapshot.Map{}
	head, ok := repo.files(repo.head())
	if !ok {
		return nil
	}
	files := snapshot.Cached(checkout{repo, head, p.disk})
	inHead := gate.AgentFiles(files)
	var followed map[string]bool
	for _, name := range slices.Concat(found, inHead) {
		if _, done := p.committed[name]; done {
			continue
		}
		f, onDisk := files.Read(name), p.disk.Read(name)
		if f.Exists && f.Content == onDisk.Content && f.ID == onDisk.ID {
			p.committed[name] = onDisk // not every file system keeps the mode
			continue
		}
		if followed == nil && (!f.Exists || !onDisk.Exists) {
			followed, _ = repo.Followed(context.Background())
		}
		isFollowed, listed := followed[repo.prefix+name]
		if (isFollowed || !listed && f.Exists) && (f.Problem == "" || f.Problem == snapshot.Binary) {
			p.committed[name] = f
		}
	}
	return inHead
}

// checkout is a commit as git would write it here. It asks git only for the files that differ from those on disk.
type checkout struct {
	repo repository
	git.Files
	disk snapshot.Snapshot
}

// Read implements snapshot.Snapshot.
func (c checkout) Read(name string) snapshot.File {
	return c.repo.checkedOut(c.Entry(name), c.disk.Read(name))
}

func (p *pinning) pin(name string) {
	l, onDisk := p.ledgers.project, p.disk.Read(name)
	review := version{At: p.at, Worktree: p.ledgers.worktree}
	first, isCommitted := p.committed[name]
	writes := p.writes[name]
	switch checked, wasChecked := p.checked[name]; {
	case wasChecked && (onDisk.Exists || filepath.IsAbs(name)):
		first, review.At = checked.fileLike(onDisk), checked.At
		writes = slices.DeleteFunc(writes, func(w Write) bool { return w.At.Before(checked.At) })
	case isCommitted && first == onDisk:
		p.count.Committed++
		writes = nil
	case isCommitted:
		p.count.Committed++
		if first.Exists {
			l.add(name, first, review)
		}
		writes = append(p.early(name), writes...)
	case !onDisk.Exists:
		return
	case len(writes) > 0:
		writes = writes[len(writes)-1:]
		first, review.At = snapshot.File{Content: writes[0].Before, Kind: onDisk.Kind}, writes[0].At
	default:
		p.count.Found++
		first = onDisk
	}
	for _, w := range writes {
		if !w.Interrupted || onDisk.Content != w.Before {
			first = carry(w.Change, first)
		}
	}
	if first.Hash() != l.latest(name, review.Worktree).Hash {
		l.add(name, first, review)
	}
}

func (p *pinning) early(name string) (writes []Write) {
	l := p.ledgers.project
	for _, w := range l.Early {
		if w.Name == name {
			writes = append(writes, Write{Change: model.Change{Before: l.file(w.Before).Content, After: l.file(w.After).Content}})
		}
	}
	return writes
}

// carry makes a write of ours in a baseline. So the write vouches for no edit that came before it.
func carry(write model.Change, baseline snapshot.File) snapshot.File {
	carried, err := patch.Carry(write.Before, write.After, baseline.Content)
	switch {
	case err != nil || baseline.Problem != "":
		return baseline
	case !carried.Exists:
		return snapshot.File{}
	}
	return snapshot.FileOf(baseline.Kind, carried.Text)
}

// checkedSkill is what the re-check of release 14e7508 kept of a skill.
type checkedSkill struct {
	At   time.Time `json:"at"`
	Text []byte    `json:"text"`
}

// fileLike undoes the decoding of the text, as far as the file on disk shows how.
func (s checkedSkill) fileLike(onDisk snapshot.File) snapshot.File {
	if onDisk.Exists && store.Decode(onDisk.Text) == string(s.Text) {
		return onDisk
	}
	return snapshot.FileOf(onDisk.Kind, string(s.Text))
}

// checkedSkills reads those by their names, or outside the project by their paths.
func (b *Baselines) checkedSkills() map[string]checkedSkill {
	var stored struct {
		Skills map[string]checkedSkill `json:"skills"`
	}
	_, _ = store.Load(filepath.Join(b.project.State, "recheck", "baselines.json"), &stored) // the re-check reports damage
	skills := map[string]checkedSkill{}
	for path, skill := range stored.Skills {
		path = b.project.Place.Current(path)
		if name, inside := store.PathIn(b.project.Root, path); inside {
			path = name
		}
		if skill.Text != nil {
			skills[path] = skill
		}
	}
	return skills
}
