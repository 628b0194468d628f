package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/ptytest"
)

func TestConsoleTakesARecordFromHermes(t *testing.T) {
	t.Parallel()
	const (
		text   = "---\nname: deploy\ndescription: Ship a release.\n---\n\nUse port 8080.\n"
		record = `{"summary": "fix port", "payload": {"action": "patch", "name": "deploy", "old_string": "8080", "new_string": "9090"}}`
	)
	p := newProject(t)
	skill, queued := filepath.Join(p.Home, ".hermes/skills/deploy/SKILL.md"), filepath.Join(p.Home, ".hermes/pending/skills/0a1b2c3d.json")
	want := func(inSkill, inQueue string) {
		t.Helper()
		for path, want := range map[string]string{skill: inSkill, queued: inQueue} {
			if got, err := os.ReadFile(path); string(got) != want {
				t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
			}
		}
	}
	p.Write(skill, text)
	s := session{ptytest.Start(t, p.Program(p.Command().Path, "--root", p.Root), ptytest.Options{Cols: 140, Rows: 30}), t, p, p.Tree()}
	s.WaitFor("Nothing waits")
	s.press("1", "Nothing to review yet")
	p.Write(queued, record)
	s.WaitFor("New in Review: Proposals 0a1b2c3d")
	s.press(ptytest.Enter, "cites nothing else")
	s.WaitFor("all shown")
	s.press("y", "ready to apply")
	s.press("A", "Y apply")
	want(text, record)
	s.press("Y", "Applied 1 proposal")
	want(strings.Replace(text, "8080", "9090", 1), "")
	s.WaitFor("R roll back")
	s.press("R", "Y roll back")
	s.press("Y", "Rolled back 1 proposal")
	want(text, record)
	s.quitUnchanged()
}
