// Package disk is the origin of changes on disk: whatever differs, among the agent files of a project and of the
// user, from what a person last reviewed.
package disk

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/roots"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Baselines is what a person has reviewed: in a project and its work trees, and under ~. It is safe for concurrent use.
type Baselines struct {
	project *project.Project
	places  func() places
	loaded  watch.Memo[loaded]
	// followed has the agent files that the last look found.
	followed atomic.Pointer[[]string]
	held     atomic.Pointer[func() scan]
}

// places is where the two ledgers are.
type places struct {
	// main is the root of the project's main work tree, and worktree names ours if that is another.
	main     roots.Root
	worktree string
	personal string
}

func (at places) project() string { return filepath.Join(at.main.State, "disk") }

type loaded struct {
	ledger *ledger
	err    error
}

// NewBaselines returns the baselines of a project. It reads nothing yet.
func NewBaselines(p *project.Project) *Baselines {
	return &Baselines{project: p, places: sync.OnceValue(func() places { return placesOf(p) })}
}

func placesOf(p *project.Project) places {
	at := places{main: p.Place}
	if main := git.MainWorkTree(p.Root); main != p.Root {
		at.main = roots.Find(filepath.Dir(p.State), main, func(string, string) (string, bool) { return "", false })
		at.worktree = filepath.Base(git.DirsOf(p.Root).Own)
	}
	// A variable such as CLAUDE_CONFIG_DIR makes ~/.claude another folder, whose files are no change to the usual one's.
	var homes []string
	for _, h := range hosts.All() {
		if dir := hosts.PersonalPath(p.Env, h.Home); dir != p.Env.Expand(h.Home) && dir != "" {
			homes = append(homes, dir)
		}
	}
	at.personal = filepath.Join(p.StateHome(), "personal", roots.FolderFor(filepath.Join(append(homes, p.Env("HOME"))...)))
	return at
}

// ledgers are the project's and the personal one.
type ledgers struct {
	project, personal *ledger
	worktree          string
}

// of returns the ledger that holds a file, and the work tree that it is reviewed in from here.
func (ls ledgers) of(name string) (l *ledger, worktree string) {
	if definition.IsPersonal(name) {
		return ls.personal, ""
	}
	return ls.project, ls.worktree
}

func (ls ledgers) latest(name string) version {
	l, worktree := ls.of(name)
	return l.latest(name, worktree)
}

// names lists the files that were there when they were last reviewed.
func (ls ledgers) names() (names []string) {
	for _, l := range []*ledger{ls.project, ls.personal} {
		for name := range l.Files {
			if !filepath.IsAbs(name) && ls.latest(name).Hash != "" {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}

// load returns the ledgers for reading.
func (b *Baselines) load() (ledgers, error) { return b.loadWith(&b.loaded) }

func (b *Baselines) loadWith(memo *watch.Memo[loaded]) (ledgers, error) {
	get := func(dir string) loaded {
		return memo.Get(dir, watch.StampOf(filepath.Join(dir, ledgerFile)), func() loaded {
			l, err := loadLedger(dir)
			return loaded{l, err}
		})
	}
	at := b.places()
	own, personal := get(at.project()), get(at.personal)
	return ledgers{own.ledger, personal.ledger, at.worktree}, cmp.Or(own.err, personal.err)
}

// update lends both ledgers to change, and saves what it alters.
func (b *Baselines) update(change func(ledgers)) error {
	at := b.places()
	at.main.Claim()
	var inner error
	outer := updateLedger(at.project(), func(own *ledger) {
		inner = updateLedger(at.personal, func(personal *ledger) { change(ledgers{own, personal, at.worktree}) })
	})
	return cmp.Or(inner, outer)
}

// path returns where a file of the project or of the user's is.
func (b *Baselines) path(name string) string {
	if definition.IsPersonal(name) {
		return hosts.PersonalPath(b.project.Env, name)
	}
	return filepath.Join(b.project.Root, name)
}

// NameOf returns the name of the file at a path, or "" if it is neither the project's nor in a host's own folder.
func (b *Baselines) NameOf(path string) string {
	for usual, dir := range hosts.Homes(b.project.Env) {
		if rest, inside := store.PathIn(dir, path); inside && hosts.InPlace(usual+"/"+rest) {
			return usual + "/" + rest
		}
	}
	if name, inside := store.PathIn(b.project.Root, path); inside {
		return name
	}
	return ""
}

func now() time.Time { return time.Now().UTC() }
