package hermes_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

func TestOnlyTheConsoleFinishesHermessQueue(t *testing.T) {
	h := pipelinetest.NewHermes(t)
	ref := h.Stage(pipelinetest.TagPatch)
	h.AcceptAll(ref)
	storetest.Must(t, h.Confirm(model.ActionApply, ref))
	storetest.Write(t, h.Record(), pipelinetest.RecordOf(pipelinetest.TagPatch)) // as a kill would have left it
	if runs, err := h.Runs.List(); err != nil || !strings.Contains(runs[0].Problem, "open the console") {
		t.Errorf("the runs are %+v (%v)", runs, err)
	}
	storetest.WantText(t, h.Record(), pipelinetest.RecordOf(pipelinetest.TagPatch))
	storetest.Must(t, h.Runs.Tidy())
	if _, err := os.Stat(h.Record()); err == nil {
		t.Error("the record is still queued")
	}
}

func TestHermesActionsApplyAndRollBack(t *testing.T) {
	t.Parallel()
	create := fmt.Sprintf(`{"action": "create", "name": "paging", "category": "oncall", "content": %q}`, pipelinetest.NewText)
	shipped := pipelinetest.DeployWith("Push", "Ship")
	for name, c := range map[string]struct {
		payload string
		want    map[string]string
	}{
		"create":      {create, map[string]string{"oncall/paging/SKILL.md": pipelinetest.NewText}},
		"edit":        {fmt.Sprintf(`{"action": "edit", "name": "deploy", "content": %q}`, shipped), map[string]string{pipelinetest.HermesDeploy: shipped}},
		"rewrite":     {fmt.Sprintf(`{"action": "patch", "name": "ops/deploy", "content": %q}`, shipped), map[string]string{pipelinetest.HermesDeploy: shipped}},
		"patch":       {pipelinetest.TagPatch, map[string]string{pipelinetest.HermesDeploy: pipelinetest.DeployWith("Tag it.", "Tag it. Once.")}},
		"replace all": {`{"action": "patch", "name": "deploy", "old_string": " it.\n", "new_string": "", "replace_all": true}`, map[string]string{pipelinetest.HermesDeploy: pipelinetest.DeployWith(" it.\n", "")}},
		"write_file":  {pipelinetest.NotesWrite, map[string]string{"ops/deploy/references/new.md": "One.\n"}},
		"remove_file": {`{"action": "remove_file", "name": "deploy", "file_path": "references/old.md"}`, map[string]string{"ops/deploy/references/old.md": ""}},
		"delete":      {`{"action": "delete", "name": "deploy"}`, map[string]string{pipelinetest.HermesDeploy: "", "ops/deploy/references/old.md": ""}},
		"batch": {
			pipelinetest.BatchOf(create, pipelinetest.NotesWrite, `{"action": "patch", "name": "paging", "old_string": "calm", "new_string": "awake"}`),
			map[string]string{"oncall/paging/SKILL.md": strings.Replace(pipelinetest.NewText, "calm", "awake", 1), "ops/deploy/references/new.md": "One.\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := pipelinetest.NewHermes(t)
			ref := h.Stage(c.payload)
			before := storetest.Scan(t, h.Skill(""))
			h.WantListed(fmt.Sprint("0a1b2c3d waiting ", len(c.want)))
			h.AcceptAll(ref)
			for _, action := range []model.Action{model.ActionApply, model.ActionRestore} {
				storetest.Must(t, h.Confirm(action, ref))
				for name, text := range c.want {
					h.WantFile(h.Skill(name), text)
				}
				h.WantFile(h.Record(), "")
				h.WantState(ref, model.RunApplied)
				h.WantOutcomes(ref, slices.Repeat([]model.Outcome{model.Applied}, len(c.want))...)

				h.Rollback(ref, review.WholeRun)
				storetest.WantTree(t, h.Skill(""), before)
				h.WantFile(h.Record(), pipelinetest.RecordOf(c.payload))
				h.WantState(ref, model.RunRolledBack)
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
		`{"action": "write_file", "name": "deploy", "file_path": "scripts/go.sh", "file_content": "true\n"}`: "outside-allowed-surface: agents may not change ops/deploy/scripts/go.sh",
		`{"action": "rename", "name": "deploy"}`:                                                             "malformed-proposal: Hermes's record cannot be carried out: “rename”",
		`{"action": "batch"}`:                                                                                "malformed-proposal: Hermes's record cannot be read: a batch holds",
		`nonsense`:                                                                                           "malformed-proposal: Hermes's record cannot be read: line 1",
	} {
		h := pipelinetest.NewHermes(t)
		objections := h.Judged(h.Stage(payload)).Items[0].Verdict.Objections
		if len(objections) != 1 || !strings.HasPrefix(fmt.Sprint(objections[0].Rule, ": ", objections[0].Detail), want) {
			t.Errorf("%s meets %v, want %s", payload, objections, want)
		}
	}
}

func TestHermesPatchMeetsTheFileAsItIsNow(t *testing.T) {
	t.Parallel()
	h := pipelinetest.NewHermes(t)
	ref := h.Stage(`{"action": "patch", "name": "deploy", "old_string": "Tag it.\nPush", "new_string": "Tag it.\nShip"}`)
	h.AcceptAll(ref)
	storetest.Write(t, h.Skill(pipelinetest.HermesDeploy), pipelinetest.DeployWith("\n", "\r\n", "Test", "Try"))
	h.WantNo(model.ActionApply, ref, "review it again")
	h.AcceptAll(ref)
	storetest.Must(t, h.Confirm(model.ActionApply, ref))
	h.WantFile(h.Skill(pipelinetest.HermesDeploy), pipelinetest.DeployWith("\n", "\r\n", "Test", "Try", "Push", "Ship"))
}

func TestHermesBatchIsAllOrNone(t *testing.T) {
	t.Parallel()
	h := pipelinetest.NewHermes(t)
	ref := h.Stage(pipelinetest.BatchOf(pipelinetest.TagPatch, pipelinetest.NotesWrite))
	storetest.WantError(t, h.Try(ref, 1, model.Later), "stays in its queue")
	h.Decide(ref, model.Accepted, model.Rejected)
	h.WantState(ref, model.RunClosed)
	if lock := h.Judged(ref).Lock(); lock != "a record is applied all or none" {
		t.Errorf("the lock is %q", lock)
	}
	h.WantNo(model.ActionApply, ref, "all or none")
	h.WantFile(h.Record(), pipelinetest.RecordOf(pipelinetest.BatchOf(pipelinetest.TagPatch, pipelinetest.NotesWrite)))
	h.AcceptAll(ref)
	storetest.Must(t, h.Confirm(model.ActionApply, ref))
	h.WantNoRollbackCommand(ref, 1, "only as a whole")
}

func TestHermesRecordThatChangesOrLeaves(t *testing.T) {
	t.Parallel()
	h := pipelinetest.NewHermes(t)
	ref := h.Stage(pipelinetest.BatchOf(pipelinetest.TagPatch, pipelinetest.NotesWrite))
	h.AcceptAll(ref)
	h.WantListed("0a1b2c3d ready 2")
	h.Stage(pipelinetest.TagPatch)
	h.WantListed("0a1b2c3d waiting 1")
	h.WantNo(model.ActionApply, ref, "the proposal changed")

	h.AcceptAll(ref)
	storetest.Must(t, os.Remove(h.Record()))
	h.WantListed("")
	h.WantNo(model.ActionApply, ref, "has left Hermes's queue")
}

func TestHermesRecordThatIsHalfWritten(t *testing.T) {
	t.Parallel()
	h := pipelinetest.NewHermes(t)
	storetest.Write(t, h.Record(), pipelinetest.RecordOf(pipelinetest.TagPatch)[:60])
	soon := time.Now().Add(time.Second)
	storetest.Must(t, os.Chtimes(h.Record(), soon, soon))
	h.WantListed("")
	storetest.Must(t, os.Chtimes(h.Record(), soon, soon.Add(-time.Minute)))
	h.WantListed("0a1b2c3d waiting 1")
}

func TestHermesRecordIsAppliedOnceFromAnyRoot(t *testing.T) {
	t.Parallel()
	h := pipelinetest.NewHermes(t)
	ref := h.Stage(pipelinetest.TagPatch)
	h.AcceptAll(ref)
	other := h.From("session")
	storetest.Must(t, other.Confirm(model.ActionApply, ref))

	storetest.Write(t, h.Record(), pipelinetest.RecordOf(pipelinetest.TagPatch)) // as a kill before the clearing leaves it
	h.WantNo(model.ActionApply, ref, "roll it back first")
	h.WantListed("0a1b2c3d applied 1")
	storetest.Must(t, h.Runs.Tidy())
	h.WantFile(h.Record(), "")
	h.WantFile(h.Skill(pipelinetest.HermesDeploy), pipelinetest.DeployWith("Tag it.", "Tag it. Once."))
}

func TestHermesRecordOfTheSameNameIsLeftAlone(t *testing.T) {
	t.Parallel()
	h := pipelinetest.NewHermes(t)
	ref := h.Stage(pipelinetest.TagPatch)
	h.AcceptAll(ref)
	storetest.Must(t, h.Confirm(model.ActionApply, ref))
	storetest.Write(t, h.Record(), pipelinetest.RecordOf(pipelinetest.NotesWrite))
	h.WantListed("0a1b2c3d applied 1, 0a1b2c3d-again waiting 1")

	if _, err := h.Writer.Rollback(ref, review.WholeRun); !model.IsWarning(err) {
		t.Errorf("got %v, want a warning that the record is not back", err)
	}
	h.WantFile(h.Record(), pipelinetest.RecordOf(pipelinetest.NotesWrite))
	storetest.Must(t, os.Remove(h.Record()))
	h.WantListed("0a1b2c3d rolled-back 1")
	storetest.Must(t, h.Runs.Tidy())
	h.WantFile(h.Record(), pipelinetest.RecordOf(pipelinetest.TagPatch))
}

func TestHermesFirstSkill(t *testing.T) {
	t.Parallel()
	h := pipelinetest.Hermes{Fixture: pipelinetest.New(t)}.From("root")
	ref := h.Stage(fmt.Sprintf(`{"action": "create", "name": "paging", "content": %q}`, pipelinetest.NewText))
	h.AcceptAll(ref)
	storetest.Must(t, h.Confirm(model.ActionApply, ref))
	h.WantFile(h.Skill("paging/SKILL.md"), pipelinetest.NewText)
}

func TestHermesRecordIsOutlineedAndDismissedUnopened(t *testing.T) {
	t.Parallel()
	h := pipelinetest.NewHermes(t)
	ref, outliner := h.Stage(pipelinetest.TagPatch), h.Runs.NewOutliner()
	for _, text := range []string{pipelinetest.DeployText, pipelinetest.DeployWith("Tag it.", "Sign it all.")} {
		storetest.Write(t, h.Skill(pipelinetest.HermesDeploy), text)
		listed, err := h.Runs.List()
		storetest.Must(t, err)
		if o := outliner.Outlines(listed)[ref]; o.Stale != (text != pipelinetest.DeployText) || !slices.Equal(o.Targets, []string{pipelinetest.HermesDeploy}) {
			t.Errorf("the outline is %+v for %q", o, text)
		}
	}
	storetest.Must(t, os.RemoveAll(ref.Dir))
	_, err := h.Decisions.Dismiss([]model.RunRef{ref}, "stale", true)
	storetest.Must(t, err)
	h.WantState(ref, model.RunDismissed)
	h.WantFile(h.Record(), pipelinetest.RecordOf(pipelinetest.TagPatch))
}
