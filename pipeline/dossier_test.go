package pipeline_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// note returns the path and text of the one note whose name matches.
func (p *fixture) note(pattern string) (path, text string) {
	p.t.Helper()
	paths, _ := filepath.Glob(filepath.Join(p.home, "notes", pattern))
	if len(paths) != 1 {
		p.t.Fatalf("the notes named %s are %q", pattern, paths)
	}
	data, err := os.ReadFile(paths[0])
	storetest.Must(p.t, err)
	return paths[0], string(data)
}

func TestTheDossierFollowsAProposal(t *testing.T) {
	t.Parallel()
	p := newProject(t).withSettings("dossier = '~/notes'")
	pushing := rewording("Push it.", "Push it twice.")
	pushing.Justification = "It failed with " + leaked + "\n```\nstatus: applied\x1b[2J"
	ref := p.applied("r1", pushing, creating(newPath, newText))
	path, text := p.note("refine-r1-0-skills-deploy-skill-*.md")
	wantInOrder(t, text, "status: applied", "+Push it twice.", "``````text\nIt failed with", "notes, line 2", "the tag was pushed twice", ": applied by")
	if strings.Contains(text, "\x1b") {
		t.Errorf("a control character is in %q", text)
	}

	p.replaceIn(path, "## Why", "My own remark.\n\n## Why")
	p.rollback(ref, 0)
	_, text = p.note("*deploy*")
	wantInOrder(t, text, "status: rolled-back\ntarget", "My own remark.", ": applied by", ": rolled-back by")
	_, text = p.note("*paging*")
	wantInOrder(t, text, "status: applied\ntarget")

	storetest.Must(t, p.confirm(model.ActionRestore, ref))
	_, text = p.note("*deploy*")
	wantInOrder(t, text, "status: applied\ntarget", ": rolled-back by", ": restored by")

	storetest.Must(t, os.Remove(path)) // as a tool that takes notes in may
	storetest.Must(t, os.RemoveAll(ref.Dir))
	p.rollback(ref, review.WholeRun)
	_, text = p.note("*deploy*")
	wantInOrder(t, text, "status: rolled-back\ntarget", "+Push it twice.", "no longer holds")
}

func TestATargetStaysTextInTheDossier(t *testing.T) {
	t.Parallel()
	p := newProject(t).withSettings("dossier = '../notes'")
	const target = "skills/deploy/a: [b] #c 'é' $(d) *.md"
	p.applied("r1", creating(target, "Stay calm.\n"))
	_, text := p.note("refine-r1-0-skills-deploy-a-b-c-d-????????.md")
	var front struct{ Target string }
	head, _, _ := strings.Cut(text, "\n---\n")
	if err := yaml.Unmarshal([]byte(head), &front); err != nil || front.Target != target {
		t.Errorf("the target reads as %q (%v) in:\n%s", front.Target, err, text)
	}
}

func TestADossierThatCannotBeWrittenIsAWarning(t *testing.T) {
	t.Parallel()
	p := newProject(t).withSettings("dossier = '~/session/notes.log'")
	ref := p.accepted("r1", rewording("Push it.", "Push it twice."))
	err := p.confirm(model.ActionApply, ref)
	if storetest.WantError(t, err, "dossier", "notes.log", "not a directory"); !model.IsWarning(err) {
		t.Errorf("%v is taken for a failure", err)
	}
	p.wantState(ref, model.RunApplied)
	if err := p.confirm(model.ActionApply, ref); err == nil || model.IsWarning(err) {
		t.Errorf("a second apply returns %v", err)
	}
}
