package lesson

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

func step(tool string, d model.Disposition, summary, result string) model.Step {
	return model.Step{Tool: tool, Disposition: d, Summary: summary, Result: result}
}

func fails(command, result string) model.Step {
	return step("Bash", model.Failed, command, "Exit code 1\n"+result)
}

func runs(command, result string) model.Step { return step("Bash", model.Ran, command, result) }

// observed puts the mistakes of some steps in a line.
func observed(steps ...model.Step) string {
	var all []string
	for _, o := range Observe(&model.Turn{Cwd: "/home/ana/shop", Steps: steps}) {
		if !o.Worked {
			all = append(all, strings.TrimSuffix(fmt.Sprintf("%s %s => %s", o.Kind, o.Key, o.Right), " => "))
		}
	}
	return strings.Join(all, "; ")
}

func TestWhatAStepShows(t *testing.T) {
	for _, c := range []struct {
		step model.Step
		want string
	}{
		{fails("go test -bail ./...", "flag provided but not defined: -bail"), "wrong-command go test -bail"},
		{fails("cd api && make tests", "make: *** No rule to make target 'tests'.  Stop."), "wrong-command make tests"},
		{fails("mise run check:all", "mise ERROR no task check:all found"), "wrong-command mise run check:all"},
		{fails("just fmt", "error: Justfile does not contain recipe `fmt`."), "wrong-command just fmt"},
		{fails("cargo nextest run", "error: no such command: `nextest`"), "wrong-command cargo nextest"},
		{fails("rake db:up", "rake aborted!\nDon't know how to build task 'db:up'"), "wrong-command rake db:up"},
		{fails("./gradlew lint", "FAILURE: Build failed\nTask 'lint' not found in root project 'x'."), "wrong-command ./gradlew lint"},
		{fails("pytest --cov=src", "pytest: error: unrecognized arguments: --cov=src"), "wrong-command pytest --cov"},
		{fails("git log --since-tag", "fatal: unrecognized argument: --since-tag"), "wrong-command git log --since-tag"},
		{fails("gh pr view 7 --json title,threads", `Unknown JSON field: "threads"`), "wrong-command gh pr view --json"},
		{runs("grep -P 'a' x | head", "grep: invalid option -- P\nusage: grep"), "wrong-command grep -P"},
		{fails("gh api repos/a/b/pulls/comments/12/replies -f body=x", "gh: Not Found (HTTP 404)"), "wrong-command gh api replies"},
		{fails("go build ./...", "go: cannot find main module, but found .git/config"), "wrong-command cannot find main module but found"},

		{fails("timeout 5 ./serve", "(eval):1: command not found: timeout"), "missing-program timeout"},
		{runs("python x.py | tail", "bash: line 1: python: command not found"), "missing-program python"},
		{fails("python3 -m black .", "/usr/bin/python3: No module named black"), "missing-program black"},
		{fails("cat /home/ana/shop/tox.cfg", "cat: /home/ana/shop/tox.cfg: No such file or directory"), "missing-path tox.cfg"},
		{fails("cd web && cat a.toml", "cat: a.toml: No such file or directory"), "missing-path web/a.toml"},
		{step("Read", model.Failed, "/home/ana/shop/.worktrees/x/a/b.rb", "File does not exist."), "missing-path a/b.rb"},
		{step("Skill", model.Failed, "ship", "<tool_use_error>Unknown skill: ship</tool_use_error>"), "missing-skill ship"},
		{step("Task", model.Failed, "Review", "Agent type 'critic' not found. Available agents: Plan"), "missing-agent critic"},
		{step("Edit", model.Failed, "a.go", "File has not been read yet."), "tool-misuse not-read"},
		{step("Bash", model.Denied, "git add . && git commit -m x && git status", ""), "denied-command git commit"},
		{step("Bash", model.Blocked, "git push --force origin x", "denied"), "denied-command git push --force"},

		{fails("make lint", "a/b.go:3:9: Error return value is not checked (errcheck)\n\tf()\nb.go:1:1: x (errcheck)"), "lint-rule errcheck"},
		{runs("task lint 2>&1 | tail", "[lint] a.go:3:9: returns an interface (ireturn)"), "lint-rule ireturn"},
		{fails("make lint", "a.go:3:1: File is not properly formatted (gofmt)"), "lint-rule unformatted"},
		{fails("make lint", "a.go:3:1: G304: Potential file inclusion (gosec)"), "lint-rule gosec"},
		{step("Read", model.Failed, "/home/ana/shop/ci/a.yml", "File does not exist. Did you mean a.yaml?"), "missing-path ci/a.yml => ci/a.yaml"},
		{fails("ruff check", "a.py:1:8: F401 [*] `os` imported but unused"), "lint-rule F401"},
		{fails("ruff check", "E501 Line too long (99 > 88)\n --> a.py:1:89"), "lint-rule E501"},
		{fails("rubocop", "a.rb:1:1: C: [Correctable] Style/StringLiterals: Prefer single quotes."), "lint-rule Style/StringLiterals"},
		{fails("cargo clippy", "  = help: for more visit https://x.io/master/index.html#needless_return"), "lint-rule needless_return"},
		{fails("mvn verify", "[WARN] /a/B.java:4:5: Missing a comment. [JavadocMethod]"), "lint-rule JavadocMethod"},
		{fails("npx eslint .", "/a.js\n  1:7  error  'a' is never used  no-unused-vars"), "lint-rule no-unused-vars"},

		{fails("go test ./...", "--- FAIL: TestA\n    a_test.go:9: unknown flag: --x (want)\nFAIL"), ""},
		{fails("go build ./...", "# shop\n./a.go:3:2: undefined: x"), ""},
		{fails("make lint", "a.go:3:2: undefined: x (typecheck)"), ""},
		{fails("cargo build", "error[E0308]: mismatched types\n --> src/a.rs:1:1\nerror: could not compile `a`"), ""},
		{fails("pytest", "E   AssertionError: no such task\n1 failed in 0.1s"), ""},
		{fails("rspec", "Failure/Error: expect(a).to eq 1\n3 examples, 1 failure"), ""},
		{fails("mypy .", `a.py:3: error: Incompatible types [assignment]`), ""},
		{fails("which docker", "docker not found"), ""},
		{fails("docker --version", "zsh: command not found: docker"), ""},
		{fails("grep -r x .", ""), ""},
		{runs("grep -rn 'unknown flag' .", `a.go:3: return errors.New("unknown flag -rn")`), ""},
		{runs("cat lint.log", "a.go:3:9: not checked (errcheck)"), ""},
		{step("Read", model.Failed, "/tmp/out.txt", "File does not exist."), ""},
		{step("Bash", model.Denied, "make", "[Request interrupted by user for tool use]"), ""},
		{step("Edit", model.Denied, "a.go", ""), ""},
		{step("ExitPlanMode", model.Denied, "A plan", ""), ""},
	} {
		if got := observed(c.step); got != c.want {
			t.Errorf("%s: got %q, want %q", c.step.Summary, got, c.want)
		}
	}
}

