package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

const (
	hermesDeploy = "ops/deploy/SKILL.md"
	tagPatch     = `{"action": "patch", "name": "deploy", "old_string": "Tag it.", "new_string": "Tag it. Once."}`
	notesWrite   = `{"action": "write_file", "name": "deploy", "file_path": "references/new.md", "file_content": "One.\n"}`
)

// hermesHome is a project whose home folder has a Hermes with one skill, opened with no --session.
type hermesHome struct{ *fixture }

func newHermes(t *testing.T) hermesHome {
	t.Helper()
	h := hermesHome{newProject(t)}
	storetest.Write(t, h.skill(hermesDeploy), deployText)
	storetest.Write(t, h.skill("ops/deploy/references/old.md"), "Old.\n")
	return h.from("root")
}

func (h hermesHome) from(root string) hermesHome {
	h.t.Helper()
	w, err := pipeline.Open(project.Options{Root: filepath.Join(h.home, root), Getenv: homeAt(h.home)})
	storetest.Must(h.t, err)
	return hermesHome{&fixture{w, h.t, h.home}}
}

func (h hermesHome) skill(name string) string { return filepath.Join(h.home, ".hermes/skills", name) }

func (h hermesHome) record() string {
	return filepath.Join(h.home, ".hermes/pending/skills/0a1b2c3d.json")
}

func recordOf(payload string) string {
	return `{"id": "0a1b2c3d", "subsystem": "skills", "summary": "mend deploy", "origin": "background_review", "created_at": 1767225600.5, "payload": ` + payload + "}"
}

func batchOf(operations ...string) string {
	return `{"action": "batch", "operations": [` + strings.Join(operations, ",") + "]}"
}

func (h hermesHome) stage(payload string) model.RunRef {
	h.t.Helper()
	storetest.Write(h.t, h.record(), recordOf(payload))
	ref, err := h.Runs.Find("0a1b2c3d")
	storetest.Must(h.t, err)
	return ref
}

func (h hermesHome) acceptAll(ref model.RunRef) {
	h.t.Helper()
	h.decide(ref, slices.Repeat([]model.Choice{model.Accepted}, len(h.judge(ref).Items))...)
}

func (h hermesHome) wantListed(want string) {
	h.t.Helper()
	listed, err := h.Runs.List()
	storetest.Must(h.t, err)
	var got []string
	for _, s := range listed {
		got = append(got, fmt.Sprintf("%.14s %s %d", s.ID, s.State, s.Proposals))
	}
	if slices.Sort(got); strings.Join(got, ", ") != want {
		h.t.Fatalf("the runs are %q, want %q", got, want)
	}
}

