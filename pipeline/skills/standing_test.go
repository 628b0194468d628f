package skills_test

import (
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/skills"
)

func TestADeadPathInAnImportIsFoundAndCanBeAccepted(t *testing.T) {
	p := pipelinetest.New(t)
	storetest.Write(t, p.Path("CLAUDE.md"), "Ask @alice, and read `docs/style.md`.\n@docs/style.md\n")
	storetest.Write(t, p.Path("docs/style.md"), "# Style\nSee `docs/gone.md`.\n")
	concerns, err := p.Rechecker.Recheck(t.Context(), skills.RecheckRequest{})
	if err != nil || len(concerns) != 1 || concerns[0].Skill != "docs/style.md" || concerns[0].Rule != model.DeadPath || concerns[0].Line != 2 {
		t.Fatalf("found %+v, %v", concerns, err)
	}
	file := p.Rechecker.Instructions(concerns)[0]
	if _, err := p.Rechecker.Retire(file, concerns); !model.IsRefusal(err) {
		t.Errorf("retiring gave %v", err)
	}
	storetest.Must(t, p.Rechecker.MarkChecked(file))
	p.WantConcerns()
}
