package logs_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestUsesAreCountedByKindAndName(t *testing.T) {
	const turn = `{"type":"user","sessionId":"s","message":{"content":"go"}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":%q,"input":{%q:"reviewer"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t"}]}}
`
	p := pipelinetest.New(t)
	storetest.Write(t, filepath.Join(p.Home, ".claude/projects", host.Dashed(p.Project.Root), "s.jsonl"),
		fmt.Sprintf(turn, "Task", "subagent_type")+fmt.Sprintf(turn, "Agent", "subagent_type")+fmt.Sprintf(turn, "Skill", "skill"))
	_, uses, err := p.Logs.Uses(t.Context())
	storetest.Must(t, err)
	for kind, want := range map[string]int{"agent": 2, "command": 1} {
		if got := uses.Of(model.Skill{Kind: kind, Name: "reviewer"}).Turns; got != want {
			t.Errorf("the %s has %d uses, want %d", kind, got, want)
		}
	}
}
