package lesson

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
)

// sessions observes each turn as a session of its own, a day after the one before.
func sessions(turns ...model.Turn) (all []Observation) {
	for i, turn := range turns {
		turn.Session, turn.At = fmt.Sprint(i), time.Date(2026, 3, 1+i, 0, 0, 0, 0, time.UTC)
		turn.File = turn.Session
		all = append(all, Observe(&turn)...)
	}
	return all
}

func evidenceOf(all []Observation) *Evidence {
	var e Evidence
	for _, o := range all {
		e.Add(&o)
	}
	return &e
}

func rank(all []Observation) []Found { return evidenceOf(all).Rank() }

func saying(prompts ...string) (turns []model.Turn) {
	for _, prompt := range prompts {
		turns = append(turns, model.Turn{Request: prompt})
	}
	return turns
}

func reading(cwd, file string, d model.Disposition) model.Turn {
	return model.Turn{Cwd: cwd, Steps: []model.Step{step("Read", d, cwd+"/"+file, "File does not exist.")}}
}

func ranked(turns ...model.Turn) (all []string) {
	for _, f := range rank(sessions(turns...)) {
		all = append(all, fmt.Sprintf("%s %d %s", f.Kind, f.Sessions, f.Wrong))
	}
	return all
}

func TestWhatPeopleSay(t *testing.T) {
	for _, c := range []struct{ prompts, want []string }{
		{[]string{"commit and push", "ok, push these commits", "please commit, then push it"}, []string{"repeated-request 3 commit and push"}},
		{[]string{"don't commit", "Do not commit yet", "no, never commit unasked", "commit"}, []string{"correction 3 don't commit"}},
		{[]string{"use uv instead of pip", "no, uv, not pip", "I said uv rather than pip"}, []string{"correction 3 no, uv, not pip"}},
		{[]string{"open a PR", "Looks right. Now let's get a pull request up", "push it and create the PR"}, []string{"repeated-request 3 open a PR"}},
		{[]string{"fix the conflicts", "PR 7 has merge conflicts. Can you look?", "resolve conflicts with main"}, []string{"repeated-request 3 fix the conflicts"}},
		{[]string{"commit", "saved, please commit", "can you commit each section"}, []string{"repeated-request 3 commit"}},
		{slices.Repeat([]string{"Rebase on main. Run the linter. Push."}, 3), []string{"repeated-request 3 Rebase on main. Run the linter. Push."}},
		{
			slices.Repeat([]string{"Translate the strings. Sort the keys."}, 3),
			[]string{"repeated-request 3 Translate the strings. Sort the keys."},
		},
		{slices.Repeat([]string{"CI fails:\n" + strings.Repeat("a line of its log\n", 200)}, 3), []string{"repeated-request 3 CI fails:"}},
		{[]string{"commit and push", "commit and push"}, nil},
		{[]string{"yes", "yes", "yes", "continue", "continue", "continue", "go ahead", "go ahead", "go ahead"}, nil},
		{[]string{"@docs/RELEASE_STEPS_GUIDE.md", "@docs/RELEASE_STEPS_GUIDE.md", "Hm. @docs/RELEASE_STEPS_GUIDE.md"}, nil},
		{slices.Repeat([]string{"/review the branch", "<task-notification>run tests", "[Request interrupted by user]"}, 3), nil},
		{[]string{
			"show the tax rate on the invoice page", "round the tax rate down for orders from Spain", "why is the tax rate cached per customer?",
		}, nil},
	} {
		if got := ranked(saying(c.prompts...)...); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.prompts, got, c.want)
		}
	}
}

func TestMissingPathsAcrossCheckouts(t *testing.T) {
	const gone = model.Failed
	same := []model.Turn{reading("/home/a/x", "c.yml", gone), reading("/Users/b/y", "c.yml", gone), reading("/srv/z", "c.yml", gone)}
	if got := ranked(same...); !slices.Equal(got, []string{"missing-path 3 c.yml"}) {
		t.Errorf("one file: %q", got)
	}
	several := []model.Turn{reading("/x", "lib/a.rs", gone), reading("/x", "lib/b.rs", gone), reading("/x", "lib/c.rs", gone)}
	if got := ranked(several...); !slices.Equal(got, []string{"missing-path 3 lib/"}) {
		t.Errorf("one folder: %q", got)
	}
	if got := ranked(slices.Insert(several, 0, reading("/x", "lib/deep/d.rs", model.Ran))...); got != nil {
		t.Errorf("a folder that exists: %q", got)
	}
}

func TestMistakesThatAreOnlyAlikeMakeALessonThatRulesNothingOut(t *testing.T) {
	var turns []model.Turn
	for _, target := range []string{"lint", "lint", "lint", "tidy", "docs", "bench"} {
		turns = append(turns, model.Turn{Steps: []model.Step{fails("make "+target, "No rule to make target '"+target+"'")}})
	}
	found := rank(sessions(turns...))
	if len(found) != 2 || found[0].Wrong != "make lint" || !found[0].RulesOut() || found[1].Wrong != "make" || found[1].RulesOut() {
		t.Errorf("%+v", found)
	}
}

func TestModulesThatKeepGoingMissingAreOneLesson(t *testing.T) {
	var turns []model.Turn
	for _, module := range []string{"yaml", "yaml", "new_cart", "yaml", "toml", "toml", "toml"} {
		turns = append(turns, model.Turn{Steps: []model.Step{fails("pytest", "E   ModuleNotFoundError: No module named '"+module+"'")}})
	}
	if got := ranked(turns...); !slices.Equal(got, []string{"wrong-command 6 pytest"}) {
		t.Errorf("%q", got)
	}
}

func TestOneSessionCountsOnce(t *testing.T) {
	all := sessions(saying("rebase on main", "rebase on main", "rebase on main")...)
	all[2].Session = all[0].Session
	if found := rank(all); len(found) > 0 {
		t.Errorf("%+v", found)
	}
}

func TestIDsOutlastGrowthAndOrder(t *testing.T) {
	turns := saying("review the PR comments", "review PR comments again", "review comments on the PR")
	before := rank(sessions(turns...))
	all := sessions(append(turns, saying(slices.Repeat([]string{"address the PR comments"}, 9)...)...)...)
	slices.Reverse(all)
	after := rank(all)
	if len(before) != 1 || len(after) != 1 || after[0].ID != before[0].ID || after[0].Sessions != 12 || len(after[0].Examples) != 5 {
		t.Errorf("before %+v\nafter %+v", before, after)
	}
}

func TestOneKindDoesNotFillTheTop(t *testing.T) {
	lint := model.Turn{Steps: []model.Step{fails("make lint", "a.py:1:1: E101 a\na.py:1:1: E102 b\na.py:1:1: E103 c\na.py:1:1: E104 d")}}
	turns := slices.Concat(slices.Repeat([]model.Turn{lint}, 5), saying("rebase on main", "rebase on main", "rebase on main"))
	if got := ranked(turns...); len(got) != 5 || got[4] == "repeated-request 3 rebase on main" {
		t.Errorf("%q", got)
	}
}
