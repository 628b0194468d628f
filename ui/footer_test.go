package ui

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/branch"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// offers fails unless the footer starts with lead, offers no key that is refused or among absent, and ends in help.
func (d *driver) offers(lead string, absent ...string) {
	d.tb.Helper()
	rows := strings.Split(d.screen(), "\n")
	footer, table := rows[len(rows)-1], d.console.keys()
	if !strings.HasPrefix(footer, " "+lead+"  ") || !strings.Contains(footer, "? help") {
		d.tb.Fatalf("the footer does not lead with %q:\n%s", lead, d.screen())
	}
	for _, b := range table {
		if bound, _ := table.Find(b.Keys()[0]); bound.Blocked != "" {
			absent = append(absent, b.Label())
		}
	}
	for _, key := range absent {
		if strings.Contains(" "+footer, "  "+key+" ") {
			d.tb.Fatalf("the footer offers %s:\n%s", key, d.screen())
		}
	}
}

func TestTheFooterLeadsThroughARunOfProposals(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", steps(30)...), d.refused(), d.addition("lint", "Last.", "Lint."))
	d.open(160, 30)
	d.offers("Space read on", "y", "A", "O", ">")
	d.press("tab")
	d.offers("Enter read", "y")
	d.press("tab")
	d.offers("Enter open", "y")
	d.press("enter")
	d.offers("Esc back", "y", "x")
	d.press("esc tab G")
	d.offers("b read on", "y")
	d.press("g")
	d.pageUntil("all shown")
	d.offers("y accept", "A")
	d.press("y")
	d.offers("J next", "y", "A")
	d.press("J")
	d.offers("J next", "y", "x", "s", "O")
	d.press("K")
	d.offers(". next unread")
	d.press(". y")
	d.offers("A apply", "J")

	d.putProposal("r1", 2, d.addition("lint", "Last.", "Other words."))
	d.changed()
	d.offers("r reload", "y", "x", "A")
	d.press("r y A Y")
	d.shows("Applied 2 proposals")
	d.offers("0 back to Inbox", "y", "A", "C", ">") // there is no repository to commit to
	d.press("R Y")
	d.shows("U undo rollback")
	d.addRun("r2", d.addition("build", "First.", "More."))
	d.changed()
	d.press("> D enter")
	d.offers("D reopen", "y", "x", "A")
}

func TestTheFooterLeadsThroughChangesOnDisk(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("root/CLAUDE.md", "Be brief.\n")
	d.open(160, 30)
	d.write("root/CLAUDE.md", "Be long.\n")
	d.changed()
	d.offers("Enter review it")
	d.press("enter")
	d.shows("Keep the change if you want it")
	d.offers("y keep", "A", "O", "e", "J")
	d.press("s")
	d.offers("y keep", "A", "s")
	d.press("x")
	d.offers("A confirm", "x")
	d.press("A Y")
	d.offers("0 back to Inbox", "y", "A", "C")
	d.press("R Y")
	d.offers("> next run", "y", "A", "R")
}

func TestTheFooterLeadsFromALessonToItsFixAndBack(t *testing.T) {
	t.Parallel()
	d := newLessonDriver(t)
	d.offers("Enter see the lesson and its fix")
	d.press("enter")
	d.shows("Press f to draft that change.")
	d.offers("f fix it", "R")
	d.press("f")
	d.shows("Fix for a lesson")
	d.offers("O make this edit", "y", "A", "6")
	d.press("O Y Y")
	d.offers("6 back to Lessons", "O", "x", "e")
	d.press("6")
	d.offers("Enter read", "f")
	d.press("5")
	d.shows("1 event", "● own edit")
	d.lacks("refused")
	d.lacks("-own-")
}

func TestOwnEditsThatAreOffAreNotOffered(t *testing.T) {
	t.Parallel()
	d := newLessonDriver(t)
	d.write("home/.config/refine-tui/config.toml", "own_edits = false\n")
	d.open(80, 24)
	d.press("6 f")
	d.offers("6 back to Lessons", "O")
	d.lacks("Press O")
}

func TestTheFooterLeadsThroughABranchToItsReport(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("base/CLAUDE.md", "Be brief.\n")
	d.write("head/CLAUDE.md", "Be long.\n")
	d.open(160, 30)
	compared := branch.Range{Base: filepath.Join(d.dir, "base"), Head: filepath.Join(d.dir, "head")}
	ref, _, err := d.console.workspace.Branches.Open(t.Context(), compared, "")
	d.must(err)
	d.send(work.Done(func() { d.console.ShowRun(ref) }))
	d.offers("y looks fine", "s", "A")
	d.press("y")
	d.offers("A report")
	d.press("A Y")
	d.offers("q quit, and print the report", "A")
	d.press("x enter")
	d.offers("A report", "q")
}
