package ui

import (
	"strings"
	"testing"
)

func TestAChangeOnDiskIsPutBackAndBroughtBack(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("root/CLAUDE.md", "Be brief.\n")
	d.open(120, 40)
	d.shows("1 agent file outside git taken as found")
	d.write("root/CLAUDE.md", "Be long.\n")
	d.write("root/AGENTS.md", "Be kind.\n")
	d.changed()
	d.press("1 enter y J x A")
	d.shows("may be your own", "put back  CLAUDE.md", "keep      AGENTS.md")
	d.press("Y")
	d.shows("0 ● kept", "1 ↺ put back")
	if text := d.tree()["CLAUDE.md"]; !strings.Contains(text, "Be brief.") {
		t.Errorf("CLAUDE.md is %q", text)
	}
	d.press("R Y >")
	d.shows("2 changes still unread")
}

func TestAnApplyLeadsToItsTargetsChangeOnDiskAndBack(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", "More."))
	d.open(120, 40)
	d.press("y")
	d.write("root/"+skillPath("build"), strings.Replace(skillText("build"), "First.", "By hand.", 1))
	d.changed()
	d.press("r y A")
	d.shows("has changed on disk", "By hand.")
	d.press("y > A Y")
	d.shows("Applied 1 proposal")
	d.press(">")
	d.shows("No other run is waiting")
}
