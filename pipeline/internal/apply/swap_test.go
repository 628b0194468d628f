package apply_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

const (
	target = "skills/a.md"
	saved  = "mine\n"
)

func targetChanges() map[string]model.Change {
	return map[string]model.Change{
		"change": edit(target, "old\n", "new\n"),
		"create": {Path: target, After: model.Present("new\n")},
		"delete": {Path: target, Before: model.Present("old\n")},
	}
}

func saveInPlace(path string) error { return os.WriteFile(path, []byte(saved), 0o644) }

func saveByRename(path string) error {
	if err := saveInPlace(path + "~"); err != nil {
		return err
	}
	return os.Rename(path+"~", path)
}

func (s step) swapsFile(path string) bool { return s.swaps() && (s.name == path || s.to == path) }

func TestASaveJustBeforeTheSwapIsKept(t *testing.T) {
	for kind, change := range targetChanges() {
		for how, save := range map[string]func(string) error{"in place": saveInPlace, "by rename": saveByRename} {
			t.Run(kind+"/"+how, func(t *testing.T) {
				other := edit("skills/0.md", "old\n", "new\n")
				destination := newFixture(t, t.TempDir(), other, change)
				path, done := filepath.Join(destination.Root, target), false
				_, err := applying(other, change).with(destination, func(_ int, s step) error {
					if done || !s.swapsFile(path) {
						return nil
					}
					done = true
					return save(path)
				})
				storetest.WantError(t, err, target, "changed it just now", "Nothing was changed")
				want := newFixture(t, t.TempDir(), other, edit(target, saved, ""))
				storetest.WantTree(t, destination.Root, storetest.Scan(t, want.Root))
			})
		}
	}
}

func TestASaveThroughAnOpenFileIsKept(t *testing.T) {
	change := targetChanges()["change"]
	destination := newFixture(t, t.TempDir(), change)
	path := filepath.Join(destination.Root, target)
	editor, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	storetest.Must(t, err)
	_, err = applying(change).with(destination, func(_ int, s step) error {
		if s.op == "sync" && s.name == filepath.Dir(path) {
			_, _ = editor.WriteString(saved) // it is closed after the first time
			_ = editor.Close()
		}
		return nil
	})
	storetest.WantError(t, err, "changed it just now", "Nothing was changed")
	storetest.WantText(t, path, "old\n"+saved)
}

func TestRecoveryKeepsASaveThatAKilledSwapDisplaced(t *testing.T) {
	for _, kind := range []string{"change", "delete"} {
		t.Run(kind, func(t *testing.T) {
			change := targetChanges()[kind]
			destination := newFixture(t, t.TempDir(), change)
			path, done := filepath.Join(destination.Root, target), false
			_, err := applying(change).with(destination, func(_ int, s step) error {
				if done {
					runtime.Goexit()
				}
				if done = s.swapsFile(path); done {
					return saveByRename(path)
				}
				return nil
			})
			storetest.WantError(t, err, "killed")

			var plan *apply.Plan
			storetest.Must(t, write(func(w *apply.Writer) (_ *apply.Plan, err error) {
				plan, err = w.PlanRollback(apply.WholeRun, nil)
				return plan, err
			}).on(destination))
			if len(plan.Rescued) != 1 {
				t.Fatalf("rescued %q, want one file", plan.Rescued)
			}
			storetest.WantText(t, filepath.Join(destination.Root, plan.Rescued[0]), saved)
			storetest.WantText(t, path, "old\n")
		})
	}
}

func TestAFileSystemThatCannotExchangeLosesNothingToAFault(t *testing.T) {
	s := scenarios()["apply"]
	for at := 0; ; at++ {
		destination, original := s.stage(t)
		d := &disks{plain: true, fault: failsOnce(at)}
		destination.OpenDisk = d.open
		err := s.write.on(destination)
		unharmed := len(d.steps) <= at
		if unharmed {
			storetest.Must(t, err)
			storetest.WantText(t, filepath.Join(destination.Root, "skills/a/SKILL.md"), "one\n2\nthree\n")
		} else if err != nil {
			storetest.WantTree(t, destination.Root, original)
		}
		d.fault = nil
		wantRecovery(t, destination, original)
		if unharmed {
			return
		}
	}
}
