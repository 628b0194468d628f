package pipeline_test

import (
	"slices"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestASkillsHistoryIsItsOwn(t *testing.T) {
	p := newProject(t)
	p.applied("r1", rewording("Tag it.", "Tag it once."), creating(newPath, newText))
	skills, err := p.Skills.List()
	storetest.Must(t, err)
	at := slices.IndexFunc(skills, func(s model.Skill) bool { return s.Path == p.path(deployPath) })
	if at < 0 {
		t.Fatalf("%s is not among %+v", deployPath, skills)
	}
	events := p.Skills.History(skills[at])
	if len(events) != 2 || events[1].Action != model.ActionApply || events[1].Path != deployPath {
		t.Errorf("got %+v", events)
	}
}
