package lessons_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/llm/modeltest"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/lessons"
)

const instructions = "# Shop\r\n\r\nLint rules are in `biome.json`.\r\nNever read biome.json5.\r\n"

type fixture struct{ *pipelinetest.Fixture }

// misled returns a project whose instructions name a file wrongly, and whose agent failed to read it in three sessions.
func misled(t *testing.T) fixture {
	p := fixture{pipelinetest.New(t)}
	storetest.Write(t, p.Path("CLAUDE.md"), instructions)
	storetest.Write(t, p.Path("biome.jsonc"), "{}\n")
	for n := 1; n <= 3; n++ {
		p.addSession(n)
	}
	return p
}

func (p fixture) log(n int) string {
	folder := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(p.Project.Root, "-")
	return filepath.Join(p.Home, ".claude/projects", folder, fmt.Sprintf("s%d.jsonl", n))
}

func (p fixture) addSession(n int) {
	type object = map[string]any
	id := fmt.Sprint("call", n)
	var log strings.Builder
	for i, message := range []object{
		{"role": "user", "content": fmt.Sprint("task", n)},
		{"role": "assistant", "content": []object{{"type": "tool_use", "id": id, "name": "Read", "input": object{"file_path": "biome.json"}}}},
		{"role": "user", "content": []object{{"type": "tool_result", "tool_use_id": id, "is_error": true, "content": "File does not exist."}}},
	} {
		log.WriteString(store.Compact(object{
			"type": message["role"], "message": message, "cwd": p.Project.Root, "sessionId": fmt.Sprint("s", n),
			"uuid": fmt.Sprint(n, "-", i), "timestamp": fmt.Sprintf("2026-03-%02dT10:00:0%dZ", n, i),
		}))
	}
	storetest.Write(p.T, p.log(n), log.String())
}

func (p fixture) only() model.Lesson {
	p.T.Helper()
	all, err := p.Lessons.List(p.T.Context(), nil, nil)
	if err != nil || len(all) != 1 {
		p.T.Fatalf("the lessons are %+v, %v; want one", all, err)
	}
	return all[0]
}

func (p fixture) fix(id string) lessons.Fix {
	p.T.Helper()
	fix, err := p.Lessons.Fix(id)
	storetest.Must(p.T, err)
	return fix
}

// proposal returns the one proposal of a run, to which nothing may be objected but that only a person may make it.
func (p fixture) proposal(ref model.RunRef) model.Item {
	p.T.Helper()
	items := p.Judged(ref).Items
	isFault := func(f model.Finding) bool { return f.Class != model.Reserved }
	if len(items) != 1 || slices.ContainsFunc(items[0].Verdict.Objections, isFault) || len(items[0].Verdict.Warnings) > 0 {
		p.T.Fatalf("the proposals are %+v", items)
	}
	return items[0]
}

func TestTheCauseIsCorrectedByARunThatOutlivesTheLogs(t *testing.T) {
	p := misled(t)
	l := p.only()
	if l.Cause == nil || l.Cause.String() != "CLAUDE.md:3" || l.Right != "biome.jsonc" || !store.IsAbsent(p.Project.State) {
		t.Fatalf("the lesson is %+v, and listing it must store nothing", l)
	}
	ref := p.fix(l.ID).Run
	if again := p.fix(l.ID).Run; again != ref {
		t.Errorf("fixing twice made runs %s and %s", ref.ID, again.ID)
	}
	storetest.Must(t, os.RemoveAll(filepath.Dir(p.log(1))))
	item := p.proposal(ref)
	if want := strings.Replace(instructions, "json`", "jsonc`", 1); item.Change.After.Text != want || len(item.Excerpts[0].Lines) < 3 {
		t.Errorf("the result is %q, citing %+v", item.Change.After.Text, item.Excerpts)
	}
	if made, err := p.Project.StateOf(ref).Lesson(); made.ID != l.ID {
		t.Errorf("the run is from lesson %q, %v", made.ID, err)
	}
}

func TestAWaitingFixFollowsItsTarget(t *testing.T) {
	p := misled(t)
	id := p.only().ID
	ref := p.fix(id).Run
	storetest.Write(t, p.Path("CLAUDE.md"), "Be brief.")
	const want = "Be brief.\n\n- There is no `biome.json`; use `biome.jsonc`.\n"
	if again := p.fix(id).Run; again != ref || p.proposal(ref).Change.After.Text != want {
		t.Errorf("run %s proposes %q", again.ID, p.proposal(again).Change.After.Text)
	}
	storetest.Write(t, p.Path("CLAUDE.md"), want)
	if _, err := p.Lessons.Fix(id); !model.IsRefusal(err) || p.only().Ignored == nil {
		t.Errorf("the line is there, and fixing gave %v", err)
	}
}

