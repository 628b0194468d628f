package ui

import (
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

func TestCancellingAVerificationIsNoChangeOnDisk(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	p := d.addition("build", "Last.", "Run make test.")
	defer close(d.chooseModel(p))
	d.addRun("r1", p)
	d.open(120, 40)

	d.console.Update(keyOf("V"))
	for !d.has("checking proposal 0") {
		d.console.Update(<-d.done)
	}
	d.press("esc")
	d.shows("Cancelled", "No model has checked this")
	d.lacks("changed on disk")
	d.press("y")
	d.shows("accepted")
}

func TestOpeningAnOutsideSourceIsNoChangeOnDisk(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", "Run make test."))
	d.write("home/diary.txt", "Dear diary,\nI told nobody.\n")
	d.writeJSON("session/refine/r1/evidence/manifest.json", model.Manifest{RunID: "r1", Present: []model.Source{
		{Kind: "session", Label: "session transcript", Path: filepath.Join(d.dir, "home/diary.txt")},
	}})
	d.open(120, 40)
	d.press("tab tab enter Y")
	d.shows("Dear diary")
	d.lacks("changed on disk")
	d.press("esc")
	d.shows("+ Run make test.", "I told nobody.")

	d.write("root/"+skillPath("build"), skillText("build")+"By hand.\n")
	d.changed()
	d.shows("changed on disk")
}

func TestTheFooterDoesNotOfferToAcceptARefusedProposal(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.refused(), d.addition("build", "Last.", "More."))
	d.open(120, 30)
	d.lacks("y accept")
	d.press("J")
	d.shows("y accept")
}

func TestAReservedProposalOffersAnOwnEditAndIsShownWhole(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	p := d.addition("build", "Last.", steps(40)...)
	p.TargetPath = "CLAUDE.md"
	d.write("root/CLAUDE.md", "Last.\n")
	d.addRun("r1", p)
	d.open(100, 30)
	d.shows("Agents may not change CLAUDE.md. Press O to make this edit yourself.", "holds standing instructions")
	d.shows("O make this edit", "not yet shown")
	d.lacks("y accept")
	d.pageUntil("all shown")
}
