package lesson

import (
	"fmt"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
)

func TestWhichSessionsTried(t *testing.T) {
	call := func(tool, summary string) model.Step {
		return model.Step{Tool: tool, Summary: summary, Disposition: model.Ran}
	}
	broken := func(tool, summary, result string) model.Step {
		return model.Step{Tool: tool, Summary: summary, Disposition: model.Failed, Result: result}
	}
	for _, c := range []struct {
		mistake          []model.Step
		tries, unrelated model.Step
	}{
		{
			[]model.Step{fails("npm run tests", `npm error Missing script: "tests"`), call("Bash", "npm run test")},
			call("Bash", "cd web && npm run test -- -u"), call("Bash", "npm run build"),
		},
		{
			[]model.Step{fails("python a.py", "zsh: command not found: python"), call("Bash", "python3 a.py")},
			call("Bash", "python3 b.py"), call("Bash", "python3 --version"),
		},
		{
			[]model.Step{broken("Read", "/shop/docs/a.md", "File does not exist."), call("Read", "/shop/guide/a.md")},
			call("Bash", "cat ./guide/a.md"), call("Read", "/shop/guide/b.md"),
		},
		{
			[]model.Step{fails("ruff check .", "a.py:1:1: F401 `os` imported but unused")},
			call("Bash", "ruff check src"), call("Bash", "cargo check"),
		},
		{
			[]model.Step{broken("Edit", "a.go", "File has not been read yet.")},
			call("Write", "b.go"), call("Read", "a.go"),
		},
		{
			[]model.Step{{Tool: "Bash", Summary: "git push --force", Disposition: model.Denied}},
			call("Bash", "git push origin"), call("Bash", "git pull"),
		},
	} {
		var all []Observation
		for i, steps := range [][]model.Step{c.mistake, c.mistake, c.mistake, {c.tries}, {c.unrelated}} {
			all = append(all, Observe(&model.Turn{Session: fmt.Sprint(i), At: time.Unix(int64(i), 0), Cwd: "/shop", Steps: steps})...)
		}
		found := rank(all)
		if len(found) != 1 {
			t.Fatalf("%s gives %+v", c.mistake[0].Summary, found)
		}
		if tried := evidenceOf(all).SessionsThatTried(found[0]); len(tried) != 4 || tried["3"].ID == "" {
			t.Errorf("%s was tried by %v", c.mistake[0].Summary, tried)
		}
	}
}
