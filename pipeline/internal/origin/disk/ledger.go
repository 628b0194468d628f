package disk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// The texts of all versions share one file, which only grows, so that a first start with thousands syncs once.
const ledgerFile, textsFile, lockFile = "baselines.json", "texts", "lock"

// ledger is all that a person has reviewed in one project, or under ~.
type ledger struct {
	Version int `json:"version"`
	// PinnedAt is zero until the first baselines are taken. Commit is what HEAD was then.
	PinnedAt time.Time `json:"pinnedAt,omitzero"`
	Commit   string    `json:"commit,omitempty"`
	// Files has the versions of each file, in the order of their review.
	Files map[string][]version `json:"files"`
	// Expected has what a write of ours that has not ended may leave in a file.
	Expected map[string]model.Hash `json:"expected,omitempty"`
	// Early has what init wrote before the first baselines were taken.
	Early []earlyWrite `json:"early,omitempty"`

	texts func() string
	// added is what saving appends to the texts.
	added strings.Builder
}

// version is a file as it was reviewed. One without a Hash is its absence.
type version struct {
	Hash    model.Hash    `json:"hash,omitempty"`
	Kind    snapshot.Kind `json:"kind,omitempty"`
	Problem string        `json:"problem,omitempty"`
	ID      model.Hash    `json:"id,omitempty"`
	Offset  int           `json:"offset,omitempty"`
	Size    int           `json:"size,omitempty"`
	At      time.Time     `json:"at,omitzero"`
	// Worktree names the linked work tree in which it was reviewed, and KeptIn the run that kept it.
	Worktree string `json:"worktree,omitempty"`
	KeptIn   string `json:"keptIn,omitempty"`
}

type earlyWrite struct {
	Name   string  `json:"name"`
	Before version `json:"before"`
	After  version `json:"after"`
}

func loadLedger(dir string) (*ledger, error) {
	l := &ledger{Version: store.Version, Files: map[string][]version{}, Expected: map[string]model.Hash{}}
	l.texts = sync.OnceValue(func() string {
		content, _ := store.Read(filepath.Join(dir, textsFile), store.NoLimit) // file tells of each text that is lost
		return content.Text
	})
	_, err := store.Load(filepath.Join(dir, ledgerFile), l)
	if err != nil && !errors.Is(err, store.ErrNewer) {
		err = fmt.Errorf("%w; restore it from a backup, or move it away to start again from the files as they are", err)
	}
	if l.Files == nil || l.Expected == nil {
		l.Files, l.Expected = map[string][]version{}, map[string]model.Hash{}
	}
	return l, err
}

// updateLedger lends the ledger in dir to change, and saves it if that alters it. Updates in parallel take turns.
func updateLedger(dir string, change func(*ledger)) error {
	lock := flock.New(filepath.Join(dir, lockFile))
	defer lock.Close()
	err := store.MakeDir(dir)
	if err == nil {
		err = lock.Lock()
	}
	if err != nil {
		return unsaved(dir, err)
	}
	l, err := loadLedger(dir)
	if err != nil {
		return err
	}
	before := store.Compact(l)
	change(l)
	after := store.Compact(l)
	if after == before {
		return nil
	}
	if err = l.saveTexts(dir); err == nil {
		err = store.WriteFile(filepath.Join(dir, ledgerFile), after, store.Private())
	}
	if err != nil {
		return unsaved(dir, err)
	}
	return nil
}

func unsaved(dir string, err error) error {
	return fmt.Errorf("cannot keep the reviewed files in %s: %w; make that folder writable", dir, store.Cause(err))
}

func (l *ledger) saveTexts(dir string) error {
	if l.added.Len() == 0 {
		return nil
	}
	f, err := os.OpenFile(filepath.Join(dir, textsFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteAt([]byte(l.added.String()), int64(len(l.texts())))
	return errors.Join(err, f.Sync(), f.Close())
}

func (l *ledger) isPinned() bool { return !l.PinnedAt.IsZero() }

// file returns the file that a version stands for.
func (l *ledger) file(v version) snapshot.File {
	if v.Hash == "" {
		return snapshot.File{}
	}
	f := snapshot.File{Content: model.Present(""), Kind: v.Kind, Problem: v.Problem, ID: v.ID}
	texts, start := l.texts(), v.Offset
	if start >= len(texts) {
		texts, start = l.added.String(), start-len(texts)
	}
	if start >= 0 && v.Size >= 0 && start+v.Size <= len(texts) {
		f.Text = texts[start : start+v.Size]
	}
	if f.Hash() != v.Hash {
		return snapshot.File{Content: model.Present(""), Problem: "our copy of it is damaged", ID: v.Hash}
	}
	return f
}

// store makes a version of a file.
func (l *ledger) store(f snapshot.File) version {
	v := version{Hash: f.Hash(), Kind: f.Kind, Problem: f.Problem, ID: f.ID}
	if f.Text != "" {
		v.Offset, v.Size = len(l.texts())+l.added.Len(), len(f.Text)
		l.added.WriteString(f.Text)
	}
	return v
}

// add makes f the latest reviewed version of a file. From review it takes when, where and in which run.
func (l *ledger) add(name string, f snapshot.File, review version) {
	v := l.store(f)
	v.At, v.Worktree, v.KeptIn = review.At, review.Worktree, review.KeptIn
	l.Files[name] = append(l.Files[name], v)
	delete(l.Expected, name)
}

// forget drops some versions of a file.
func (l *ledger) forget(name string, drop func(version) bool) {
	if l.Files[name] = slices.DeleteFunc(l.Files[name], drop); len(l.Files[name]) == 0 {
		delete(l.Files, name)
	}
}

// latest returns the last version that was reviewed in a work tree, or with none there the last of all.
func (l *ledger) latest(name, worktree string) (last version) {
	for _, v := range l.Files[name] {
		if v.Worktree == worktree || last.Worktree != worktree || last.At.IsZero() {
			last = v
		}
	}
	return last
}

// rank says how late a file with that hash was reviewed, or -1 if it never was.
func (l *ledger) rank(name string, hash model.Hash) int {
	for i, v := range slices.Backward(l.Files[name]) {
		if v.Hash == hash {
			return i
		}
	}
	return -1
}