// wantFile takes "" for a file that must not exist.
func (h hermesHome) wantFile(path, want string) {
	h.t.Helper()
	if got, err := os.ReadFile(path); string(got) != want || (want == "") != os.IsNotExist(err) {
		h.t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestHermesActionsApplyAndRollBack(t *testing.T) {
	t.Parallel()
	create := fmt.Sprintf(`{"action": "create", "name": "paging", "category": "oncall", "content": %q}`, newText)
	shipped := deployWith("Push", "Ship")
	for name, c := range map[string]struct {
		payload string
		want    map[string]string
	}{
		"create":      {create, map[string]string{"oncall/paging/SKILL.md": newText}},
		"edit":        {fmt.Sprintf(`{"action": "edit", "name": "deploy", "content": %q}`, shipped), map[string]string{hermesDeploy: shipped}},
		"rewrite":     {fmt.Sprintf(`{"action": "patch", "name": "ops/deploy", "content": %q}`, shipped), map[string]string{hermesDeploy: shipped}},
		"patch":       {tagPatch, map[string]string{hermesDeploy: deployWith("Tag it.", "Tag it. Once.")}},
		"replace all": {`{"action": "patch", "name": "deploy", "old_string": " it.\n", "new_string": "", "replace_all": true}`, map[string]string{hermesDeploy: deployWith(" it.\n", "")}},
		"write_file":  {notesWrite, map[string]string{"ops/deploy/references/new.md": "One.\n"}},
		"remove_file": {`{"action": "remove_file", "name": "deploy", "file_path": "references/old.md"}`, map[string]string{"ops/deploy/references/old.md": ""}},
		"delete":      {`{"action": "delete", "name": "deploy"}`, map[string]string{hermesDeploy: "", "ops/deploy/references/old.md": ""}},
		"batch": {
			batchOf(create, notesWrite, `{"action": "patch", "name": "paging", "old_string": "calm", "new_string": "awake"}`),
			map[string]string{"oncall/paging/SKILL.md": strings.Replace(newText, "calm", "awake", 1), "ops/deploy/references/new.md": "One.\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHermes(t)
			ref := h.stage(c.payload)
			before := storetest.Scan(t, h.skill(""))
			h.wantListed(fmt.Sprint("0a1b2c3d waiting ", len(c.want)))
			h.acceptAll(ref)
			for _, action := range []model.Action{model.ActionApply, model.ActionRestore} {
				storetest.Must(t, h.confirm(action, ref))
				for name, text := range c.want {
					h.wantFile(h.skill(name), text)
				}
				h.wantFile(h.record(), "")
				h.wantState(ref, model.RunApplied)
				h.wantOutcomes(ref, slices.Repeat([]model.Outcome{model.Applied}, len(c.want))...)

				h.rollback(ref, review.WholeRun)
				storetest.WantTree(t, h.skill(""), before)
				h.wantFile(h.record(), recordOf(c.payload))
				h.wantState(ref, model.RunRolledBack)
			}
		})
	}
}

func TestHermesRefusalsSayWhy(t *testing.T) {
	t.Parallel()
	for payload, want := range map[string]string{
		`{"action": "patch", "name": "deploy", "old_string": "Sign", "new_string": ""}`:                      "diff-does-not-apply: the text to replace (old_string) is not in",
		`{"action": "patch", "name": "deploy", "old_string": " it.", "new_string": ""}`:                      "diff-does-not-apply: the text to replace (old_string) is in ops/deploy/SKILL.md more than once",
		`{"action": "patch", "name": "deploy", "old_string": "Tag", "new_string": "Tag"}`:                    "diff-does-not-apply: the record changes nothing",
		`{"action": "patch", "name": "deploy", "old_string": "Tag"}`:                                         "malformed-proposal: Hermes's record cannot be carried out: its patch has no new_string",
		`{"action": "create", "name": "deploy", "content": "x"}`:                                             "diff-does-not-apply: the record creates the skill “deploy”, which is already at ops/deploy",
		`{"action": "create", "name": "A B", "content": "x"}`:                                                "malformed-proposal: Hermes takes a name",
		`{"action": "create", "name": "x", "category": "..", "content": "x"}`:                                "outside-allowed-surface",
		`{"action": "delete", "name": "/etc"}`:                                                               "outside-allowed-surface",
		`{"action": "delete", "name": "ops"}`:                                                                "diff-does-not-apply: there is no skill “ops”",
		`{"action": "remove_file", "name": "deploy", "file_path": "references/../../x/SKILL.md"}`:            "outside-allowed-surface",
		`{"action": "write_file", "name": "deploy", "file_path": "scripts/go.sh", "file_content": "true\n"}`: "outside-allowed-surface: ops/deploy/scripts/go.sh is off the surface",
		`{"action": "rename", "name": "deploy"}`:                                                             "malformed-proposal: Hermes's record cannot be carried out: “rename”",
		`{"action": "batch"}`:                                                                                "malformed-proposal: Hermes's record cannot be read: a batch holds",
		`nonsense`:                                                                                           "malformed-proposal: Hermes's record cannot be read: line 1",
	} {
		h := newHermes(t)
		objections := h.judge(h.stage(payload)).Items[0].Verdict.Objections
		if len(objections) != 1 || !strings.HasPrefix(fmt.Sprint(objections[0].Rule, ": ", objections[0].Detail), want) {
			t.Errorf("%s meets %v, want %s", payload, objections, want)
		}
	}
}

func TestHermesPatchMeetsTheFileAsItIsNow(t *testing.T) {
	t.Parallel()
	h := newHermes(t)
	ref := h.stage(`{"action": "patch", "name": "deploy", "old_string": "Tag it.\nPush", "new_string": "Tag it.\nShip"}`)
	h.acceptAll(ref)
	storetest.Write(t, h.skill(hermesDeploy), deployWith("\n", "\r\n", "Test", "Try"))
	h.wantNo(model.ActionApply, ref, "step through it again")
	h.acceptAll(ref)
	storetest.Must(t, h.confirm(model.ActionApply, ref))
	h.wantFile(h.skill(hermesDeploy), deployWith("\n", "\r\n", "Test", "Try", "Push", "Ship"))
}

func TestHermesBatchIsAllOrNone(t *testing.T) {
	t.Parallel()
	h := newHermes(t)
	ref := h.stage(batchOf(tagPatch, notesWrite))
	storetest.WantError(t, h.try(ref, 1, model.Later), "stays in its queue")
	h.decide(ref, model.Accepted, model.Rejected)
	h.wantState(ref, model.RunClosed)
	if lock := h.judge(ref).Lock(); lock != "a record is applied all or none" {
		t.Errorf("the lock is %q", lock)
	}
	h.wantNo(model.ActionApply, ref, "all or none")
	h.wantFile(h.record(), recordOf(batchOf(tagPatch, notesWrite)))
	h.acceptAll(ref)
	storetest.Must(t, h.confirm(model.ActionApply, ref))
	h.wantNoRollbackCommand(ref, 1, "only as a whole")
}

func TestHermesRecordThatChangesOrLeaves(t *testing.T) {
	t.Parallel()
	h := newHermes(t)
	ref := h.stage(batchOf(tagPatch, notesWrite))
	h.acceptAll(ref)
	h.wantListed("0a1b2c3d ready 2")
	h.stage(tagPatch)
	h.wantListed("0a1b2c3d waiting 1")
	h.wantNo(model.ActionApply, ref, "the proposal changed")

	h.acceptAll(ref)
	storetest.Must(t, os.Remove(h.record()))
	h.wantListed("")
	h.wantNo(model.ActionApply, ref, "has left Hermes's queue")
}

func TestHermesRecordThatIsHalfWritten(t *testing.T) {
	t.Parallel()
	h := newHermes(t)
	storetest.Write(t, h.record(), recordOf(tagPatch)[:60])
	soon := time.Now().Add(time.Second)
	storetest.Must(t, os.Chtimes(h.record(), soon, soon))
	h.wantListed("")
	storetest.Must(t, os.Chtimes(h.record(), soon, soon.Add(-time.Minute)))
	h.wantListed("0a1b2c3d waiting 1")
}

func TestHermesRecordIsAppliedOnceFromAnyRoot(t *testing.T) {
	t.Parallel()
	h := newHermes(t)
	ref := h.stage(tagPatch)
	h.acceptAll(ref)
	other := h.from("session")
	storetest.Must(t, other.confirm(model.ActionApply, ref))

	storetest.Write(t, h.record(), recordOf(tagPatch)) // as a kill before the clearing leaves it
	h.wantNo(model.ActionApply, ref, "roll it back first")
	h.wantListed("0a1b2c3d applied 1")
	storetest.Must(t, h.Runs.Tidy())
	h.wantFile(h.record(), "")
	h.wantFile(h.skill(hermesDeploy), deployWith("Tag it.", "Tag it. Once."))
}

func TestHermesRecordOfTheSameNameIsLeftAlone(t *testing.T) {
	t.Parallel()
	h := newHermes(t)
	ref := h.stage(tagPatch)
	h.acceptAll(ref)
	storetest.Must(t, h.confirm(model.ActionApply, ref))
	storetest.Write(t, h.record(), recordOf(notesWrite))
	h.wantListed("0a1b2c3d applied 1, 0a1b2c3d-again waiting 1")

	if _, err := h.Writer.Rollback(ref, review.WholeRun); !model.IsWarning(err) {
		t.Errorf("got %v, want a warning that the record is not back", err)
	}
	h.wantFile(h.record(), recordOf(notesWrite))
	storetest.Must(t, os.Remove(h.record()))
	h.wantListed("0a1b2c3d rolled-back 1")
	storetest.Must(t, h.Runs.Tidy())
	h.wantFile(h.record(), recordOf(tagPatch))
}

func TestHermesFirstSkill(t *testing.T) {
	t.Parallel()
	h := hermesHome{newProject(t)}.from("root")
	ref := h.stage(fmt.Sprintf(`{"action": "create", "name": "paging", "content": %q}`, newText))
	h.acceptAll(ref)
	storetest.Must(t, h.confirm(model.ActionApply, ref))
	h.wantFile(h.skill("paging/SKILL.md"), newText)
}

func TestHermesRecordIsSurveyedAndDismissedUnopened(t *testing.T) {
	t.Parallel()
	h := newHermes(t)
	ref, surveyor := h.stage(tagPatch), h.Runs.NewOutliner()
	for _, text := range []string{deployText, deployWith("Tag it.", "Sign it all.")} {
		storetest.Write(t, h.skill(hermesDeploy), text)
		listed, err := h.Runs.List()
		storetest.Must(t, err)
		if o := surveyor.Outlines(listed)[ref]; o.Stale != (text != deployText) || !slices.Equal(o.Targets, []string{hermesDeploy}) {
			t.Errorf("the outline is %+v for %q", o, text)
		}
	}
	storetest.Must(t, os.RemoveAll(ref.Dir))
	_, err := h.Decisions.Dismiss([]model.RunRef{ref}, "stale", true)
	storetest.Must(t, err)
	h.wantState(ref, model.RunDismissed)
	h.wantFile(h.record(), recordOf(tagPatch))
}