func TestEachKindOfFix(t *testing.T) {
	const forbidden = "Never run `git push`.\n"
	for _, c := range []struct {
		host                                   string
		kind                                   model.LessonKind
		wrong, standing, target, adds, handsOn string
	}{
		{"codex", model.MissingProgram, "rg", "", "AGENTS.md", "- Do not run `rg`.\n", ""},
		{"claude-code", model.DeniedCommand, "git push", "", "CLAUDE.md", "- Do not run `git push`.\n", `"allow"`},
		{"claude-code", model.DeniedCommand, "git push", forbidden, ".claude/settings.json", "Bash(git push:*)", `"allow"`},
		{"codex", model.DeniedCommand, "git push", forbidden, ".codex/rules/default.rules", `"forbidden"`, `"allow"`},
		{"claude-code", model.WrongCommand, "git push", forbidden, "", "", "PreToolUse"},
		{"claude-code", model.RepeatedRequest, "Commit and push it", "", ".claude/skills/commit-push/SKILL.md", "Commit and push it", ""},
	} {
		p := fixture{pipelinetest.New(t)}
		if c.standing != "" {
			storetest.Write(t, p.Path("CLAUDE.md"), c.standing)
			storetest.Write(t, p.Path("AGENTS.md"), c.standing)
		}
		p.Lessons.Assume(lesson.Found{
			Lesson:       model.Lesson{ID: "1", Kind: c.kind, Wrong: c.wrong, Remedy: "Do not run `" + c.wrong + "`.", Examples: []model.Example{{File: "/gone", Line: 1, Text: c.wrong}}},
			Observations: []*lesson.Observation{{Host: c.host, Fault: "unknown-word"}},
		})
		fix := p.fix("1")
		var change model.Change
		if fix.Run.ID != "" {
			change = p.proposal(fix.Run).Change
		}
		if change.Path != c.target || !strings.Contains(change.After.Text, c.adds) || !strings.Contains(fix.Copy, c.handsOn) {
			t.Errorf("%+v gave %+v and %q", c, change, fix.Copy)
		}
	}
}

func TestAFixKeepsTheWayItsFileIsSaved(t *testing.T) {
	const mark, denied = "\ufeff", "Never run `git push`.\n"
	corrects, removes := model.Lesson{Kind: model.WrongCommand, Wrong: "make it", Right: "make all"}, model.Lesson{Kind: model.MissingPath, Wrong: "a/b.md"}
	denies := model.Lesson{Kind: model.DeniedCommand, Wrong: "git push"}
	for _, c := range []struct {
		host                string
		lesson              model.Lesson
		target, text, after string
	}{
		{"claude-code", corrects, "CLAUDE.md", mark + "`make it` \r\nB.\nC.", mark + "`make all` \r\nB.\nC."},
		{"claude-code", corrects, "CLAUDE.md", "Caf\xe9.\r\n`make it`", "Caf\xe9.\r\n`make all`"},
		{"claude-code", corrects, "CLAUDE.md", "Caf\xe9: `make it`\n", ""},
		{"claude-code", corrects, "CLAUDE.md", "\xff\xfeA\x00", ""},
		{"claude-code", corrects, "CLAUDE.md", mark + "- A.\r\n- B.", mark + "- A.\r\n- B.\r\n- Mind.\r\n"},
		{"claude-code", removes, "CLAUDE.md", mark + "- Read `a/b.md`.\r\n- B.\r\n", mark + "- B.\r\n"},
		{
			"claude-code", denies, ".claude/settings.json", mark + "{\"permissions\": {\"deny\": [\r\n\t\"Edit\"\r\n]}}",
			mark + "{\"permissions\": {\"deny\": [\r\n\t\"Edit\",\r\n\t\"Bash(git push:*)\"\r\n]}}",
		},
		{
			"codex", denies, ".codex/rules/default.rules", "# Ours\r\n",
			"# Ours\r\n" + `prefix_rule(pattern=["git", "push"], decision="forbidden")` + "\r\n",
		},
	} {
		p := fixture{pipelinetest.New(t)}
		storetest.Write(t, p.Path("CLAUDE.md"), denied)
		storetest.Write(t, p.Path("AGENTS.md"), denied)
		storetest.Write(t, p.Path(c.target), c.text)
		c.lesson.ID, c.lesson.Remedy, c.lesson.Examples = "1", "Mind.", []model.Example{{File: "/gone", Line: 1, Text: "It failed."}}
		p.Lessons.Assume(lesson.Found{Lesson: c.lesson, Observations: []*lesson.Observation{{Host: c.host, Fault: "unknown-word"}}})
		fix, err := p.Lessons.Fix("1")
		if c.after == "" && model.IsRefusal(err) && strings.Contains(err.Error(), "as UTF-8") {
			continue
		}
		storetest.Must(t, err)
		if got := p.Judged(fix.Run).Items[0].Change.After.Text; got != c.after {
			t.Errorf("%q becomes %q, want %q", c.text, got, c.after)
		}
	}
}

