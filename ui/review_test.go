package ui

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

func (d *driver) treeIs(want map[string]string) {
	d.tb.Helper()
	if got := d.tree(); !maps.Equal(got, want) {
		d.tb.Fatalf("the tree is\n%q\nwant\n%q", got, want)
	}
}

func TestReviewApplyRollBackAndUndo(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", "Run make schema."), d.refused(), d.addition("lint", "Last.", "Lint."), d.addition("ship", "Last.", "Ship."))
	original := d.tree()
	applied := maps.Clone(original)
	applied[skillPath("build")] += "Run make schema.\n"

	d.open(100, 30)
	d.shows("The tests failed without it.", "+ Run make schema.", "make schema worked", "nobody exported")
	d.press("y A")
	d.shows("apply is locked: 3 proposals still unread")
	d.press("J y")
	d.shows("outside-allowed-surface", "no override")
	d.press("J x too space vague enter")
	d.shows("rejected: too")
	d.press("J s A")
	d.shows("This writes 1 file", skillPath("build"), "r1-later")
	d.treeIs(original)

	d.press("Y")
	d.shows("Applied 1 proposal", "● applied")
	d.treeIs(applied)
	d.press("R")
	d.shows("- Run make schema.")
	d.press("Y")
	d.treeIs(original)
	d.press("U Y")
	d.treeIs(applied)

	d.press("5")
	d.shows("restored", "rolled back", "rejected", "refused", "+ Run make schema.")
	d.press("f")
	d.lacks("rejected")
	d.press("1 esc")
	d.shows("r1-later", "waiting")
}

func TestAcceptNeedsEveryRowPainted(t *testing.T) {
	t.Parallel()
	for name, skip := range map[string]func(*driver){
		"no scrolling":       func(*driver) {},
		"a jump to the end":  func(d *driver) { d.press("G") },
		"a jump by search":   func(d *driver) { d.press("/step-60 enter") },
		"unpainted pages":    func(d *driver) { d.pressUnpainted(strings.Repeat("space ", 30)) },
		"a run of one key":   func(d *driver) { d.press(strings.Repeat("j", 250)) },
		"too small a screen": func(d *driver) { d.resize(40, 10); d.press(strings.Repeat("space ", 90)); d.resize(80, 24) },
		"pages behind help":  func(d *driver) { d.press("?"); d.resize(80, 400); d.resize(80, 24); d.press("esc") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDriver(t)
			d.addRun("r1", d.addition("build", "Last.", steps(60)...))
			d.open(80, 24)
			skip(d)
			d.press("y")
			d.shows("not yet shown", "· unread")

			d.press("g")
			d.pageUntil("all shown")
			d.press("y")
			d.shows("✓ accepted", "ready to apply")
		})
	}
}

func TestResizeKeepsWhatWasShown(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", steps(30)...))
	d.open(80, 24)
	d.pageUntil("all shown")
	d.resize(120, 20)
	d.press("y")
	d.shows("✓ accepted")
}

func TestAProposalThatWasNeverPaintedIsNotStepped(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", "More."), d.refused(), d.addition("lint", "Last.", "More."))
	d.open(100, 30)
	d.pressUnpainted("y J J s")
	d.shows("came before the proposal was on screen", "· refused", "· unread")
	d.press("A")
	d.shows("2 proposals still unread")
}

func TestOnlyYOnADrawnDialogWrites(t *testing.T) {
	t.Parallel()
	for name, try := range map[string]func(*driver){
		"Enter":             func(d *driver) { d.press("A enter Y") },
		"Space":             func(d *driver) { d.press("A space space") },
		"a small y":         func(d *driver) { d.press("A y Y") },
		"a held A":          func(d *driver) { d.press("A A A A A") },
		"Y too soon":        func(d *driver) { d.pressUnpainted("A Y") },
		"text in one piece": func(d *driver) { d.press("AY A YY Y") },
		"a bracketed paste": func(d *driver) { d.press("A"); d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("Y"), Paste: true}) },
		"a tiny screen":     func(d *driver) { d.press("A"); d.resize(30, 8); d.press("Y") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDriver(t)
			d.addRun("r1", d.addition("build", "Last.", "More."))
			original := d.tree()
			d.open(100, 30)
			d.press("y")
			d.shows("ready to apply")
			try(d)
			d.treeIs(original)
		})
	}
}

