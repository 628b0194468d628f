package ui

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestAFindingIsShownCheckedAndRetired(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	const path = "root/.claude/skills/build/SKILL.md"
	d.write(path, skillText("build"))
	d.open(120, 40)
	d.press("4")
	d.shows("no findings")

	d.write(path, strings.Replace(skillText("build"), "First.", "Slipped in.", 1))
	d.press("r")
	d.shows("changed, not reviewed", "- First.", "+ Slipped in.")
	d.press("c")
	d.shows("no findings", "Checked")

	d.press("X")
	d.shows("[1 Review]", "passed the gate", "deletes-file")
	d.pageUntil("all shown")
	d.press("y A Y 4")
	d.shows("No skills, agents or commands")
}

func TestFindingsFollowTheDisk(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	const path = "root/.claude/skills/build/SKILL.md"
	d.write(path, skillText("build"))
	d.open(120, 40)
	d.press("4")
	d.write(path, strings.Replace(skillText("build"), "description:", "allowed-tools: Bash\ndescription:", 1))
	d.changed()
	d.shows("changed, not reviewed", "+ allowed-tools: Bash")

	d.press("1")
	d.write(path, skillText("build"))
	d.press("4")
	d.shows("no findings")
	d.lacks("Bash")
}

func TestTheWorstFindingComesFirstAndRoutineOnesAreFolded(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("root/.claude/settings.json", `{"permissions": {"ask": ["Bash(git commit:*)"]}}`)
	for name, more := range map[string]string{"a": "", "b": "See [it](gone.md).", "c": "`git commit` runs without asking."} {
		path := "root/.claude/skills/" + name + "/SKILL.md"
		d.write(path, skillText(name)+"\n"+more+"\n")
		d.must(os.Chtimes(filepath.Join(d.dir, path), time.Time{}, time.Now().AddDate(-1, 0, 0)))
	}
	d.open(80, 24)
	d.press("4")
	d.shows("3 skills", "▸ c ", "2 with findings · 3 not checked lately", "Claude Code asks")
	if !regexp.MustCompile(`c .*! says something untrue.*\n.* b .*! names a missing file.*\n.* a .*How to a`).MatchString(d.screen()) {
		t.Errorf("the rows are not ranked:\n%s", d.screen())
	}
}
