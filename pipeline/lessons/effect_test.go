package lessons_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

const mended = "# Shop\r\n\r\nLint rules are in `biome.jsonc`.\r\nNever read biome.json5.\r\n"

func april(day int) time.Time { return time.Date(2026, 4, day, 12, 0, 0, 0, time.UTC) }

// read adds to session n's log a turn that reads a file. Only biome.json is missing.
func (p fixture) read(n int, at time.Time, cwd, name string) {
	type object = map[string]any
	id := fmt.Sprint("call", n, at.Unix())
	result := object{"type": "tool_result", "tool_use_id": id, "content": "{}"}
	if name == "biome.json" {
		result["is_error"], result["content"] = true, "File does not exist."
	}
	before, _ := os.ReadFile(p.log(n))
	log := bytes.NewBuffer(before)
	for i, message := range []object{
		{"role": "user", "content": fmt.Sprint("task", n)},
		{"role": "assistant", "content": []object{{"type": "tool_use", "id": id, "name": "Read", "input": object{"file_path": name}}}},
		{"role": "user", "content": []object{result}},
	} {
		log.WriteString(store.Compact(object{
			"type": message["role"], "message": message, "cwd": cwd, "sessionId": fmt.Sprint("s", n),
			"uuid": fmt.Sprint(id, "-", i), "timestamp": at,
		}))
	}
	storetest.Write(p.T, p.log(n), log.String())
}

// sessions adds some sessions, numbered from first, that each read a file in the root.
func (p fixture) sessions(first, count int, at time.Time, name string) {
	for n := first; n < first+count; n++ {
		p.read(n, at, p.Project.Root, name)
	}
}

func (p fixture) git(at time.Time, args ...string) {
	p.T.Helper()
	cmd := exec.CommandContext(p.T.Context(), "git", append([]string{"-c", "user.name=Ana", "-c", "user.email=a@example.com"}, args...)...)
	cmd.Dir = p.Project.Root
	cmd.Env = []string{"HOME=" + p.Home, "PATH=" + os.Getenv("PATH"), "GIT_COMMITTER_DATE=" + at.Format(time.RFC3339)}
	if out, err := cmd.CombinedOutput(); err != nil {
		p.T.Fatalf("git %v: %v: %s", args, err, out)
	}
}

func (p fixture) commit(at time.Time, text string) {
	storetest.Write(p.T, p.Path("CLAUDE.md"), text)
	p.git(at, "add", "CLAUDE.md", "biome.jsonc")
	p.git(at, "commit", "-m", "Edit")
}

// committed returns the misled project as a repository, whose first commit is older than the sessions.
func committed(t *testing.T, text string) fixture {
	pipelinetest.SkipWithout(t, "git")
	p := misled(t)
	p.git(april(-60), "init", "-b", "main")
	p.commit(april(-60), text)
	return p
}

func (p fixture) want(state model.LessonState, by model.FixKind, counts string) model.Lesson {
	p.T.Helper()
	l := p.only()
	if l.Effect == nil {
		p.T.Fatalf("no fix is found for %+v", l)
	}
	if got := fmt.Sprint(l.Effect.Before, ", ", l.Effect.After); l.State != state || l.Effect.By != by || got != counts {
		p.T.Fatalf("it is %s by %s with %s; want %s by %s with %s", l.State, l.Effect.By, got, state, by, counts)
	}
	return l
}

func (p fixture) wantNoFix() {
	p.T.Helper()
	if l := p.only(); l.State != model.LessonOpen || l.Effect != nil {
		p.T.Fatalf("it is %s, with %+v", l.State, l.Effect)
	}
}

func TestAPastCommitIsJudgedByTheSessionsThatTried(t *testing.T) {
	p := committed(t, instructions)
	p.commit(april(1), instructions+"Be brief.\r\n")
	p.wantNoFix()

	p.read(4, april(1), p.Project.Root, "README.md")
	p.commit(april(2), mended)
	p.read(4, april(3), p.Project.Root, "biome.jsonc") // in a session that began before
	p.sessions(10, 20, april(3), "README.md")
	needs := p.want(model.LessonTooEarly, model.FixedByCommit, "3 of 4, 0 of 0").Effect.Needs

	p.sessions(30, needs-1, april(4), "biome.jsonc")
	p.commit(april(5), mended+"Run the linter with `biome.jsonc`.\r\n")
	p.want(model.LessonTooEarly, model.FixedByCommit, "3 of 4, 0 of 10")
	p.sessions(50, 1, april(6), "biome.jsonc")
	l := p.want(model.LessonHeld, model.FixedByCommit, "3 of 4, 0 of 11")
	if l.Ignored != nil || strings.Contains(l.Remedy, "already") || !l.Effect.FixedAt.Equal(april(2)) {
		t.Errorf("the lesson is %+v, fixed at %v", l, l.Effect.FixedAt)
	}

	storetest.Must(t, p.Lessons.Keep())
	storetest.Must(t, os.RemoveAll(filepath.Dir(p.log(1))))
	p.want(model.LessonHeld, model.FixedByCommit, "3 of 4, 0 of 11")

	p.commit(april(7), instructions)
	p.wantNoFix()
}