func TestACombinedResultMustBeShown(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "First.", steps(15)...), d.addition("build", "Last.", "The very end."))
	original := d.tree()
	d.open(80, 24)
	d.pageUntil("all shown")
	d.press("y J y A Y")
	d.shows("the combined result of proposals 0, 1", "not yet shown")
	d.treeIs(original)
	d.pageUntil("Y apply")
	d.press("Y")
	if text := d.tree()[skillPath("build")]; !strings.Contains(text, "step-15") || !strings.HasSuffix(text, "The very end.\n") {
		t.Errorf("the file lacks one of the changes:\n%s", text)
	}

	d.press("u Y")
	if text := d.tree()[skillPath("build")]; !strings.Contains(text, "step-15") || !strings.HasSuffix(text, "Last.\n") {
		t.Errorf("rolling back one proposal left:\n%s", text)
	}
}

func TestALiveUpdateIsAnnouncedAndSwapsNothing(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1")
	d.putProposal("r1", 5, d.addition("build", "Last.", "The old words."))
	another := d.addition("lint", "Last.", "Another.") // which writes its target
	d.open(100, 30)
	d.press("y")

	d.putProposal("r1", 1, another)
	d.putProposal("r1", 5, d.addition("build", "Last.", "The new words."))
	d.changed()
	d.shows("1 new proposal", "The old words.", "changed on disk", "▸1 · lapsed")
	d.press("y")
	d.shows("r shows it as it is now", "· lapsed")
	d.press("r")
	d.shows("The new words.", "Your decision has lapsed: the proposal changed")

	d.addRun("r2")
	d.changed()
	d.shows("New in Review: Proposals r2", "The new words.")
}

func TestDecisionsOutliveTheConsole(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", "More."), d.refused())
	d.open(100, 30)
	d.press("y J")
	d.open(100, 30)
	d.shows("✓ accepted", "✗ refused", "ready to apply")
}

func TestAHalfWrittenProposalIsNoError(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1")
	d.open(100, 30)
	d.press("1 enter")
	d.shows("No proposals.", "a normal result")

	d.write("session/refine/r1/proposals/000.json", `{"targetPath": "ski`)
	d.changed()
	d.shows("still being written")
	d.putProposal("r1", 0, d.addition("build", "Last.", "Whole now."))
	d.changed()
	d.shows("+ Whole now.")
}

func TestSourcesOpen(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", "More."))
	d.open(100, 30)
	d.lacks("make test failed")
	d.press("tab tab enter y")
	d.shows("1  make test failed", "a source covers the proposal")
	d.press("esc j enter")
	d.shows("Missing  nobody exported the room")
	d.must(os.Remove(filepath.Join(d.dir, "session/log.txt")))
	d.press("esc k enter")
	d.shows("✗ ")
}

func TestWithNoRunsTheScreenSaysWhatToDo(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.open(80, 24)
	d.press("1")
	d.shows("Nothing to review yet", "refine-tui demo")
	d.addRun("r1", d.addition("build", "Last.", "More."))
	d.changed()
	d.shows("r1", "waiting", "build  The tests failed")
}

func TestAClosedRunIsNotTakenForAChangedOne(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", "More."))
	d.open(100, 30)
	d.press("x enter")
	d.changed()
	d.lacks("changed on disk")
	d.press("y")
	d.shows("ready to apply")
}

func TestAKeyThatBeginsAboveAHunkIsMasked(t *testing.T) {
	t.Parallel()
	const body = "q8Zr2LmX9vTb4NcKw7YhPd3GsJf6UeAo1RiBx5VnMt0WkHy8QzCl2DpSg4FjEu7a"
	d := newDriver(t)
	p := d.addition("build", "After the key.", "More.")
	key := "-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Repeat(body+"\n", 12) + "-----END RSA PRIVATE" + " KEY-----\n"
	d.write("root/"+p.TargetPath, skillText("build")+key+"After the key.\n")
	d.addRun("r1", p)
	d.open(160, 30)
	d.shows("+ More.", "[REDACTED:private-key]")
	d.lacks(body[:20])
}
