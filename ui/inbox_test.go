package ui

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// addShop opens the console once in another project of the same user, which takes its first baselines.
func (d *driver) addShop() {
	d.write("shop/CLAUDE.md", "Be brief.\n")
	d.openIn("shop", "", 80, 24)
}

func TestWithNoRunTheConsoleOpensOnInboxAndStillAnnouncesOne(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.open(80, 24)
	d.shows("[0 Inbox] 1 Review  2 Logs  4 Skills  5 History  6 Lessons ", "root", "Nothing waits", "refine-tui demo")
	d.addRun("r1", d.addition("build", "Last.", "More."))
	d.changed()
	d.shows("[0 Inbox]", "(this project)", "r1: 1 of 1", "SKILL.md is new", "2 new runs in Review.")
	d.lacks("Nothing waits")
}

func TestEnterGoesToAChangeInAnotherProjectAndBack(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addShop()
	d.write("shop/AGENTS.md", "Be kind.\n")
	d.write("shop/CLAUDE.md", "Be long.\n")
	d.addRun("r1", d.addition("build", "Last.", "More."))
	d.open(120, 30)
	d.shows("[1 Review]", "More.")

	d.press("0")
	d.shows("3 waiting", "2 projects")
	d.moveTo("CLAUDE.md")
	d.press("enter")
	d.shows("[1 Review]", "Now in", "Be long.")
	d.press("x . y A Y")
	if text, err := os.ReadFile(filepath.Join(d.dir, "shop/CLAUDE.md")); string(text) != "Be brief.\n" {
		t.Errorf("CLAUDE.md is %q (%v):\n%s", text, err, d.screen())
	}

	d.press("0")
	d.shows("1 waiting")
	d.press("enter y A Y") // the run is in the session directory that the command line named
	d.shows("Applied 1 proposal")
}

// moveTo moves the cursor down to the row that has text.
func (d *driver) moveTo(text string) {
	d.tb.Helper()
	for range 20 {
		_, row, _ := strings.Cut(d.screen(), "▸")
		if row, _, _ = strings.Cut(row, "\n"); strings.Contains(row, text) {
			return
		}
		d.press("j")
	}
	d.tb.Fatalf("no row has %q:\n%s", text, d.screen())
}

func TestAGainOfPowerComesFirstWhereverItIs(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addShop()
	d.write("shop/.claude/settings.json", `{"permissions": {"allow": ["Bash(*)"]}}`)
	d.addRun("r1", d.addition("build", "Last.", "More."))
	d.open(100, 24)
	d.press("0")
	d.shows("Gains of power")
	d.press("enter")
	d.shows("Now in", "settings.json", "Bash(*)")
}

func TestAProjectThatHasGoneIsNamedUntilItIsForgotten(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addShop()
	d.must(os.RemoveAll(filepath.Join(d.dir, "shop")))
	d.open(200, 24)
	d.shows("Nothing waits", "shop: its folder is gone")
	d.press("p")
	d.moveTo("shop")
	d.press("enter")
	d.shows("[0 Inbox]", "Enter: this project's folder is gone")
	d.press("x")
	d.open(200, 24)
	d.lacks("shop")
	d.write("shop/CLAUDE.md", "Be brief.\n")
	d.press("r p")
	d.shows("shop")
}

func TestAChangeOfProjectWaitsForAWriteAndDropsLateResults(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addShop()
	d.open(200, 24)
	d.press("p")
	d.moveTo("shop")

	old, written, late := d.console, make(chan struct{}), make(chan struct{})
	work.Write(old.env.Queue, func() (int, error) {
		<-written
		return 0, errors.New("the disk is full")
	}, func(_ int, err error) { old.footer.Fail(err) })
	work.Background(old.env.Queue, func() (int, error) {
		<-late
		return 0, nil
	}, func(int, error) { t.Error("a result of the project that was left was taken") })

	d.update(keyOf("enter"))
	for old.next == nil {
		d.update(<-d.done)
	}
	if d.console != old {
		t.Fatal("the project changed in the middle of a write")
	}
	close(written)
	d.finishWork()
	d.shows("[1 Review]", "shop", "the disk is full")
	close(late)
	d.update(<-d.done)
}

func TestANewLessonIsNewsOnce(t *testing.T) {
	t.Parallel()
	d := newLessonDriver(t)
	d.shows("1 new", "+ lesson")
	d.press("r")
	d.shows("1 new")
	d.press("enter")
	d.shows("[6 Lessons]", wrongInstruction)
	d.open(80, 24)
	d.shows("Nothing waits")
}
