package lessons_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestCostsCountOnlyWhatEverySessionReads(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	for name, text := range map[string]string{
		"CLAUDE.md":              "See @style.md.\n",
		"style.md":               strings.Repeat("Be brief. ", 40),
		".claude/rules/all.md":   "globs: are from the root\n",
		".claude/rules/go.md":    "---\r\npaths: ['*.go']\r\n---\r\nRun gofmt.\r\n",
		".cursor/rules/some.mdc": "---\nalwaysApply: false\n---\nRun gofmt.\n",
		"web/CLAUDE.md":          "Only for this folder.\n",
		"AGENTS.md":              "Be kind.",
		"AGENTS.override.md":     "简短回答",
	} {
		storetest.Write(t, p.Path(name), text)
	}
	got := fmt.Sprint(p.Lessons.Costs())
	for _, want := range []string{
		"[{[Claude Code] [{style.md 100} {.claude/rules/all.md 7} {CLAUDE.md 4}]}",
		"{[Codex] [{AGENTS.override.md 4}]}",
		"[{AGENTS.md 2}]",
	} {
		if !strings.Contains(got, want) || strings.Contains(got, ".mdc") {
			t.Errorf("the costs are %s, want among them %s", got, want)
		}
	}
}
