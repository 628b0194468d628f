package ui

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/reference/keys.md from the code")

// TestKeysPageIsTheCode visits each state of the console, and lists the keys that no earlier section has.
func TestKeysPageIsTheCode(t *testing.T) {
	t.Parallel()
	const path, marker = "../docs/reference/keys.md", "<!-- The rest is written by: make docs -->\n"
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", "More."))
	d.open(100, 30)

	var tables strings.Builder
	everywhere := map[string]bool{}
	section := func(title string, tour ...string) {
		fmt.Fprintf(&tables, "\n## %s\n\n| Key | Does |\n|---|---|\n", title)
		listed := map[string]bool{}
		for _, presses := range tour {
			d.press(presses)
			for _, row := range rowsOf(d.console.keys()) {
				if !everywhere[row] && !listed[row] {
					tables.WriteString(row)
				}
				listed[row] = true
			}
		}
	}
	text := pager.New(d.console.env.Theme, nil)
	tables.WriteString("\n## Everywhere\n\n| Key | Does |\n|---|---|\n")
	for _, row := range rowsOf(slices.Concat(d.console.ownKeys(), keys.Scroll(text), text.Keys(d.console.env))) {
		tables.WriteString(row)
		everywhere[row] = true
	}
	section("Review: a run", "", "tab", "tab", "enter")
	section("Review: the list of runs", "esc esc")
	section("Before a write", "enter y A")
	d.write("root/trajectories/ops/day.jsonl", threeTurns())
	d.press("esc 2")
	d.awaits("Request")
	section("Logs", "", "enter")
	section("Cards", "3")
	section("Skills", "4")
	section("History", "5", "enter")
	section("Lessons", "6")
	section("Inbox", "0")

	page, err := os.ReadFile(path)
	d.must(err)
	prose, written, _ := strings.Cut(string(page), marker)
	if *update {
		d.must(os.WriteFile(path, []byte(prose+marker+tables.String()), 0o600))
	} else if written != tables.String() {
		t.Errorf("docs/reference/keys.md is out of date; run make docs")
	}
}

func rowsOf(table keys.Table) []string {
	rows := make([]string, len(table))
	for i, b := range table {
		names := strings.NewReplacer(" ", "` `", "|", `\|`).Replace(b.Help().Key)
		rows[i] = fmt.Sprintf("| `%s` | %s |\n", names, b.Help().Desc)
	}
	return rows
}
