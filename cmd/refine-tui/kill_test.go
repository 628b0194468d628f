package main

import (
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/ptytest"
	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/scratch"
)

var kills = flag.Int("kills", 6, "how many applies TestKillDuringApply kills")

const (
	killedRun   = "many"
	killedFiles = 10
	// Of so many proposals, the first makes a skill, the second deletes one, and the others edit one.
	kinds = 5
)

// The moments at which a kill can land.
const (
	beforeWrite = "before the write began"
	noTargets   = "in mid-write, with no target changed"
	someTargets = "in mid-write, with some targets changed"
	allTargets  = "in mid-write, with all targets changed"
	afterWrite  = "after the write was complete"
)

// fileEvent is something that the apply does to a file, or in a folder.
type fileEvent int

const (
	createsIn fileEvent = iota
	writesIn
	deletesIn
	moves
)

// tripwire is an event that kills the apply, and the moment that this must be.
type tripwire struct {
	event        fileEvent
	path, moment string
}

// tripwires returns a tripwire for each stage of an apply, on files that the round chooses.
func tripwires(p *scratch.Project, round int) []tripwire {
	random := rand.New(rand.NewPCG(uint64(round), 0))
	skill := func(n int) string { return filepath.Join(p.Root, scratch.SkillPath(n)) }
	edited := random.IntN(killedFiles/kinds)*kinds + 2 + random.IntN(kinds-3) // never the last
	deleted := random.IntN(killedFiles/kinds)*kinds + 1
	return []tripwire{
		{moves, skill(edited), someTargets},
		{moves, skill(deleted), someTargets},
		{createsIn, filepath.Join(p.Session, "refine", killedRun), noTargets},
		{[]fileEvent{createsIn, writesIn}[random.IntN(2)], filepath.Dir(skill(edited)), noTargets},
		{deletesIn, filepath.Dir(skill(edited)), allTargets},
		{}, // none: the clock decides
	}
}

// TestKillDuringApply kills the real binary in each stage of an apply, and at random times. Whatever it had done by
// then, the next command must tell of it, and rollback must bring back every byte, mode and folder.
func TestKillDuringApply(t *testing.T) {
	t.Parallel()
	p := projectReadyToApply(t)
	original := p.Tree()
	term := openApplyDialog(t, p)
	start := time.Now()
	term.Send("Y")
	term.WaitFor("Applied")
	length := time.Since(start)
	applied := p.Tree()
	if changed := changedTargets(original, applied); changed != killedFiles {
		t.Fatalf("the apply changed %d targets, want %d", changed, killedFiles)
	}

	var mu sync.Mutex
	landed := map[string]int{}
	t.Cleanup(func() {
		t.Logf("%d kills, in applies of %d files:", *kills, killedFiles)
		for _, moment := range []string{beforeWrite, noTargets, someTargets, allTargets, afterWrite} {
			t.Logf("%4d %s", landed[moment], moment)
		}
	})
	for round := range *kills {
		t.Run(strconv.Itoa(round), func(t *testing.T) {
			t.Parallel()
			p := projectReadyToApply(t)
			wires := tripwires(p, round)
			wire := wires[round%len(wires)]
			killApply(t, p, wire, length)
			moment := recoverFromKill(t, p, original, applied)
			if wire.moment != "" && moment != wire.moment {
				t.Errorf("the kill landed %s, want %s", moment, wire.moment)
			}
			mu.Lock()
			defer mu.Unlock()
			landed[moment]++
		})
	}
}

// killApply confirms the apply, and kills it at the tripwire or, with none, at a random time.
func killApply(t *testing.T, p *scratch.Project, wire tripwire, length time.Duration) {
	t.Helper()
	term := openApplyDialog(t, p)
	if wire.path != "" {
		wire.arm(t, term.Pid())
		term.Send("Y")
	} else {
		term.Send("Y")
		time.Sleep(rand.N(4 * length)) // the rounds share the processors, and so are slower
		term.Signal(os.Kill)
	}
	term.Wait()
}

func changedTargets(original, tree map[string]string) (changed int) {
	for n := range killedFiles {
		if path := scratch.SkillPath(n); tree[path] != original[path] {
			changed++
		}
	}
	return changed
}

// recoverFromKill rolls back what a killed apply left, and returns the moment at which the kill landed.
func recoverFromKill(t *testing.T, p *scratch.Project, original, applied map[string]string) (moment string) {
	t.Helper()
	tree, status := p.Tree(), succeed(t, p, "status", "--json")
	switch interrupted := strings.Contains(status, `"state": "interrupted"`); {
	case interrupted && changedTargets(original, tree) == 0:
		moment = noTargets
	case interrupted && changedTargets(original, tree) == killedFiles:
		moment = allTargets
	case interrupted:
		moment = someTargets
	case strings.Contains(status, `"state": "applied"`) && maps.Equal(tree, applied):
		moment = afterWrite
	case strings.Contains(status, `"state": "ready"`) && maps.Equal(tree, original):
		return beforeWrite
	default:
		t.Fatalf("the status does not match the root:\n%s", status)
	}

	for _, said := range []string{status, succeed(t, p, "history")} {
		if told := strings.Contains(said, "refine-tui rollback "+killedRun); told != (moment != afterWrite) {
			t.Errorf("killed %s, and the next command said:\n%s", moment, said)
		}
	}
	if said := succeed(t, p, "rollback", killedRun); strings.Contains(said, "interrupted") {
		t.Errorf("the run is still interrupted after its rollback:\n%s", said)
	}
	tree = p.Tree()
	either := maps.Clone(original)
	maps.Copy(either, tree)
	for path := range either {
		if tree[path] != original[path] {
			t.Errorf("killed %s: after the rollback %s is %.60q, want %.60q", moment, path, tree[path], original[path])
		}
	}
	return moment
}

// projectReadyToApply has a run of edits, new skills and deletions, all accepted.
func projectReadyToApply(t *testing.T) *scratch.Project {
	t.Helper()
	p := newProject(t)
	p.AddRun(killedRun)
	for n := range killedFiles {
		switch n % kinds {
		case 0:
			p.CreateSkill(killedRun, n)
		case 1:
			p.DeleteSkill(killedRun, n)
		default:
			p.EditSkill(killedRun, n)
		}
	}
	if _, _, err := acceptAll(optionsOf(p), killedRun); err != nil {
		t.Fatal(err)
	}
	return p
}

func openApplyDialog(t *testing.T, p *scratch.Project) *ptytest.Terminal {
	t.Helper()
	term := ptytest.Start(t, p.Command("apply", killedRun, "--theme", "dark"), ptytest.Options{Cols: 120, Rows: 60})
	term.WaitFor("name: task-00000")
	term.Send("A")
	term.WaitFor("Y apply")
	return term
}

// succeed runs a command that must exit with 0, and returns all that it printed.
func succeed(t *testing.T, p *scratch.Project, args ...string) string {
	t.Helper()
	out, err := p.Command(args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}