func TestALineThatDidNotHelpRecursUntilTheNextFix(t *testing.T) {
	const warning = "Never read `biome.json`.\n"
	p := committed(t, "# Shop\n")
	p.commit(april(1), warning)
	p.sessions(10, 3, april(2), "biome.json")
	l := p.want(model.LessonRecurred, model.FixedByCommit, "3 of 3, 3 of 3")
	if l.Ignored == nil || !strings.Contains(l.Effect.Next, l.Effect.Commit[:7]) {
		t.Errorf("the lesson is %+v, and next: %s", l, l.Effect.Next)
	}
	p.commit(april(3), warning+"Lint rules are in `biome.jsonc`.\n")
	p.want(model.LessonTooEarly, model.FixedByCommit, "6 of 6, 0 of 0")
}

func TestDeletingTheCauseIsAFixAndMovingItIsNot(t *testing.T) {
	const rule, moved = ".claude/rules/lint.md", ".claude/rules/style.md"
	p := committed(t, "# Shop\n")
	storetest.Write(t, p.Path(rule), instructions)
	p.git(april(-59), "add", rule)
	p.git(april(-59), "commit", "-m", "Add")
	p.git(april(1), "mv", rule, moved)
	p.git(april(1), "commit", "-m", "Move")
	p.wantNoFix()
	p.git(april(2), "rm", moved)
	p.git(april(2), "commit", "-m", "Delete")
	p.want(model.LessonTooEarly, model.FixedByCommit, "3 of 3, 0 of 0")
}

func TestACheckoutWithoutTheFixDoesNotCount(t *testing.T) {
	p := committed(t, instructions)
	old := p.Path(".claude/worktrees/old")
	p.git(april(1), "branch", "stale")
	p.git(april(1), "worktree", "add", old)
	p.commit(april(2), mended)
	p.read(10, april(3), old, "biome.json")
	p.git(april(4), "switch", "stale")
	p.sessions(11, 3, april(5), "biome.json")
	p.git(april(6), "switch", "main")
	p.sessions(20, 1, april(7), "biome.jsonc")
	p.want(model.LessonTooEarly, model.FixedByCommit, "3 of 3, 0 of 1")
}

func TestAnOwnEditIsTheFixUntilItIsRolledBack(t *testing.T) {
	p := fixture{misled(t).WithSettings("own_edits = true\n")}
	ref := p.fix(p.only().ID).Run
	plan, err := p.Writer.Plan(review.Intent{Action: model.ActionOwnEdit, Run: ref})
	storetest.Must(t, err)
	storetest.Must(t, p.Writer.Execute(plan))
	p.sessions(10, 3, time.Now().Add(time.Minute), "biome.json")
	l := p.want(model.LessonRecurred, model.FixedByOwnEdit, "3 of 3, 3 of 3")
	if review.ProposedIn(model.RunRef{ID: l.Effect.Run}).ID != ref.ID || !strings.Contains(l.Effect.Next, "Roll the fix back") {
		t.Errorf("the effect is %+v", l.Effect)
	}
	p.Rollback(ref, review.WholeRun)
	p.wantNoFix()
}

func TestAChangeOnDiskIsAFixOnceItIsKept(t *testing.T) {
	p := misled(t)
	_, err := p.Runs.Pin()
	storetest.Must(t, err)
	storetest.Write(t, p.Path("CLAUDE.md"), mended)
	p.wantNoFix()
	runs, err := p.Runs.List()
	storetest.Must(t, err)
	p.Decide(runs[0].RunRef, model.Accepted)
	storetest.Must(t, p.Confirm(model.ActionApply, runs[0].RunRef))
	p.want(model.LessonTooEarly, model.FixedByKept, "3 of 3, 0 of 0")
}

func TestADateIsGivenAndTakenBack(t *testing.T) {
	p := misled(t)
	id := p.only().ID
	if err := p.Lessons.SetFixDate(id, time.Now().AddDate(0, 0, 2)); !model.IsRefusal(err) {
		t.Errorf("a date in the future gave %v", err)
	}
	storetest.Must(t, p.Lessons.SetFixDate(id, april(1)))
	p.sessions(10, 7, april(2), "biome.jsonc")
	p.want(model.LessonHeld, model.FixedByDate, "3 of 3, 0 of 7")
	storetest.Must(t, p.Lessons.SetFixDate(id, time.Time{}))
	p.wantNoFix()
}
