package ui

import (
	"strings"
	"testing"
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
	d.shows("unreviewed-change", "- First.", "+ Slipped in.")
	d.press("c")
	d.shows("no findings", "Checked")

	d.press("X")
	d.shows("[1 Review]", "passed the gate", "deletes-file")
	d.pageUntil("all shown")
	d.press("y A Y 4")
	d.shows("No skills or agents")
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
	d.shows("unreviewed-change", "+ allowed-tools: Bash")

	d.press("1")
	d.write(path, skillText("build"))
	d.press("4")
	d.shows("no findings")
	d.lacks("Bash")
}
