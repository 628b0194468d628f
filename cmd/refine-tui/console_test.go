package main

import (
	"fmt"
	"image/color"
	"maps"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/ptytest"
	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/scratch"
)

// session is the real console on a project, and the tree as it was before.
type session struct {
	*ptytest.Terminal
	t        *testing.T
	project  *scratch.Project
	original map[string]string
}

func openConsole(t *testing.T, p *scratch.Project) session {
	t.Helper()
	return session{ptytest.Start(t, p.Command(), ptytest.Options{Cols: 100, Rows: 30}), t, p, p.Tree()}
}

// press sends one key, and waits for what it should bring.
func (s session) press(key, brings string) {
	s.t.Helper()
	s.Send(key)
	s.WaitFor(brings)
}

// quitUnchanged waits for every key sent so far to be handled, by quitting, and then checks the tree.
func (s session) quitUnchanged() {
	s.t.Helper()
	s.Send(ptytest.CtrlC)
	if code := s.Wait(); code != 0 || !maps.Equal(s.project.Tree(), s.original) {
		s.t.Fatalf("exit %d, and the tree is\n%q\nwant\n%q", code, s.project.Tree(), s.original)
	}
}

func twoProposals(t *testing.T) *scratch.Project {
	t.Helper()
	p := newProject(t)
	p.AddRun("r1")
	p.EditSkill("r1", 0)
	p.EditSkill("r1", 1)
	return p
}

func (s session) acceptBoth() {
	s.t.Helper()
	s.WaitFor("all shown")
	s.press("y", "1 of 2 reviewed")
	s.press("J", "tests of task 1")
	s.press("y", "ready to apply")
}

func TestConsoleAppliesAndRollsBack(t *testing.T) {
	t.Parallel()
	s := openConsole(t, twoProposals(t))
	s.WaitFor("all shown")
	s.press("A", "apply is locked: 2 proposals still unread")
	s.acceptBoth()
	s.press("A", "Y apply")
	s.press("Y", "Applied 2 proposals")
	for n := range 2 {
		if got := s.project.Tree()[scratch.SkillPath(n)]; !strings.HasSuffix(got, fmt.Sprintf("before the tests of task %d.\n", n)) {
			t.Errorf("skill %d is\n%s", n, got)
		}
	}
	s.WaitFor("R roll back")
	s.press("R", "Y roll back")
	s.press("Y", "Rolled back 2 proposals")
	s.quitUnchanged()
}

func TestJumpingToTheEndLeavesApplyLocked(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.AddRun("r1")
	p.Write(scratch.SkillPath(0), scratch.Skill(0))
	p.Propose("r1", 0, scratch.SkillPath(0), "@@\n name: task-00000\n"+strings.Repeat("+# A note.\n", 200))
	s := openConsole(t, p)
	s.WaitFor("not yet shown ↓")
	s.press("G", "not yet shown ↑")
	s.press("y", "read the whole change first")
	s.press("A", "apply is locked: 1 proposal still unread")
	s.Send("Y")
	s.quitUnchanged()
}

func TestAHeldKeyLeavesApplyLocked(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"y", "J", "A", "Y", " ", ptytest.Enter} {
		t.Run(key, func(t *testing.T) {
			t.Parallel()
			s := openConsole(t, twoProposals(t))
			s.WaitFor("all shown")
			for range 100 {
				s.Send(key)
			}
			s.quitUnchanged()

			again := openConsole(t, s.project)
			again.WaitFor("· unread")
			again.press("A", "apply is locked")
		})
	}
}

func TestAPasteLeavesApplyLocked(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{"bracketed": "\x1b[200~yJyAY\x1b[201~", "bare": "yJyAY", "in words": "y J y A Y\r"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := openConsole(t, twoProposals(t))
			s.WaitFor("all shown")
			s.Send(text)
			s.quitUnchanged()

			again := openConsole(t, s.project)
			again.WaitFor("· unread")
			again.press("A", "apply is locked")
		})
	}
}

func TestAPasteDoesNotConfirm(t *testing.T) {
	t.Parallel()
	s := openConsole(t, twoProposals(t))
	s.acceptBoth()
	s.press("A", "Y apply")
	s.Paste("Y")
	s.WaitFor("pasted text")
	s.Send("A Y")
	s.quitUnchanged()
}

func TestAChangedProposalLocksApplyAgain(t *testing.T) {
	t.Parallel()
	p := twoProposals(t)
	s := openConsole(t, p)
	s.acceptBoth()
	s.press("A", "Y apply")
	p.Propose("r1", 1, scratch.SkillPath(1), "@@\n name: task-00001\n+# Not what was read.\n")
	s.WaitFor("changed on disk")
	s.press("Y", "the proposal changed")
	s.press("A", "apply is locked: 1 proposal still unread")
	s.press("r", "Not what was read.")
	s.quitUnchanged()
}

func TestDecisionsSurviveAnyEnd(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(session){
		"quit":      func(s session) { s.Send("q") },
		"hang-up":   func(s session) { s.HangUp() },
		"terminate": func(s session) { s.Signal(syscall.SIGTERM) },
		"kill":      func(s session) { s.Signal(os.Kill) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := openConsole(t, twoProposals(t))
			s.acceptBoth()
			end(s)
			s.Wait()
			openConsole(t, s.project).WaitFor("ready to apply")
		})
	}
}

func TestARunShowsAsItArrives(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	s := openConsole(t, p)
	s.WaitFor("Nothing waits")
	s.press("1", "Nothing to review yet")
	p.AddRun("r1")
	s.WaitFor("no proposals")
	s.press(ptytest.Enter, "a normal result")
	p.EditSkill("r1", 0)
	s.WaitFor("tests of task 0")
	p.Write(scratch.SkillPath(0), "Rewritten by hand.\n")
	s.WaitFor("changed on disk")
}

func TestTheThemeSuitsTheBackground(t *testing.T) {
	t.Parallel()
	screens := map[string]bool{}
	p := twoProposals(t)
	for _, o := range []ptytest.Options{{Background: color.White}, {Background: color.Black}, {Background: color.White, Silent: true}} {
		term := ptytest.Start(t, p.Command(), o)
		term.WaitFor("0 of 2 reviewed")
		header, _, _ := strings.Cut(term.Styled(), "\n")
		screens[header] = true
	}
	if len(screens) != 2 {
		t.Errorf("want one look for light, and one for both dark and silent; got %v", screens)
	}
}

func TestAnEditIsGatedShownAndApplied(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.AddRun("r1")
	p.EditSkill("r1", 0)
	cmd := p.Command()
	cmd.Env = append(cmd.Env, `EDITOR=f() { printf 'Type a line: '; read line; echo "$line" >>"$1"; }; f`)
	s := session{ptytest.Start(t, cmd, ptytest.Options{Cols: 100, Rows: 40}), t, p, p.Tree()}
	s.WaitFor("all shown")
	s.press("y", "ready to apply")
	s.press("e", "Type a line:")
	s.press("Mine too.\r", "+ Mine too.")
	s.press("A", "apply is locked")
	s.press("y", "ready to apply")
	s.press("A", "Y apply")
	s.press("Y", "Applied 1 proposal")
	if got := p.Tree()[scratch.SkillPath(0)]; !strings.HasSuffix(got, "task 0.\nMine too.\n") {
		t.Errorf("the skill is\n%s", got)
	}
}
