package review_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// note returns the path and text of the one note whose name matches.
func note(p *pipelinetest.Fixture, pattern string) (path, text string) {
	p.T.Helper()
	paths, _ := filepath.Glob(filepath.Join(p.Home, "notes", pattern))
	if len(paths) != 1 {
		p.T.Fatalf("the notes named %s are %q", pattern, paths)
	}
	data, err := os.ReadFile(paths[0])
	storetest.Must(p.T, err)
	return paths[0], string(data)
}

func TestTheDossierFollowsAProposal(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t).WithSettings("dossier = '~/notes'")
	pushing := pipelinetest.Rewording("Push it.", "Push it twice.")
	pushing.Justification = "It failed with " + pipelinetest.Leaked + "\n```\nstatus: applied\x1b[2J"
	ref := p.Applied("r1", pushing, pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	path, text := note(p, "refine-r1-0-skills-deploy-skill-*.md")
	pipelinetest.WantInOrder(t, text, "status: applied", "+Push it twice.", "``````text\nIt failed with", "notes, line 2", "the tag was pushed twice", ": applied by")
	if strings.Contains(text, "\x1b") {
		t.Errorf("a control character is in %q", text)
	}

	p.ReplaceIn(path, "## Why", "My own remark.\n\n## Why")
	p.Rollback(ref, 0)
	_, text = note(p, "*deploy*")
	pipelinetest.WantInOrder(t, text, "status: rolled-back\ntarget", "My own remark.", ": applied by", ": rolled-back by")
	_, text = note(p, "*paging*")
	pipelinetest.WantInOrder(t, text, "status: applied\ntarget")

	storetest.Must(t, p.Confirm(model.ActionRestore, ref))
	_, text = note(p, "*deploy*")
	pipelinetest.WantInOrder(t, text, "status: applied\ntarget", ": rolled-back by", ": restored by")

	storetest.Must(t, os.Remove(path)) // as a tool that takes notes in may
	storetest.Must(t, os.RemoveAll(ref.Dir))
	p.Rollback(ref, review.WholeRun)
	_, text = note(p, "*deploy*")
	pipelinetest.WantInOrder(t, text, "status: rolled-back\ntarget", "+Push it twice.", "no longer holds")
}

func TestATargetStaysTextInTheDossier(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t).WithSettings("dossier = '../notes'")
	const target = "skills/deploy/a: [b] #c 'é' $(d) *.md"
	p.Applied("r1", pipelinetest.Creating(target, "Stay calm.\n"))
	_, text := note(p, "refine-r1-0-skills-deploy-a-b-c-d-????????.md")
	var front struct{ Target string }
	head, _, _ := strings.Cut(text, "\n---\n")
	if err := yaml.Unmarshal([]byte(head), &front); err != nil || front.Target != target {
		t.Errorf("the target reads as %q (%v) in:\n%s", front.Target, err, text)
	}
}

func TestADossierThatCannotBeWrittenIsAWarning(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t).WithSettings("dossier = '~/session/notes.log'")
	ref := p.Accepted("r1", pipelinetest.Rewording("Push it.", "Push it twice."))
	err := p.Confirm(model.ActionApply, ref)
	if storetest.WantError(t, err, "dossier", "notes.log", "not a directory"); !model.IsWarning(err) {
		t.Errorf("%v is taken for a failure", err)
	}
	p.WantState(ref, model.RunApplied)
	if err := p.Confirm(model.ActionApply, ref); err == nil || model.IsWarning(err) {
		t.Errorf("a second apply returns %v", err)
	}
}
