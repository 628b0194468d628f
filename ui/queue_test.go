package ui

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/refine-tui/refine-tui/model"
)

func (d *driver) rewording(name, to string) model.Proposal {
	p := d.addition(name, "Last.")
	p.Diff = "@@\n-Last.\n+" + to + "\n"
	return p
}

func TestAQueueIsFilteredAndItsStaleRunsDismissed(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.rewording("build", "One way."))
	d.addRun("r2", d.rewording("lint", "Unrelated."))
	d.addRun("r3", d.rewording("build", "Another way."))
	d.open(120, 40)
	d.shows("1 rival", "r3 #0", "goes stale")
	d.press("w")
	d.shows("+ One way.", "+ Another way.")
	d.press("esc y A Y >")
	d.shows("Proposals r2", "Unrelated.")

	d.press("esc v")
	d.shows(skillPath("build")+" (2)", "○ stale")
	d.press("/state:stale enter")
	d.lacks("r2")
	d.press("esc X enter")
	d.shows("Dismiss 1 stale run")
	d.press("Y")
	d.shows("dismissed", "1 waiting of 3", "nothing in it applies any more")
}

func TestDismissingStepsThroughNothing(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", "More."), d.addition("lint", "Last.", "More."))
	d.open(120, 40)
	d.press("y D noise enter")
	d.shows("This run is dismissed", "noise")
	d.press("D A")
	d.shows("apply is locked: 1 proposal still unread")
}

func TestAFilterHidesNoProposalFromTheLock(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", "More."), d.addition("lint", "Last.", "Lint more."))
	d.open(120, 40)
	d.press("tab /lint enter")
	d.shows("+ Lint more.")
	d.lacks("build")
	d.press("y .")
	d.shows("The filter hides the unread", "1 proposal still unread")
}

func TestAHunkIsLeftOutAndPutBack(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	p := d.addition("build", "First.", "Wanted.")
	p.Diff += "@@\n Last.\n+Unwanted.\n"
	d.addRun("r1", p)
	d.open(120, 50)
	d.press("y d 2 enter")
	d.shows("Revised by", "+ Wanted.", "y accept")
	d.lacks("Unwanted.")
	d.press("E Y")
	d.shows("+ Unwanted.")
	d.press("d 2 enter y A Y")
	if text := d.tree()[skillPath("build")]; !strings.Contains(text, "Wanted.") || strings.Contains(text, "Unwanted.") {
		t.Errorf("the file is\n%s", text)
	}
}

func TestOtherLooksAtAChange(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.rewording("build", "At last."))
	d.open(80, 40)
	d.press("|")
	d.shows("too narrow")
	d.resize(160, 40)
	d.press("|")
	for row := range strings.Lines(d.screen()) {
		if strings.Contains(row, "- Last.") != strings.Contains(row, "+ At last.") {
			t.Errorf("the two sides are not on one row: %s", row)
		}
	}
	d.lacks("First.")
	d.press("+")
	d.shows("First.", "- Last.")
	d.press("f")
	d.shows("as it would be", "name: build")

	var terminal strings.Builder
	d.console.terminal.Attach(&terminal)
	d.press("esc c")
	if !strings.Contains(terminal.String(), "\x1b]52;c;") {
		t.Errorf("the terminal got %q", terminal.String())
	}
}

func TestAnotherLookDoesNotUnlockAccept(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", steps(60)...))
	d.open(160, 24)
	d.press("| + f esc y")
	d.shows("not yet shown", "· unread")
	for range 120 {
		d.send(tea.MouseMsg{Button: tea.MouseButtonWheelDown})
	}
	d.press("| y")
	d.shows("✓ accepted")
}

func TestALongRunOpensBeforeItIsJudged(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	var proposals []model.Proposal
	for n := range 60 {
		proposals = append(proposals, d.addition(fmt.Sprint("task", n), "Last.", "More."))
	}
	d.addRun("r1", proposals...)
	d.open(120, 40)
	d.lacks("changed on disk")
	d.press("y")
	d.shows("1 of 60 reviewed")
}
