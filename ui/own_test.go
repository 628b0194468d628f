package ui

import (
	"testing"
	"time"
)

func TestAnOwnEditIsTurnedOnShownWholeAndUndone(t *testing.T) {
	d := newDriver(t)
	proposal := d.addition("deploy", "Last.", steps(40)...)
	proposal.TargetPath = "CLAUDE.md"
	d.write("root/CLAUDE.md", "Last.\n")
	d.addRun("r1", proposal)
	d.open(100, 24)
	wantWritten := func(want bool) {
		t.Helper()
		if written := d.tree()["CLAUDE.md"] != "Last.\n"; written != want {
			t.Fatalf("written: %v\n%s", written, d.screen())
		}
	}

	d.press("O")
	d.shows("own_edits = true")
	d.pressUnpainted("Y Y") // the second comes before the edit's own dialog has been shown
	wantWritten(false)
	d.press("Y")
	d.shows("not yet shown")
	wantWritten(false)
	d.pageUntil("write it as your own edit")
	d.press("Y")
	wantWritten(true)
	d.shows("● own edit")
	d.press("C")
	d.shows("no git repository")
	d.press("u Y")
	wantWritten(false)
}

func TestTheYThatTurnsOwnEditsOnWritesNoEdit(t *testing.T) {
	t.Parallel()
	d := newLessonDriver(t)
	original := d.tree()
	d.press("6 f O")
	d.press("Y")
	for range 3 {
		d.console.lastY = time.Now().Add(time.Hour) // however slow the test, the key is still held
		d.send(keyOf("Y"))
	}
	d.shows("Make this edit yourself", "so it was ignored")
	d.treeIs(original)
}

func TestTheListOfRunsShowsAnOwnEditOnlyWhileItStands(t *testing.T) {
	t.Parallel()
	d := newLessonDriver(t)
	d.press("6 f O Y Y esc")
	d.shows("✓ own edit")
	d.press("enter R Y esc")
	d.shows("· closed")
}
