package apply

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// transaction swaps files in stages, each durable before the next. The new bytes of a stage are put beside their files
// before the first is swapped, and the old files stay beside them until the end. So undoing takes only renames, which
// work on a full disk.
type transaction struct {
	open    func(dir string) (store.Disk, error)
	folders []*folder
	stages  [][]*swap
}

// folder is a tree that the transaction writes in.
type folder struct {
	store.Disk
	path string
	// prune lists the folders to remove at the end if they are empty, and made those that the transaction made.
	prune, made []string
	// dirty holds the folders whose lists of names are not yet durable.
	dirty map[string]bool
}

func (t *transaction) folder(path string) (*folder, error) {
	if i := slices.IndexFunc(t.folders, func(f *folder) bool { return f.path == path }); i >= 0 {
		return t.folders[i], nil
	}
	disk, err := t.open(path)
	if err != nil {
		return nil, err
	}
	f := &folder{Disk: disk, path: path, dirty: map[string]bool{}}
	t.folders = append(t.folders, f)
	return f, nil
}

func (t *transaction) close() {
	for _, f := range t.folders {
		_ = f.Close() // nothing is buffered
	}
}

func (t *transaction) run() error {
	for _, stage := range t.stages {
		for _, do := range []func(*swap) error{(*swap).prepare, (*swap).perform} {
			if err := each(stage, do); err != nil {
				return err
			}
		}
		// An editor that opened a file before the swap writes to the displaced one, so look at those once more.
		if err := cmp.Or(t.sync(), each(stage, (*swap).checkDisplaced)); err != nil {
			return err
		}
	}
	if err := t.tidy(func(f *folder) []string { return f.prune }); err != nil {
		return err
	}
	_ = t.sync() // every swap is durable, and the spares that would undo it are gone; at worst a crash brings one back
	return nil
}

func each(swaps []*swap, do func(*swap) error) error {
	for _, s := range swaps {
		if err := do(s); err != nil {
			return fmt.Errorf("cannot write %s: %w", cmp.Or(s.target, s.name), store.Cause(err))
		}
	}
	return nil
}

func (f *folder) has(name string) bool {
	_, err := os.Lstat(filepath.Join(f.path, name))
	return err == nil
}

// undo puts every file back, even on a disk that cannot sync. If it returns nil, that is durable too.
func (t *transaction) undo() error {
	if err := each(slices.Concat(t.stages...), (*swap).renewSpare); err != nil {
		return err
	}
	var syncErr error
	for _, stage := range slices.Backward(t.stages) {
		if err := each(stage, (*swap).putBack); err != nil {
			return err
		}
		syncErr = cmp.Or(syncErr, t.sync())
	}
	return cmp.Or(t.tidy(func(f *folder) []string { return f.made }), syncErr, t.sync())
}

// rescued returns the names of the saves that were kept beside their files.
func (t *transaction) rescued() (names []string) {
	for _, s := range slices.Concat(t.stages...) {
		if s.rescued != "" {
			names = append(names, s.rescued)
		}
	}
	return names
}

// tidy removes the spare files, and those of each tree's listed folders that are empty.
func (t *transaction) tidy(listed func(*folder) []string) error {
	if err := each(slices.Concat(t.stages...), (*swap).sweep); err != nil {
		return err
	}
	for _, f := range t.folders {
		for _, dir := range slices.Backward(slices.Sorted(slices.Values(listed(f)))) {
			path := filepath.Join(f.path, dir)
			info, err := os.Lstat(path)
			if err != nil || !info.IsDir() {
				continue
			}
			if entries, err := os.ReadDir(path); err == nil && len(entries) == 0 {
				f.dirty[filepath.Dir(dir)] = true
				if err := f.Remove(dir); err != nil {
					return fmt.Errorf("cannot remove %s: %w", dir, store.Cause(err))
				}
			}
		}
	}
	return nil
}

func (t *transaction) sync() error {
	for _, f := range t.folders {
		for dir := range f.dirty {
			if f.has(dir) {
				if err := f.Sync(dir); err != nil {
					return fmt.Errorf("cannot make %s durable: %w", filepath.Join(f.path, dir), store.Cause(err))
				}
			}
			delete(f.dirty, dir)
		}
	}
	return nil
}
