package ui

import (
	"regexp"
	"testing"
)

// flagLastTurn raises a card from Logs.
func (d *driver) flagLastTurn() {
	d.write("root/trajectories/ops/day.jsonl", threeTurns())
	d.write("home/.config/refine-tui/config.toml", d.settings+"\n[channels.ops]\n")
	d.open(120, 40)
	d.press("2")
	d.awaits("Request  try the tests")
	d.press("f run-tests enter enter")
	d.shows("3 Cards (1)", "New card from ops: run-tests")
}

func TestAFlaggedThreadBecomesASkill(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.flagLastTurn()
	d.press("f again enter enter")
	d.shows("has a card already")

	d.press("3")
	d.shows("`make tests` failed", "Turn 1 of 2", "clear the build")
	d.press("d")
	d.shows("[1 Review]", "passed the gate")
	d.pageUntil("all shown")
	d.press("y A Y 3")
	d.shows("✓ merged")
	d.lacks("Cards (")

	d.press("4 / run-tests enter")
	d.shows("1 skill", "name: run-tests", "applied by")
	d.press("S")
	d.shows("merged            1")
}

func TestADeclineShowsWhoAndWhy(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.flagLastTurn()
	d.press("3 x routine enter")
	d.shows("✗ declined", "routine", "0 open of 1")
}

func TestOnlyTrustedUsersActOnCards(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.settings = `trusted_users = ["somebody-else"]`
	d.flagLastTurn()
	d.press("3 d")
	d.shows("[3 Cards (1)]", "not trusted")
}

func TestAUserWithNoCardHearsOfNone(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("root/"+skillPath("stray"), skillText("stray"))
	d.write("home/.claude/skills/own/SKILL.md", skillText("own"))
	d.open(120, 60)
	d.press("2")
	d.awaits("No turns yet", "Claude Code: ~/.claude/projects", "Codex: ~/.codex/sessions")
	foreign := regexp.MustCompile(`(?i)\b(cards?|flag|channels?|catalog|funnel|shmobster|hermes|orphus|host)\b`)
	for _, presses := range []string{"2", "?", "esc 4", "j", "?"} {
		d.press(presses)
		if word := foreign.FindString(d.screen()); word != "" {
			t.Errorf("after %s the screen says %q:\n%s", presses, word, d.screen())
		}
	}
	d.press("esc 3")
	d.shows("[3 Cards]", "No cards.", "press f")
}

func TestAllTabsFitEightyColumns(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.flagLastTurn()
	d.resize(80, 24)
	d.shows("0 Inbox  1 Review [2 Logs] 3 Cards (1)  4 Skills  5 History  6 Lessons")
}
