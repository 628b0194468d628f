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
		{fails("grep -oP a x", "grep: invalid option -- P"), "wrong-command grep -P"},
		{runs("grep -P 'a' x | head", "grep: invalid option -- P\nusage: grep"), "wrong-command grep -P"},
		{fails("gh api repos/a/b/pulls/comments/12/replies -f body=x", "gh: Not Found (HTTP 404)"), "wrong-command gh api replies"},
		{fails("go build ./...", "go: cannot find main module, but found .git/config"), "wrong-command wrong-folder"},
		{runs("cargo test 2>&1 | tail", "error: could not find `Cargo.toml` in `/a` or any parent directory"), "wrong-command wrong-folder"},
		{runs("python3 -m pytest --cov=a 2>&1 | tail", "pytest: error: unrecognized arguments: --cov=a"), "wrong-command pytest --cov"},
		{fails("uv run --frozen pytest -n 4", "pytest: error: unrecognized arguments: -n"), "wrong-command pytest -n"},
		{fails("git -C api log --new", "fatal: unrecognized argument: --new"), "wrong-command git log --new"},
		{runs("gh pr list --mine 2>&1 | head -90", "unknown flag: --mine\n"+strings.Repeat("  -a  Assignee\n", 200)), "wrong-command gh pr list --mine"},
		{fails("cargo test tax vat", "error: unexpected argument 'vat' found"), "wrong-command cargo test: unexpected argument found"},
		{runs("cargo test --lib 2>&1 | tail", "error: no library targets found in package `a`"), "wrong-command no library targets found in package"},
		{fails("python3 a.py", "Traceback (most recent call last):\nModuleNotFoundError: No module named 'yaml'"), "wrong-command module yaml"},
		{fails("status=$(make); echo $status", "(eval):1: read-only variable: status"), "wrong-command read only variable status"},
		{fails("sed -i s/a/b/ cart.go", `sed: 1: "cart.go": command c expects \ followed by text`), "wrong-command other-sed"},
		{fails("jq 'select(.a != 1)' a", "jq: error: syntax error, unexpected INVALID_CHARACTER\nselect(.a \\!= 1)"), "wrong-command escaped-bang"},
		{fails(`cd D:\src\shop && make`, "/usr/bin/bash: line 1: cd: D:srcshop: No such file or directory"), "wrong-command lost-backslashes"},
		{step("Bash", model.Failed, "sleep 60; ls", "<tool_use_error>Blocked: sleep 60 followed by: ls"), "tool-misuse long-sleep"},
		{step("Write", model.Blocked, "a.lock", "Lock files are generated"), "tool-misuse Write lock files are generated"},

		{fails("timeout 5 ./serve", "(eval):1: command not found: timeout"), "missing-program timeout"},
		{runs("python x.py | tail", "bash: line 1: python: command not found"), "missing-program python"},
		{fails("python3 -m black .", "/usr/bin/python3: No module named black"), "missing-program black"},
		{fails("uv run black .", "error: Failed to spawn: `black`\n  cause: No such file or directory"), "missing-program black"},
		{fails("cd /home/ana/shop/web && cat Makefile", "cat: Makefile: No such file or directory"), "missing-path web/Makefile"},
		{fails("cat /home/ana/shop/tox.cfg", "cat: /home/ana/shop/tox.cfg: No such file or directory"), "missing-path tox.cfg"},
		{fails("cd web && cat a.toml", "cat: a.toml: No such file or directory"), "missing-path web/a.toml"},
		{step("Read", model.Failed, "/home/ana/shop/.worktrees/x/a/b.rb", "File does not exist."), "missing-path a/b.rb"},
		{step("Skill", model.Failed, "ship", "<tool_use_error>Unknown skill: ship</tool_use_error>"), "missing-skill ship"},
		{step("Task", model.Failed, "Review", "Agent type 'critic' not found. Available agents: Plan"), "missing-agent critic"},
		{step("Edit", model.Failed, "a.go", "File has not been read yet."), "tool-misuse not-read"},
		{step("Bash", model.Denied, "git add . && git commit -m x && git status", ""), "denied-command git commit"},
		{step("Bash", model.Denied, "uv run pytest -x", ""), "denied-command pytest"},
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
		{runs("make lint 2>&1 | tail -3", "3 issues:\n* errcheck: 2\n* unused: 1"), "lint-rule errcheck; lint-rule unused"},
		{runs("gh run view 7 --log-failed", "lint\tRun\t2026-03-01T10:00:00.1Z ##[error]a.go:3:9: too long (lll)"), "lint-rule lll"},
		{fails("cargo clippy", "  = help: to override `-D warnings` add `#[allow(dead_code)]`"), "lint-rule dead_code"},
		{fails("swiftlint", "/a/B.swift:2:1: error: Force Cast Violation: Avoid it (force_cast)"), "lint-rule force_cast"},
		{fails("mypy .", "a.py:2: error: Function is missing a type annotation  [no-untyped-def]"), "lint-rule no-untyped-def"},
		{fails("ruff format --check", "unformatted: File would be reformatted\n --> a.py:1:1"), "lint-rule unformatted"},
		{fails("git commit -m x", "- hook id: end-of-file-fixer\n- files were modified by this hook"), "lint-rule end-of-file-fixer"},
		{fails("npx eslint .", "/a.js\n  1:7  error  'a' is never used  no-unused-vars"), "lint-rule no-unused-vars"},

		{fails("go test ./...", "--- FAIL: TestA\n    a_test.go:9: unknown flag: --x (want)\nFAIL"), ""},
		{fails("go build ./...", "# shop\n./a.go:3:2: undefined: x"), ""},
		{fails("make lint", "a.go:3:2: undefined: x (typecheck)"), ""},
		{fails("cargo build", "error[E0308]: mismatched types\n --> src/a.rs:1:1\nerror: could not compile `a`"), ""},
		{fails("pytest", "E   AssertionError: no such task\n1 failed in 0.1s"), ""},
		{fails("rspec", "Failure/Error: expect(a).to eq 1\n3 examples, 1 failure"), ""},
		{fails("mypy .", `a.py:3: error: Incompatible types [assignment]`), ""},
		{fails("go test ./...", "ok  \tshop/a\t0.1s\nFAIL\tshop/b\t0.2s\nFAIL"), ""},
		{fails("pytest tests/a.py", "FAILED tests/a.py::test_a - FileNotFoundError: [Errno 2] No such file or..."), ""},
		{fails("make check", "Found 2 errors in 1 file"), ""},
		{fails("swift test", "/a/B.swift:9: error: -[B testA] : XCTAssertTrue failed\n** TEST FAILED **"), ""},
		{fails("node a.js", "SyntaxError: x\nError: Cannot find module './new'"), ""},
		{runs("cargo build", "  = note: `#[warn(unused_imports)]` on by default"), ""},
		{runs("ls docs/api || echo none", "ls: docs/api: No such file or directory\nnone"), ""},
		{runs("cat build.log", "error: no library targets found in package `a`"), ""},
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
		{fails("make lint", "No rule to make target 'lint'"), runs("cd /home/ana/shop && make lint", ""), "wrong-command wrong-folder"},
		{fails("make lint", "No rule to make target 'lint'"), runs("cd api && make lint", ""), "wrong-command wrong-folder => cd api && make lint"},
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
