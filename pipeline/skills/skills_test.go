package skills_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
)

func TestSkillsSaysWhichChannelsLoadEach(t *testing.T) {
	w, dir := pipelinetest.OpenAmong(t, map[string]string{
		".config/refine-tui/config.toml": pipelinetest.TwoChannels,
		"cat/both/a/SKILL.md":            "---\nname: a\ndescription: A.\nallowed-tools: Read Bash(ls *)\n---\nText",
		"root/.claude/agents/b.md":       "---\nname: b\ndescription: B.\n---\n",
	})
	skills, err := w.Skills.List()
	if len(skills) != 2 {
		t.Fatalf("got %+v (%v)", skills, err)
	}
	want := []model.Loading{{Channel: "dev", Loaded: true}, {Channel: "ops", Reason: "refused: it is under the channel's writable root " + dir + "/cat/both"}}
	if a := skills[0]; !slices.Equal(a.Channels, want) || !slices.Equal(a.Permissions, []string{"Read", "Bash(ls *)"}) {
		t.Errorf("got %+v", a)
	}
	if b := skills[1]; b.Kind != "agent" || b.Host != "Claude Code" || !slices.Equal(b.Permissions, []string{"every tool"}) {
		t.Errorf("got %+v", b)
	}
	if text, err := w.Skills.Text(skills[0]); !strings.HasSuffix(text, "Text") {
		t.Errorf("got %q (%v)", text, err)
	}
}
