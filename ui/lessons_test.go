package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/refine-tui/refine-tui/ui/internal/work"
)

const wrongInstruction = "Read `config/rates.yml` before you change a rate."

// claudeLogs is the folder in which Claude Code keeps the root's sessions.
func (d *driver) claudeLogs() string {
	root, err := filepath.EvalSymlinks(filepath.Join(d.dir, "root"))
	d.must(err)
	return "home/.claude/projects/" + regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(root, "-")
}

// missFile logs a session that looks for the rates where the instruction says, and then finds them.
func (d *driver) missFile(session int) {
	root := filepath.Join(d.dir, "root")
	var log strings.Builder
	add := func(role, content string) {
		fmt.Fprintf(&log, `{"type":%q,"sessionId":"s%d","uuid":"%[2]d-%d","cwd":%q,"timestamp":"2026-03-0%[2]dT10:00:00Z",`+
			`"message":{"role":%[1]q,"content":%[5]s}}`+"\n", role, session, log.Len(), root, content)
	}
	read := func(file, result string, failed bool) {
		id := fmt.Sprint(file, session)
		add("assistant", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":"Read","input":{"file_path":%q}}]`,
			id, filepath.Join(root, "config", file)))
		add("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":%t}]`, id, result, failed))
	}
	add("user", fmt.Sprintf("%q", []string{"Ship to Norway", "Why is France free?", "Raise all prices", "Drop Spain"}[session-1]))
	read("rates.yml", "File does not exist.", true)
	read("rates.yaml", "zones: []", false)
	d.write(fmt.Sprintf("%s/s%d.jsonl", d.claudeLogs(), session), log.String())
}

func newLessonDriver(t *testing.T) *driver {
	d := newDriver(t)
	d.write("root/CLAUDE.md", "# Shop\n\n"+wrongInstruction+"\n")
	d.write("root/config/rates.yaml", "zones: []\n")
	for session := range 3 {
		d.missFile(session + 1)
	}
	d.open(80, 24)
	return d
}

func TestALessonLeadsFromTheFirstScreenToItsFix(t *testing.T) {
	t.Parallel()
	d := newLessonDriver(t)
	d.shows("+ lesson", "6 Lessons")
	d.press("6")
	d.shows("3 sessions", "CLAUDE.md, line 3", wrongInstruction, "  config/rates.yml → ")

	d.press("B")
	d.awaits("[2 Logs]", "Why is France free?")
	d.press("6 f")
	d.shows("[1 Review]", "Press O", "yours to make", "all shown", "O make this edit")
	d.lacks("refused")
	d.press("O Y Y") // the first Y turns own edits on
	if got := d.tree()["CLAUDE.md"]; got != "# Shop\n\nRead `config/rates.yaml` before you change a rate.\n" {
		t.Errorf("CLAUDE.md is %q", got)
	}
	d.press("6")
	d.lacks(wrongInstruction)
}

func TestADismissedLessonFoldsAwayAndIsReopened(t *testing.T) {
	t.Parallel()
	d := newLessonDriver(t)
	d.press("6 x renamed enter")
	d.shows("0 open · 1 dismissed", "No open lessons")

	d.open(80, 24)
	d.press("6 v f")
	d.shows("renamed", "f: this lesson is dismissed")
	d.press("x")
	d.shows("1 open", "3 sessions")
	d.lacks("renamed")
}

func TestLessonsFollowTheLogs(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.missFile(1)
	d.missFile(2)
	d.open(80, 24)
	d.press("6")
	d.shows("No lessons yet", "three")
	d.missFile(3)
	d.send(work.Done(d.console.recordsChanged))
	d.shows("1 open", "3 sessions")
}

func TestALessonOutlivesItsLogsThoughItWasNeverInView(t *testing.T) {
	t.Parallel()
	d := newLessonDriver(t)
	d.send(work.Done(d.console.lessons.Follow))
	d.must(os.RemoveAll(filepath.Join(d.dir, d.claudeLogs())))

	d.open(80, 24)
	d.press("6 A")
	d.shows("[6 Lessons]", "3 sessions", "its log is gone", "That log is gone")
}

func TestAskingAboutALessonWithNoModelSaysHowToChooseOne(t *testing.T) {
	t.Parallel()
	d := newLessonDriver(t)
	d.press("6 m")
	d.shows("Choose a model")
}

func TestAFixShowsOneVerdictEverywhereAndRollsBack(t *testing.T) {
	t.Parallel()
	d := newLessonDriver(t)
	d.press("6 R")
	d.shows("no fix that refine-tui wrote")
	d.press("f O Y Y 6")
	d.shows("too early", "your own edit of CLAUDE.md", "3 of 3", "███ │fix│", "no proof")
	d.press("5")
	d.shows("too early", "███ │fix│")
	d.press("6 R Y")
	d.shows(wrongInstruction)
	d.lacks("too early")
}

func TestASkillShowsTheVerdictOnItsFix(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("root/.claude/skills/rates/SKILL.md", skillText("rates")+wrongInstruction+"\n")
	for session := range 3 {
		d.missFile(session + 1)
	}
	d.open(100, 40)
	d.press("6 f y A Y 4 / rates enter")
	d.shows("too early", "███ │fix│")
}

func TestTheDateOfAFixIsGivenAndTakenBack(t *testing.T) {
	t.Parallel()
	d := newLessonDriver(t)
	d.write("root/CLAUDE.md", "# Shop\n")
	d.press("6 d yesterday enter")
	d.shows("is no date")
	d.press("d 2999-01-01 enter")
	d.shows("in the future")
	d.press("d 2026-03-09 enter")
	d.shows("2026-03-09, a date that you gave")
	d.press("d")
	d.send(tea.KeyMsg{Type: tea.KeyCtrlU})
	d.press("enter")
	d.lacks("a date that you gave")
}

func TestLessonsShowWhatInstructionsCost(t *testing.T) {
	t.Parallel()
	d := newLessonDriver(t)
	d.write("root/CLAUDE.md", "# Shop\n\nThere is no `config/rates.yml` now.\n")
	d.press("6")
	d.shows("CLAUDE.md:3 costs about 9 tokens")
	d.press("t")
	d.shows("11  Claude Code", "11    CLAUDE.md", "9      line 3", "estimate")
}

func TestAFixThatWasOnlyReadIsOpenedAgain(t *testing.T) {
	t.Parallel()
	d := newLessonDriver(t)
	d.press("6 f O Y esc 5")
	d.shows("○ only read")
	d.press("6 f esc")
	d.shows("waiting of 1")
	d.press("6 f x enter 6 f esc") // one that was rejected stays so
	d.shows("waiting of 2")
}

func TestALessonThatNeedsNothingIsNoWork(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("root/config/rates.yml", "zones: []\n")
	for session := range 3 {
		d.missFile(session + 1)
	}
	d.open(80, 24)
	d.shows("Nothing waits")
	d.press("6")
	d.shows("0 open", "nothing to do")
	d.offers("Enter read", "f", "m")
}
