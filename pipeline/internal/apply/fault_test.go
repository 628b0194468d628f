package apply_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// everyKind changes one file twice, creates one in new folders, and deletes a private one.
func everyKind() []model.Change {
	return []model.Change{
		edit("skills/a/SKILL.md", "1\n2\n3\n", "one\n2\n3\n"),
		edit("skills/a/SKILL.md", "1\n2\n3\n", "1\n2\nthree\n"),
		{Path: ".claude/agents/new.md", After: model.Present("new\n")},
		{Path: "skills/b/SKILL.md", Before: model.Present("old\r\n")},
	}
}

// scenario is a write, and those that come before it.
type scenario struct {
	earlier []write
	write   write
}

func scenarios() map[string]scenario {
	all, whole := applying(everyKind()...), rollingBack(apply.WholeRun)
	return map[string]scenario{
		"apply":           {nil, all},
		"rollback":        {[]write{all}, whole},
		"rollback of one": {[]write{all}, rollingBack(0)},
		"restore":         {[]write{all, whole}, restoring()},
	}
}

// stage returns a destination that is ready for the write, and its root as it was before anything was applied.
func (s scenario) stage(t *testing.T) (apply.Destination, storetest.Tree) {
	t.Helper()
	destination := newFixture(t, t.TempDir(), everyKind()...)
	storetest.Must(t, os.Chmod(filepath.Join(destination.Root, "skills/b/SKILL.md"), 0o600))
	original := storetest.Scan(t, destination.Root)
	for _, w := range s.earlier {
		storetest.Must(t, w.on(destination))
	}
	return destination, original
}

var errKilled = errors.New("killed")

// with makes the write on disks with a fault, and returns the steps that it tried.
func (plan write) with(destination apply.Destination, fault func(int, step) error) ([]step, error) {
	d := &disks{fault: fault}
	destination.OpenDisk = d.open
	err, done := errKilled, make(chan struct{})
	go func() {
		defer close(done)
		err = plan.on(destination)
	}()
	<-done
	return d.steps, err
}

func failsOnce(at int) func(int, step) error {
	return func(n int, _ step) error {
		if n == at {
			return syscall.EIO
		}
		return nil
	}
}

func staysFull(from int) func(int, step) error {
	return func(n int, s step) error {
		if n == from || n > from && s.op != "rename" && s.op != "remove" {
			return syscall.ENOSPC
		}
		return nil
	}
}

// killed ends the write where it stands. Deferred calls still close its files, as the kernel would.
func killed(at int) func(int, step) error {
	return func(n int, _ step) error {
		if n == at {
			runtime.Goexit()
		}
		return nil
	}
}

// wantRecovery checks that one rollback at most brings back the original tree, and clears the run's folder.
func wantRecovery(t *testing.T, destination apply.Destination, original storetest.Tree) {
	t.Helper()
	if state := stateOf(t, destination); state == model.RunApplied || state == model.RunInterrupted {
		storetest.Must(t, rollingBack(apply.WholeRun).on(destination))
	}
	storetest.WantTree(t, destination.Root, original)
	if left := storetest.Scan(t, destination.Run.Dir); len(left) > 1 {
		t.Errorf("left in the run's folder: %v", left)
	}
	if state := stateOf(t, destination); state != "" && state != model.RunRolledBack {
		t.Errorf("after the rollback the run is %s", state)
	}
}

func TestAFaultAtAnyStepLosesNothing(t *testing.T) {
	faults := map[string]func(int) func(int, step) error{"fails once": failsOnce, "stays full": staysFull, "killed": killed}
	for name, s := range scenarios() {
		destination, _ := s.stage(t)
		steps, err := s.write.with(destination, nil)
		storetest.Must(t, err)
		intended := storetest.Scan(t, destination.Root)
		for kind, fault := range faults {
			for at, failing := range steps {
				t.Run(fmt.Sprintf("%s/%s/%d %s", name, kind, at, failing.op), func(t *testing.T) {
					t.Parallel()
					destination, original := s.stage(t)
					before, stateBefore := storetest.Scan(t, destination.Root), stateOf(t, destination)

					tried, err := s.write.with(destination, fault(at))
					if len(tried) <= at {
						t.Fatalf("the write ended after %d steps", len(tried))
					}
					state := stateOf(t, destination)
					switch last := at == len(steps)-1; {
					case err == nil, last:
						storetest.WantTree(t, destination.Root, intended)
					case errors.Is(err, errKilled) && state == model.RunInterrupted:
					case kind == "stays full" && state == model.RunInterrupted && (failing.op == "remove" || at == len(steps)-2):
						// The spare files were already going, and there is no room to write them again.
						storetest.WantError(t, err, "refine-tui rollback r1")
					default:
						storetest.WantTree(t, destination.Root, before)
						if state != stateBefore {
							storetest.WantError(t, err, "refine-tui rollback r1")
						}
					}
					wantRecovery(t, destination, original)
				})
			}
		}
	}
}

