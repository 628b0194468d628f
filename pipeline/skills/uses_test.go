package skills_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/host/claude"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// claudeTurns logs a turn in a folder of the home folder for each of some days ago. Each loads the skill.
func claudeTurns(p *pipelinetest.Fixture, folder, skill string, days ...int) {
	var log strings.Builder
	cwd := p.Home + "/" + folder
	for i, day := range days {
		id := fmt.Sprint(folder, skill, i)
		line := func(role, content string) {
			fmt.Fprintf(&log, `{"type":%q,"sessionId":%q,"uuid":%q,"cwd":%q,"timestamp":%q,"message":{"role":%[1]q,"content":%[6]s}}`+"\n",
				role, folder+skill, fmt.Sprint(id, "-", log.Len()), cwd, daysAgo(day).Format(time.RFC3339), content)
		}
		line("user", `"Go."`)
		line("assistant", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":"Skill","input":{"skill":%q}}]`, id, skill))
		line("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":"Launching skill"}]`, id))
	}
	storetest.Write(p.T, p.Home+"/.claude/projects/"+claude.LogFolder(cwd)+"/s"+skill+".jsonl", log.String())
}

func withPersonalSkills(t *testing.T) *pipelinetest.Fixture {
	return withChannels(pipelinetest.New(t), "[channels.dev]\ncwd = '~/work'\nskills = ['~/.claude/skills']")
}

func TestOnlyAPersonalSkillIsCountedOverAllProjects(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	personal, own := p.Home+"/.claude/skills/paging/SKILL.md", p.Path(pipelinetest.DeployPath)
	storetest.Write(t, personal, pipelinetest.NewText)
	for _, skill := range []string{"paging", "deploy"} {
		claudeTurns(p, "root", skill, 1)
		claudeTurns(p, "root/src", skill, 1)
		claudeTurns(p, "shop", skill, 2, 3, 4)
	}
	uses, err := p.Skills.Uses(t.Context())
	storetest.Must(t, err)
	for path, want := range map[string]int{personal: 5, own: 2} {
		if got := uses.Of(skillAt(p, path)).Turns; got != want {
			t.Errorf("%s has %d uses, want %d", path, got, want)
		}
	}

	p = p.At(".claude")
	uses, err = p.Skills.Uses(t.Context())
	if got := uses.Of(skillAt(p, personal)).Turns; got != 5 || err != nil {
		t.Errorf("from the host's own folder it has %d uses, want 5 (%v)", got, err)
	}
}

func TestAPersonalSkillThatAnotherProjectUsesIsNotUnused(t *testing.T) {
	t.Parallel()
	p := withPersonalSkills(t)
	personal := p.Home + "/.claude/skills/paging/SKILL.md"
	storetest.Write(t, personal, pipelinetest.NewText)
	storetest.Must(t, os.Chtimes(personal, time.Time{}, daysAgo(50)))
	logTurns(p, "many", "", append(slices.Repeat([]time.Time{daysAgo(2)}, 150), daysAgo(40))...)
	p.WantConcerns("paging unused")
	claudeTurns(p, "shop", "paging", 3)
	p.WantConcerns()
}
