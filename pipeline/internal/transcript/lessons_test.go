package transcript

import (
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

func failed(command, result string) model.Step {
	return model.Step{Tool: "bash", Summary: command, Disposition: model.Failed, Result: result}
}

func TestFailedThenWorked(t *testing.T) {
	for _, c := range []struct {
		failed, result, next string
		lesson               bool
	}{
		{"make test", "FAIL", "make schema && make test", true},
		{"python x.py", "python: command not found", "python3 x.py", true},
		{"npm install", "ERESOLVE", "npm install --legacy-peer-deps", true},
		{"npm test", "no lockfile", "pnpm test", true},
		{"pytest", "ModuleNotFoundError", "uv run pytest", true},
		{"go build", "cgo", "CGO_ENABLED=0 go build", true},
		{"npm run lnt", "Missing script: lnt", "npm run lint", true},
		{"make tests", "error 2", "make test", true},
		{"report --month 4", "--month needs a year", "report --month 2026-04", true},
		{"report --month 4", "no rows", "report --month 5", false},
		{"make test", "FAIL", "make test", false},
		{"make test", "FAIL", "make test 2>&1 | tail -20", false},
		{"make test", "FAIL", "make test || true", false},
		{"make test", "FAIL", "make lint", false},
		{"git push", "rejected", "git status", false},
		{"go test ./a", "FAIL", "go test ./b", false},
		{"go test ./...", "FAIL", "go test ./... -run TestOne", false},
		{"grep foo a", "", "grep -i foo a", false},
		{"node x.js", "SyntaxError", "cat x.js", false},
		{"tool go", "usage: tool", "tool go --help", false},
		{"/tmp/t enabl", "unknown command", "rm /tmp/t", false},
		{"/tmp/t", "usage: t", "rm /tmp/t", false},
		{"/tmp/t enabl", "unknown command", "/tmp/t enable", true},
		{"npm test", "Command aborted", "npm test --silent", false},
	} {
		turn := model.Turn{Steps: []model.Step{failed(c.failed, c.result), {Tool: "bash", Summary: c.next, Disposition: model.Ran}}}
		if got := Lessons(&turn); (got != nil) != c.lesson {
			t.Errorf("%s, then %s: %v", c.failed, c.next, got)
		}
		turn.Steps = []model.Step{turn.Steps[0], {Tool: "Edit", Disposition: model.Ran}, turn.Steps[1]}
		if got := Lessons(&turn); got != nil {
			t.Errorf("%s, an edit, then %s: %v", c.failed, c.next, got)
		}
	}
}

func TestRepeatedFailure(t *testing.T) {
	stale := failed("make test", "Exit code 2\nFAIL: stale schema after 31ms")
	for name, c := range map[string]struct {
		first, second model.Step
		thread        string
		lesson        bool
	}{
		"another thread":  {stale, failed("make test", "FAIL: stale schema after 7ms"), "b", true},
		"the same thread": {stale, stale, "a", false},
		"another error":   {stale, failed("make test", "Exit code 2\nFAIL: TestTax"), "b", false},
		"a failing test":  {failed("go test", "--- FAIL: TestTax"), failed("go test", "--- FAIL: TestTax"), "b", false},
		"only a status":   {failed("make", "Exit code 2"), failed("make", "Exit code 2"), "b", false},
		"a look":          {failed("ls x", "No such file"), failed("ls x", "No such file"), "b", false},
	} {
		var failures Failures
		turns := []*model.Turn{{Thread: "a", Steps: []model.Step{c.first}}, {Thread: c.thread, Steps: []model.Step{c.second}}}
		for _, turn := range turns {
			own, _ := FailuresOf(turn)
			failures.Add(turn, own)
		}
		for _, turn := range turns {
			if got := failures.Lessons(turn); (got != nil) != c.lesson {
				t.Errorf("%s: %v", name, got)
			}
		}
	}
}