func TestAKilledRecoveryCanBeRecovered(t *testing.T) {
	for name, s := range scenarios() {
		interrupt := func(t *testing.T) (apply.Destination, storetest.Tree) {
			t.Helper()
			destination, original := s.stage(t)
			changed := false // the kill comes just after the first target has been swapped
			_, err := s.write.with(destination, func(_ int, s step) error {
				if changed {
					runtime.Goexit()
				}
				changed = s.swaps() && strings.HasPrefix(s.name, destination.Root)
				return nil
			})
			storetest.WantError(t, err, "killed")
			return destination, original
		}
		destination, _ := interrupt(t)
		steps, err := rollingBack(apply.WholeRun).with(destination, nil)
		storetest.Must(t, err)
		for at := range steps {
			t.Run(fmt.Sprint(name, "/", at), func(t *testing.T) {
				t.Parallel()
				destination, original := interrupt(t)
				_, err := rollingBack(apply.WholeRun).with(destination, killed(at))
				storetest.WantError(t, err, "killed")
				wantRecovery(t, destination, original)
			})
		}
	}
}

func TestAnEditDuringTheWriteIsKept(t *testing.T) {
	changes := []model.Change{edit("skills/a.md", "1\n2\n3\n", "one\n2\n3\n"), edit("skills/b.md", "b\n", "B\n")}
	destination := newFixture(t, t.TempDir(), changes...)
	_, err := applying(changes...).with(destination, func(_ int, s step) error {
		if s.to == filepath.Join(destination.Root, "skills/a.md") {
			return os.WriteFile(filepath.Join(destination.Root, "skills/b.md"), []byte("mine\n"), 0)
		}
		return nil
	})
	storetest.WantError(t, err, "skills/b.md", "changed it just now", "Nothing was changed")
	storetest.WantText(t, filepath.Join(destination.Root, "skills/a.md"), "1\n2\n3\n")
	storetest.WantText(t, filepath.Join(destination.Root, "skills/b.md"), "mine\n")
}

func TestRecoveryKeepsAnEditMadeAfterTheKill(t *testing.T) {
	changes := []model.Change{edit("skills/a.md", "1\n2\n3\n", "one\n2\n3\n"), edit("skills/b.md", "1\n2\n3\n", "one\n2\n3\n")}
	destination := newFixture(t, t.TempDir(), changes...)
	reached, missed := filepath.Join(destination.Root, "skills/a.md"), filepath.Join(destination.Root, "skills/b.md")
	_, err := applying(changes...).with(destination, func(_ int, s step) error {
		if s.to == missed {
			runtime.Goexit()
		}
		return nil
	})
	storetest.WantError(t, err, "killed")
	storetest.WantError(t, applying(changes...).on(destination), "interrupted", "roll it back first")
	storetest.WantError(t, rollingBack(0).on(destination), "only as a whole")

	storetest.Write(t, reached, "one\n2\n3\nmine\n")
	storetest.Write(t, missed, "1\n2\n3\nmine\n")
	storetest.Must(t, rollingBack(apply.WholeRun).on(destination))
	storetest.WantText(t, reached, "1\n2\n3\nmine\n")
	storetest.WantText(t, missed, "1\n2\n3\nmine\n")
	storetest.WantError(t, restoring().on(destination), "no rollback to undo")
}

func TestAWriteInProgressIsNotCalledInterrupted(t *testing.T) {
	destination := newFixture(t, t.TempDir(), everyKind()...)
	_, err := applying(everyKind()...).with(destination, func(_ int, s step) error {
		if status, err := destination.Status(); err != nil || status.Foreign || status.State == model.RunInterrupted {
			t.Errorf("before %v another console finds %+v (%v)", s, status, err)
		}
		return nil
	})
	storetest.Must(t, err)
}
