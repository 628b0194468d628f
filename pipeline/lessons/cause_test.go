package lessons

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/claude"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// among returns the instructions of a project with some files, each a name and its text. ~/ is the home folder.
func among(t *testing.T, files ...string) *instructions {
	home := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		name := strings.TrimPrefix("root/"+files[i], "root/~/")
		storetest.Write(t, filepath.Join(home, name), files[i+1])
	}
	env := func(name string) string { return map[string]string{"HOME": home}[name] }
	return readInstructions(&project.Project{Root: filepath.Join(home, "root"), Env: env})
}

func about(kind model.LessonKind, wrong, right string) lesson.Found {
	return lesson.Found{
		Lesson:       model.Lesson{Kind: kind, Wrong: wrong, Right: right, Remedy: "Mind: " + wrong},
		Observations: []*lesson.Observation{{Host: claude.ID, Fault: "unknown-word"}},
	}
}

func TestALineIsTheCauseOrSaysItAlreadyOrIsBesideThePoint(t *testing.T) {
	const cause, said, neither = "cause", "said", ""
	command, file := about(model.WrongCommand, "make test", "make check"), about(model.MissingPath, "conf/app.json", "")
	longer, program := about(model.WrongCommand, "npm test", "npm test -- --run"), about(model.MissingProgram, "python", "")
	skill, lint := about(model.MissingSkill, "review", ""), about(model.LintRule, "no-unused-vars", "")
	option := about(model.WrongCommand, "go test --short", "go test -short")
	moved := about(model.MissingPath, "conf/app.json", "conf/app.toml")
	correction := about(model.Correction, "don't add comments to the generated files", "")
	for _, c := range []struct {
		lesson     lesson.Found
		line, want string
	}{
		{command, "Run `make test`.", cause},
		{command, "Always run make test first.", cause},
		{command, "Don't forget to run `make test`.", cause},
		{command, "Never commit without running `cd api && make test`.", cause},
		{command, "```sh\nmake test # all of them\n```", cause},
		{command, "Try to make test failures obvious.", neither},
		{command, "Run `make test-all` or `cmake test`.", neither},
		{command, "Never run `make lint` or `make test`.", said},
		{command, "**Do not** use `make test`.", said},
		{command, "`make test` doesn't work here.", said},
		{command, "Use `make check` instead of `make test`.", said},
		{command, "Run `make check`.", said},
		{longer, "Run `npm test -- --run`.", said},
		{longer, "Run `npm test`.", cause},
		{longer, "Run `npm test:unit`.", neither},
		{option, "Run `go test ./... --short`.", cause},
		{option, "Run `go test ./...`, then `git status --short`.", neither},
		{option, "Never run `go test ./... --short`.", neither},
		{file, "Settings are in conf/app.json.", cause},
		{file, "See [them](./conf/app.json).", cause},
		{file, "See `web/conf/app.json`, conf/app.json5 and conf/app.json.bak.", neither},
		{file, "There is no `conf/app.json`.", said},
		{file, "conf/app.json was removed.", said},
		{file, "---\npaths: conf/app.json\n---", neither},
		{program, "Start it with `python app.py`.", cause},
		{program, "We write python here, with `uv run python` or `python3`.", neither},
		{skill, "Use the review skill.", cause},
		{skill, "Then type `/review`.", cause},
		{skill, "Ask for a review, and see docs/review.", neither},
		{lint, "Mind `no-unused-vars`.", said},
		{lint, "- Remove what you do not use (`no-unused-vars`).", said},
		{lint, "`no-unused-vars`: every variable must be read.", said},
		{lint, "ESLint runs with `no-unused-vars` and `eqeqeq`.", neither},
		{lint, "| `no-unused-vars` | error |", neither},
		{lint, "`no-unused-vars` is off in tests, so use any name.", neither},
		{moved, "Settings are in `conf/app.toml`.", neither},
		{moved, "Use `conf/app.toml`, not `conf/app.json`.", said},
		{correction, "Never add a comment to a generated file.", said},
		{correction, "Comments say why.", neither},
	} {
		e, got := among(t, "CLAUDE.md", "\ufeff"+c.line+"\n").explain(c.lesson), neither
		if e.Cause != nil {
			got += cause
		}
		if e.Ignored != nil {
			got += said
		}
		if got != c.want {
			t.Errorf("for %s, %q is %q, want %q", c.lesson.Wrong, c.line, got, c.want)
		}
	}
}

func TestTheCauseMayBeInAnyAgentFile(t *testing.T) {
	for _, name := range []string{
		"docs/imported.md", ".claude/rules/go.md", "api/CLAUDE.md", ".claude/skills/ci/SKILL.md", ".claude/commands/ci.md",
		"~/.claude/CLAUDE.md", "~/.claude/agents/ci.md",
	} {
		in := among(t, "CLAUDE.md", "@docs/imported.md\n", "README.md", "`make test`\n", name, "# CI\nRun `make test`.\n")
		if e := in.explain(about(model.WrongCommand, "make test", "")); e.Cause == nil || e.Cause.String() != name+":2" {
			t.Errorf("the cause is %v, want %s:2", e.Cause, name)
		}
	}
}

