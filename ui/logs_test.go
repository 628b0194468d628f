package ui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

func turnLine(minute int, thread, request, steps string) string {
	return fmt.Sprintf(`{"ts":"2026-10-01T09:%02d:00Z","channel":"ops","thread_ts":%q,"request":%q,"steps":[%s],"answer":"Done."}`+"\n",
		minute, thread, request, steps)
}

func shellStep(command, disposition, result string) string {
	return fmt.Sprintf(`{"tool":"run_shell","args":%q,"disposition":%q,"result":%q}`, fmt.Sprintf(`{"command":%q}`, command), disposition, result)
}

func threeTurns() string {
	return turnLine(1, "a", "clear the build", shellStep("rm -r /", "blocked", "outside the tree")) +
		turnLine(2, "b", "list the files", shellStep("ls", "ran", strings.Repeat("a file\n", 20)+"the middle\n"+strings.Repeat("a file\n", 20))) +
		turnLine(3, "a", "try the tests", shellStep("make tests", "failed", "No rule to make target")+","+shellStep("make test", "ran", "ok"))
}

func TestLogsAreBrowsedFilteredAndFollowed(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("root/trajectories/ops/day.jsonl", threeTurns()+"{broken\n")
	d.open(120, 40)
	d.press("2")
	d.awaits("3 turns", "1 line skipped", "following", "make tests", "★")

	d.press("T")
	d.awaits("outside the tree", "paused")
	d.press("P")
	d.shows("no earlier problem")
	d.press("j enter")
	d.awaits("more lines")
	d.lacks("the middle")
	d.press("e")
	d.shows("the middle")
	d.press("r")
	d.shows(`"thread_ts":"b"`)
	d.press("esc esc i")
	d.shows("{broken")

	d.press("esc /is:blocked enter")
	d.awaits("1 of 3 turns")
	d.lacks("list the files")
	d.press("/ x enter")
	d.awaits("is:blockedx", "1 of 3 turns")

	d.press("esc F")
	d.write("root/trajectories/ops/day.jsonl", threeTurns()+"{broken\n"+turnLine(4, "c", "one more thing", ""))
	d.awaits("4 turns", "Request  one more thing")
	d.press("c")
	d.shows("[1 Review]", "Started run", "session transcript")
}

func TestACitedTurnIsReadableAndOpensInLogs(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("session/log.txt", threeTurns())
	p := d.addition("build", "Last.", "More.")
	p.Evidence = []model.Citation{{Source: "session transcript", Locator: "line 1"}}
	d.addRun("r1", p)
	d.open(120, 40)
	d.shows("clear the build", "rm -r /")
	d.lacks(`"disposition"`)
	d.press("o")
	d.awaits("[2 Logs]", "Request  clear the build", "log.txt:1")
}
