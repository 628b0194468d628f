package setup_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/setup"
)

func TestDemoHasALessonInEachState(t *testing.T) {
	t.Parallel()
	options, err := setup.Demo(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w, err := pipeline.Open(options)
	if err != nil {
		t.Fatal(err)
	}
	lessons, err := w.Lessons.List(t.Context(), nil, nil)
	if err != nil || len(lessons) == 0 {
		t.Fatalf("the demo has %d lessons: %v", len(lessons), err)
	}
	got := map[string]string{}
	for _, l := range lessons {
		got[l.Wrong] = fmt.Sprint(l.State, " ", l.Cause)
	}
	want := map[string]string{
		"config/shipping.yml": "open CLAUDE.md:5", "make lint": "open <nil>",
		"make migrate": "held <nil>", "npm run css": "recurred <nil>",
	}
	if !maps.Equal(got, want) {
		t.Errorf("the lessons are %q, want %q", got, want)
	}
}

func TestDemoShowsEachKindOfRunAndVerdict(t *testing.T) {
	t.Parallel()
	options, err := setup.Demo(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w, err := pipeline.Open(options)
	if err != nil {
		t.Fatal(err)
	}
	summaries, err := w.Runs.List()
	if err != nil {
		t.Fatal(err)
	}

	var got []string
	for _, summary := range summaries {
		run, err := w.Judge.Run(summary.RunRef)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, string(run.State))
		for _, item := range run.Items {
			line := []string{item.Change.Path}
			for _, finding := range slices.Concat(item.Verdict.Objections, item.Verdict.Warnings) {
				line = append(line, string(finding.Rule))
			}
			got = append(got, strings.Join(line, " "))
		}
	}
	want := []string{
		"applied",
		".claude/skills/checkout-tests/SKILL.md",
		".orphus/agents/worker.md",
		"empty",
		"waiting",
		".claude/skills/db-migrations/SKILL.md",
		".orphus/agents/locator.md capability-widening",
		".claude/agents/reviewer.md",
		".claude/skills/invoice-goldens/SKILL.md",
		"skills/prices/SKILL.md repaired-diff",
		"skills/release-notes/SKILL.md hidden-text",
		"waiting",
		".claude/settings.json capability-widening",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the demo holds\n%q, want\n%q", got, want)
	}
}
