package pipelinetest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Hermes's skill, and two payloads that change it.
const (
	HermesDeploy = "ops/deploy/SKILL.md"
	TagPatch     = `{"action": "patch", "name": "deploy", "old_string": "Tag it.", "new_string": "Tag it. Once."}`
	NotesWrite   = `{"action": "write_file", "name": "deploy", "file_path": "references/new.md", "file_content": "One.\n"}`
)

// Hermes is a project whose home folder has a Hermes with one skill, opened with no --session.
type Hermes struct{ *Fixture }

// NewHermes makes a project and a Hermes with an empty queue.
func NewHermes(t *testing.T) Hermes {
	t.Helper()
	h := Hermes{New(t)}
	storetest.Write(t, h.Skill(HermesDeploy), DeployText)
	storetest.Write(t, h.Skill("ops/deploy/references/old.md"), "Old.\n")
	return h.From("root")
}

// From opens the same Hermes from a root in the home folder.
func (h Hermes) From(root string) Hermes {
	h.T.Helper()
	w, err := pipeline.Open(project.Options{Root: filepath.Join(h.Home, root), Getenv: HomeAt(h.Home)})
	storetest.Must(h.T, err)
	return Hermes{&Fixture{w, h.T, h.Home}}
}

// Skill returns the path of a file among Hermes's skills.
func (h Hermes) Skill(name string) string { return filepath.Join(h.Home, ".hermes/skills", name) }

// Record returns the path that Stage writes.
func (h Hermes) Record() string {
	return filepath.Join(h.Home, ".hermes/pending/skills/0a1b2c3d.json")
}

// RecordOf returns a record with this payload.
func RecordOf(payload string) string {
	return `{"id": "0a1b2c3d", "subsystem": "skills", "summary": "mend deploy", "origin": "background_review", "created_at": 1767225600.5, "payload": ` + payload + "}"
}

// BatchOf returns the payload of a batch.
func BatchOf(operations ...string) string {
	return `{"action": "batch", "operations": [` + strings.Join(operations, ",") + "]}"
}

// Stage puts a record in the queue, and returns its run.
func (h Hermes) Stage(payload string) model.RunRef {
	h.T.Helper()
	storetest.Write(h.T, h.Record(), RecordOf(payload))
	ref, err := h.Runs.Find("0a1b2c3d")
	storetest.Must(h.T, err)
	return ref
}

// AcceptAll accepts every proposal of the run.
func (h Hermes) AcceptAll(ref model.RunRef) {
	h.T.Helper()
	h.Decide(ref, slices.Repeat([]model.Choice{model.Accepted}, len(h.Judged(ref).Items))...)
}

// WantListed checks the runs, each given as its id, state and number of proposals.
func (h Hermes) WantListed(want string) {
	h.T.Helper()
	listed, err := h.Runs.List()
	storetest.Must(h.T, err)
	var got []string
	for _, s := range listed {
		got = append(got, fmt.Sprintf("%.14s %s %d", s.ID, s.State, s.Proposals))
	}
	if slices.Sort(got); strings.Join(got, ", ") != want {
		h.T.Fatalf("the runs are %q, want %q", got, want)
	}
}

// WantFile checks the text of a file. It takes "" for a file that must not exist.
func (h Hermes) WantFile(path, want string) {
	h.T.Helper()
	if got, err := os.ReadFile(path); string(got) != want || (want == "") != os.IsNotExist(err) {
		h.T.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}
