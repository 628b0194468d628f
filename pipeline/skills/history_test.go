package skills_test

import (
	"slices"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestASkillsHistoryIsItsOwn(t *testing.T) {
	p := pipelinetest.New(t)
	p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	skills, err := p.Skills.List()
	storetest.Must(t, err)
	at := slices.IndexFunc(skills, func(s model.Skill) bool { return s.Path == p.Path(pipelinetest.DeployPath) })
	if at < 0 {
		t.Fatalf("%s is not among %+v", pipelinetest.DeployPath, skills)
	}
	events := p.Skills.History(skills[at])
	if len(events) != 2 || events[1].Action != model.ActionApply || events[1].Path != pipelinetest.DeployPath {
		t.Errorf("got %+v", events)
	}
}