func TestWhatWorkedNext(t *testing.T) {
	missing := step("Read", model.Failed, "/home/ana/shop/.lint.yml", "File does not exist.")
	for _, c := range []struct {
		first, next model.Step
		want        string
	}{
		{missing, step("Read", model.Ran, "/home/ana/shop/.lint.yaml", ""), "missing-path .lint.yml => .lint.yaml"},
		{missing, step("Read", model.Ran, "/home/ana/shop/go.mod", ""), "missing-path .lint.yml"},
		{missing, step("Write", model.Ran, "/home/ana/shop/.lint.yml", ""), ""},
		{fails("pytest -q a", "sh: 1: pytest: not found"), runs("uv run pytest -q a", ""), "missing-program pytest => uv run pytest"},
		{fails("make tests", "No rule to make target 'tests'"), runs("make test", ""), "wrong-command make tests => make test"},
		{fails("make tests", "No rule to make target 'tests'"), runs("make docs", ""), "wrong-command make tests"},
		{fails("go test ./a", "--- FAIL: TestA"), runs("TZ=UTC go test ./a", ""), "wrong-command TZ=UTC go test => TZ=UTC go test"},
		{fails("go test ./a", "--- FAIL: TestA"), runs("go test -v ./a", ""), ""},
	} {
		if got := observed(c.first, c.next); got != c.want {
			t.Errorf("%s, then %s: got %q, want %q", c.first.Summary, c.next.Summary, got, c.want)
		}
	}
}

func TestObservationsAreMasked(t *testing.T) {
	const secret = "ghp_" + "k3Jd8sLq0ZxV7bNm2WcR5tYh9UaE1oPf4GiS"
	all := Observe(&model.Turn{Request: "never push with " + secret, Steps: []model.Step{
		fails("deploy --token "+secret, "error: the server refused "+secret),
		fails("git clone https://ana:swordfishes@example.com/a", "fatal: unable to reach https://ana:swordfishes@example.com/a"),
	}})
	text, err := json.Marshal(all)
	if err != nil || len(all) != 4 || containsAny(strings.ToLower(string(text)), strings.ToLower(secret[4:]), "swordfish") {
		t.Errorf("%v: %s", err, text)
	}
}