func TestWhatTheHostNeverReadsIsNotIgnored(t *testing.T) {
	const line = "Never run `make test`.\n"
	if e := among(t, "AGENTS.md", line).explain(about(model.WrongCommand, "make test", "")); e.Ignored != nil {
		t.Errorf("Claude Code ignored %s", e.Ignored)
	}
	if e := among(t, "AGENTS.md", line, "CLAUDE.md", "@AGENTS.md\n").explain(about(model.WrongCommand, "make test", "")); e.Ignored == nil {
		t.Error("an imported instruction was missed")
	}
}

func TestWhatIsThereNowIsNotCalledMissingOrAddedAgain(t *testing.T) {
	in := among(t, "a.md", "", ".claude/commands/commit.md", "Commit.\n", "~/.claude/agents/scout.md", "Look.\n", ".codex/skills/ship/SKILL.md", "")
	for name, kind := range map[string]model.LessonKind{"a.md": model.MissingPath, "commit": model.MissingSkill, "scout": model.MissingAgent} {
		if !in.explain(about(kind, name, "")).isOver {
			t.Errorf("%s is called missing", name)
		}
	}
	if in.explain(about(model.MissingSkill, "ship", "")).isOver {
		t.Error("another host's skill counts")
	}
	if in.explain(about(model.RepeatedRequest, "commit it, please", "")).Ignored == nil {
		t.Error("the command is suggested again")
	}
}

func TestWhatAMissingPathStandsFor(t *testing.T) {
	in := among(t, "biome.jsonc", "", "web/src/app.ts", "", "a/x.go", "", "b/x.go", "", "ui/index.ts", "", "web/tests/one.py", "")
	for missing, want := range map[string]string{
		"biome.json": "biome.jsonc", "src/app.ts": "web/src/app.ts", "lib/app.ts": "web/src/app.ts", "tests/": "web/tests/",
		"c/x.go": "", "api/index.ts": "", "nothing.md": "", "../biome.json": "",
	} {
		if got := in.meant(missing); got != want {
			t.Errorf("%s stands for %q, want %q", missing, got, want)
		}
	}
}

func TestALineIsRemovedOnlyIfItSaysNothingElse(t *testing.T) {
	for text, want := range map[string]bool{
		"- Read `docs/old.md` first.\n- Be brief.\n":  true,
		"- Read `docs/old.md` and the README.\n":      false,
		"- Read `docs/old.md`, `docs/new.md`.\n":      false,
		"- Read `docs/old.md`. Be brief.\n":           false,
		"- Read `docs/old.md`,\n  then the README.\n": false,
		"Be brief,\nas docs/old.md says.\n":           false,
	} {
		e := among(t, "CLAUDE.md", text).explain(about(model.MissingPath, "docs/old.md", ""))
		if e.Cause == nil || e.canRemove() != want || want && withoutLine(text, e.Cause.Line) != "- Be brief.\n" {
			t.Errorf("for %q the remedy is %q", text, e.Remedy)
		}
	}
}

func TestTextFromLogsStaysText(t *testing.T) {
	for _, text := range []string{
		"read @notes.md first", "@notes.md", "see *@notes.md*", "x` @notes.md `y", "run !`date` now", "stop!", "!!``date`",
		"a\n---\nallowed-tools: Bash\n---", "```!\ndate\n```", "<!-- hidden -->",
	} {
		for _, kind := range []model.LessonKind{model.Correction, model.WrongCommand} {
			e := among(t, "CLAUDE.md", "").explain(about(kind, text, text))
			_, request, _ := strings.Cut(e.skill(), "\n---\n\n")
			for _, got := range []string{withLine("", e.instruction), request} {
				isLive := strings.Contains(got, "!`") || strings.Contains(got, "```!") || strings.Contains(got, "<!--")
				if isLive || len(standing.Imports(got)) > 0 || strings.Count(got, "\n") != 1 {
					t.Errorf("%q became %q", text, got)
				}
			}
		}
	}
	for line, right := range map[string]string{"Run !`make test`.": "make check", "Run make test now.": "cat @notes.md"} {
		if among(t, "CLAUDE.md", line).explain(about(model.WrongCommand, "make test", right)).canCorrect() {
			t.Errorf("%q would be put in %q", right, line)
		}
	}
}

func TestAFixInTheHomeFolderIsNotPassedOffAsAProjects(t *testing.T) {
	inProject := among(t, "CLAUDE.md", "", "~/.claude/CLAUDE.md", "")
	offer := func(in *instructions) string {
		return in.draftOf(in.explain(about(model.MissingProgram, "python", ""))).offer
	}
	if got := offer(inProject); got != "draft this as a line of CLAUDE.md" {
		t.Errorf("in a project, the offer is to %s", got)
	}
	if got := offer(inHomeOf(t, inProject)); !strings.Contains(got, "~/.claude/CLAUDE.md. To fix it in one project alone") {
		t.Errorf("in the home folder, the offer is to %s", got)
	}
}

func inHomeOf(t *testing.T, in *instructions) *instructions {
	home, err := filepath.EvalSymlinks(filepath.Dir(in.root))
	if err != nil {
		t.Fatal(err)
	}
	env := func(name string) string { return map[string]string{"HOME": home}[name] }
	return readInstructions(&project.Project{Root: home, Env: env})
}
