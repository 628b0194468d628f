package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/ptytest"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheDebugLogIsMasked(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	log := filepath.Join(p.Home, "debug.log")
	for range 2 {
		if err := p.Command("--debug", log, "show", "\x1b[2J\n"+token()).Run(); err == nil {
			t.Fatal("a run that is not there was shown")
		}
	}
	text := readFile(t, log)
	if strings.Count(text, "msg=exit code=2") != 2 || !strings.Contains(text, "msg=message") {
		t.Errorf("the log lacks two runs and their messages:\n%s", text)
	}
	for _, private := range []string{token(), "\x1b", p.Home} {
		if strings.Contains(text, private) {
			t.Errorf("the log has %q:\n%s", private, text)
		}
	}
}

func TestDebugLeavesAnotherFileAlone(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Write("session.jsonl", "{}\n")
	out, err := p.Command("logs", "--debug", "session.jsonl").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "name a new file") || readFile(t, filepath.Join(p.Root, "session.jsonl")) != "{}\n" {
		t.Errorf("%v: %s", err, out)
	}
}

// The runtime ends at this signal as it does at a panic on any goroutine, with no deferred call made.
func TestACrashPutsTheTerminalBackAndNamesItsLog(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"", "--debug named.log"} {
		p := newProject(t)
		script := `before=$(stty -g); sh -c 'echo $$ >pid; exec refine-tui ` + flag + `'; echo "exit $?"
			[ "$(stty -g)" = "$before" ] && echo restored; read -r _`
		term := ptytest.Start(t, p.Program("sh", "-c", script), ptytest.Options{Cols: 200})
		term.WaitFor("Inbox")
		if err := p.Program("sh", "-c", "kill -ABRT $(cat pid)").Run(); err != nil {
			t.Fatal(err)
		}
		term.WaitFor("restored")
		screen := term.Screen()
		named := regexp.MustCompile(`(?m)^  (\S+\.log)`).FindStringSubmatch(screen)
		if named == nil || !strings.Contains(screen, "exit 2") || strings.Contains(screen, "Inbox") || strings.Contains(screen, "goroutine") {
			t.Fatalf("the screen is\n%s", screen)
		}
		path := named[1]
		if flag != "" {
			path = filepath.Join(p.Root, path)
		}
		if text := readFile(t, path); !strings.Contains(text, "SIGABRT") || !strings.Contains(text, "ui.Run") {
			t.Errorf("the log is\n%s", text)
		}
		term.Signal(syscall.SIGTERM)
		term.Wait()
	}
}

func TestRefineWithNoModelLeavesAPersonNoRun(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Write("log.jsonl", `{"ts":"2026-03-01T10:00:00+00:00","channel":"C","request":"build","steps":[]}`+"\n")
	term := ptytest.Start(t, p.Command("refine", "log.jsonl"), ptytest.Options{})
	if code := term.Wait(); code != exitFailed || !strings.Contains(term.Raw(), "[model]") || strings.Contains(term.Raw(), "Retrospective") {
		t.Errorf("exit code %d, output %s", code, term.Raw())
	}
	if runs, err := p.Command("status", "--json").Output(); strings.TrimSpace(string(runs)) != "[]" {
		t.Errorf("the runs are %s (%v)", runs, err)
	}
}
