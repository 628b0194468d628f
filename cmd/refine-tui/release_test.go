package main

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/ptytest"
	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/scratch"
	"github.com/refine-tui/refine-tui/model"
)

// releasedProject unpacks what the first release stored. The state names folders by their paths and by the hashes of
// their paths, so both are changed to those of the new place.
func releasedProject(t *testing.T) *scratch.Project {
	t.Helper()
	const from = "/tmp/released"
	archive, err := txtar.ParseFile("testdata/release-14e7508.txtar")
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t)
	to, err := filepath.EvalSymlinks(filepath.Dir(p.Root))
	if err != nil {
		t.Fatal(err)
	}
	pairs := []string{from, to}
	for _, file := range archive.Files {
		for dir := path.Dir(file.Name); dir != "."; dir = path.Dir(dir) {
			pairs = append(pairs, string(model.HashOf(from + "/" + dir)[:16]), string(model.HashOf(to + "/" + dir)[:16]))
		}
	}
	move := strings.NewReplacer(pairs...).Replace
	for _, file := range archive.Files {
		text := move(string(file.Data))
		name, unterminated := strings.CutSuffix(move(file.Name), " (no newline)")
		if unterminated {
			text = strings.TrimSuffix(text, "\n")
		}
		p.Write(filepath.Join(to, name), text)
	}
	return p
}

func wantMatches(t *testing.T, output string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(output) {
			t.Errorf("nothing matches %q in:\n%s", pattern, output)
		}
	}
}

func TestStateOfTheFirstReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	p := releasedProject(t)
	wantMatches(t, succeed(t, p, "status"),
		`^applied +applied +4 +0`, `^applied-later +waiting +1 +1`, `^ready +ready +2 +0`, `^dismissed +dismissed`, `^interrupted +interrupted`)
	wantMatches(t, succeed(t, p, "history", "--patch"),
		`revised +applied #0`, `accepted +applied #1`, `rejected +applied #2.*\n +Not for notes\.`, `later +applied #3`, `applied +applied #0`,
		`seen +ready #1`, `dismissed +dismissed #0.*\n +Out of date\.`, `applied +interrupted #1.*\(interrupted\)`,
		`\+.*watch the error rate for an hour`)
	wantMatches(t, succeed(t, p, "show", "applied", "0", "--result"), `watch the error rate for an hour`)
	wantMatches(t, succeed(t, p, "cards"), `declined +utc-tests`, `open +labels`)
	wantMatches(t, succeed(t, p, "logs"), `run the tests`, `print the labels`)

	// The baselines are still there to compare with.
	p.Write(".claude/skills/notes/SKILL.md", p.Tree()[".claude/skills/notes/SKILL.md"][len("-rw-r--r-- "):]+"5. Rest.\n")
	findings, _ := p.Command("recheck").Output() // it exits 1 on a finding
	wantMatches(t, string(findings), `notes/SKILL.md:9: changed, not reviewed.*\n +\+5\. Rest\.`)
	if n := strings.Count(string(findings), "changed, not reviewed"); n != 1 {
		t.Errorf("want one unreviewed change:\n%s", findings)
	}
}

func TestStateOfTheFirstReleaseRollsBack(t *testing.T) {
	t.Parallel()
	p := releasedProject(t)
	succeed(t, p, "rollback", "interrupted")
	succeed(t, p, "rollback", "applied")
	if out, err := p.Program("refine-tui", "--root", p.Root, "rollback", "0a1b2c3d").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	want := newProject(t)
	original := func(name string) string {
		return "---\nname: " + name + "\ndescription: Use when you " + name + ".\n---\n1. Build.\n2. Test.\n3. Tag.\n4. Ship.\n"
	}
	for _, name := range []string{"audit", "backup", "deploy", "lint", "notes", "triage"} {
		want.Write(".claude/skills/"+name+"/SKILL.md", original(name))
	}
	wantTree(t, p.Tree(), want.Tree())
	if text, err := os.ReadFile(filepath.Join(p.Home, ".hermes/skills/serve/SKILL.md")); string(text) != original("serve") {
		t.Errorf("Hermes's skill is %q (%v)", text, err)
	}
	if _, err := os.Stat(filepath.Join(p.Home, ".hermes/pending/skills/0a1b2c3d.json")); err != nil {
		t.Errorf("the record is not back in Hermes's queue: %v", err)
	}
}

func TestDecisionsOfTheFirstReleaseStillUnlockApply(t *testing.T) {
	t.Parallel()
	p := releasedProject(t)
	succeed(t, p, "rollback", "interrupted")
	term := ptytest.Start(t, p.Command("apply", "ready"), ptytest.Options{Cols: 120, Rows: 40})
	term.WaitFor("ready to apply")
	term.Send("A")
	term.WaitFor("Y apply")
	term.Send("Y")
	term.WaitFor("Applied 1 proposal")
	wantMatches(t, p.Tree()[".claude/skills/lint/SKILL.md"], `watch the error rate`)
}

func wantTree(t *testing.T, got, want map[string]string) {
	t.Helper()
	for name, text := range got {
		if want[name] != text {
			t.Errorf("%s is %q, want %q", name, text, want[name])
		}
	}
	if len(got) != len(want) {
		t.Errorf("the root has %d entries, want %d", len(got), len(want))
	}
}