func TestAKeptLessonOutlivesItsLogsAndIsCountedOnce(t *testing.T) {
	p := misled(t)
	id := p.only().ID
	storetest.Must(t, p.Lessons.Keep())
	wantCount := func(n int) {
		t.Helper()
		if l := p.only(); l.ID != id || l.Sessions != n || l.Occurrences != n {
			t.Fatalf("the lesson is %+v, want %d sessions", l, n)
		}
	}
	wantCount(3)
	storetest.Must(t, os.Rename(p.log(1), p.log(9)))
	wantCount(3)
	storetest.Must(t, os.RemoveAll(filepath.Dir(p.log(1))))
	wantCount(3)
	p.addSession(4)
	wantCount(4)
}

func TestTwoMistakesOfOneTurnAreBothKept(t *testing.T) {
	p := fixture{pipelinetest.New(t)}
	f := lesson.Found{Lesson: model.Lesson{ID: "1"}}
	for _, session := range []string{"a", "b", "c"} {
		f.Observations = append(f.Observations, &lesson.Observation{Session: session, Kind: model.ToolMisuse, Key: "one"})
	}
	for range 2 {
		p.Lessons.Assume(f)
		storetest.Must(t, p.Lessons.Keep())
		f.ID = "2"
		for i := range f.Observations {
			f.Observations[i].Key = "other"
		}
	}
	if all, err := p.Lessons.List(t.Context(), nil, nil); len(all) != 2 {
		t.Errorf("listed %+v, %v", all, err)
	}
}

func TestALessonTakesOverTheIDOfTheKeptOneThatItContinues(t *testing.T) {
	p := misled(t)
	observed, err := p.Logs.Observations(t.Context(), nil, nil)
	storetest.Must(t, err)
	earlier := observed.Rank()[0]
	earlier.ID = "earlier"
	p.Lessons.Assume(earlier)
	storetest.Must(t, p.Lessons.Keep())
	p.addSession(4)
	if l := p.only(); l.ID != earlier.ID {
		t.Errorf("the id is now %s", l.ID)
	}
}

func TestDamagedEvidenceIsAWarningAndIsNotOverwritten(t *testing.T) {
	p := misled(t)
	storetest.Write(t, filepath.Join(p.Project.State, "lessons/evidence.json"), `{"version":1,"lessons":[`)
	if all, err := p.Lessons.List(t.Context(), nil, nil); len(all) != 1 || !model.IsWarning(err) || p.Lessons.Keep() == nil {
		t.Errorf("listed %+v, %v", all, err)
	}
}

func TestDismissAndReopen(t *testing.T) {
	p := misled(t)
	id := p.only().ID
	storetest.Must(t, p.Lessons.Dismiss(id, "on purpose"))
	p.addSession(4)
	if l := (fixture{p.At("root")}).only(); l.State != model.LessonDismissed || l.Reason != "on purpose" {
		t.Errorf("the lesson is %+v", l)
	}
	storetest.Must(t, p.Lessons.Reopen(id))
	if l := p.only(); l.State != model.LessonOpen || l.Reason != "" {
		t.Errorf("the lesson is %+v", l)
	}
}

func TestTheModelGetsTheLessonAndTheLogsThatRemain(t *testing.T) {
	proposal := pipelinetest.Rewording("Test it.", "Lint it.")
	proposal.Evidence = []model.Citation{{Source: "lesson", Locator: "line 1"}}
	answer := modeltest.Answer(store.Compact(map[string]any{"proposals": []model.Proposal{proposal}}))
	scripted, _ := misled(t).Scripted(answer)
	p := fixture{scripted}
	id := p.only().ID
	storetest.Must(t, os.Remove(p.log(2)))
	ref, err := p.Lessons.Collect(id)
	storetest.Must(t, err)
	if again, err := p.Lessons.Collect(id); again != ref {
		t.Errorf("asking again made run %s, %v", again.ID, err)
	}
	brief, err := p.Refiner.Brief(ref)
	storetest.Must(t, err)
	pipelinetest.WantInOrder(t, brief, "s3.jsonl", "s1.jsonl", "lesson.txt", "Read it first")
	storetest.Must(t, p.Refiner.Propose(t.Context(), ref, 0, nil))
	if item := p.proposal(ref); !strings.Contains(item.Excerpts[0].Lines[0].Text, id) {
		t.Errorf("the model cited %+v", item.Excerpts)
	}
}
