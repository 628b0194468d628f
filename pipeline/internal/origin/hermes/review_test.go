package hermes_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func patchOf(from, to string) string {
	return fmt.Sprintf(`{"action": "patch", "name": "deploy", "old_string": %q, "new_string": %q}`, from, to)
}

// stageAs queues a record beside the usual one.
func stageAs(h pipelinetest.Hermes, id, payload string) model.RunRef {
	h.T.Helper()
	storetest.Write(h.T, strings.Replace(h.Record(), "0a1b2c3d", id, 1), pipelinetest.RecordOf(payload))
	ref, err := h.Runs.Find(id)
	storetest.Must(h.T, err)
	return ref
}

func TestHermesRevisionOutlastsOtherRecords(t *testing.T) {
	t.Parallel()
	h, text := pipelinetest.NewHermes(t), pipelinetest.DeployText
	for i := range 40 {
		text += fmt.Sprintf("Step %d.\n", i)
	}
	with := func(fromTo ...string) string { return strings.NewReplacer(fromTo...).Replace(text) }
	storetest.Write(t, h.Skill(pipelinetest.HermesDeploy), text)
	ref := h.Stage(pipelinetest.BatchOf(pipelinetest.NotesWrite, patchOf("Step 20.", "Twenty."), patchOf("Step 35.", "Thirty-five.")))
	h.Revise(ref, 1, with("Step 20.", "Mine."))

	// One moves its lines, one takes the text of the patch that was left out, and one takes its first proposal away.
	for i, payload := range []string{patchOf("Build it.", "Build it.\nLint it."), patchOf("Step 35.", "Gone."), pipelinetest.NotesWrite} {
		h.AcceptAll(ref)
		other := stageAs(h, fmt.Sprint("b", i), payload)
		h.AcceptAll(other)
		storetest.Must(t, h.Confirm(model.ActionApply, other))

		items := h.Judged(ref).Items
		item := items[len(items)-1]
		replaced := slices.ContainsFunc(item.Verdict.Warnings, func(f model.Finding) bool { return f.Rule == model.ReplacesRevised })
		if item.Revision.Number != 1 || replaced || !item.Verdict.Passed {
			t.Fatalf("after %s it is revision %d, with %+v", payload, item.Revision.Number, item.Verdict)
		}
		h.WantNo(model.ActionApply, ref, "review it again")
	}
	h.AcceptAll(ref)
	storetest.Must(t, h.Confirm(model.ActionApply, ref))
	h.WantFile(h.Skill(pipelinetest.HermesDeploy), with("Step 20.", "Mine.", "Step 35.", "Gone.", "Build it.", "Build it.\nLint it."))
}

func TestHermesDismissalLastsAsLongAsItsRecord(t *testing.T) {
	t.Parallel()
	h := pipelinetest.NewHermes(t)
	ref := h.Stage(pipelinetest.TagPatch)
	h.Dismiss(ref)
	h.ReplaceIn(h.Skill(pipelinetest.HermesDeploy), "Test it.", "Try it.")
	h.WantState(ref, model.RunDismissed)
	h.WantListed("0a1b2c3d dismissed 1")
	h.Stage(patchOf("Tag it.", "Sign it."))
	h.WantState(ref, model.RunWaiting)
}

func TestHermesRivalGoesStaleOnlyIfItsRecordDoes(t *testing.T) {
	t.Parallel()
	h := pipelinetest.NewHermes(t)
	ref := h.Stage(patchOf("Tag", "Sign"))
	stageAs(h, "near", patchOf("Build", "Make"))
	stageAs(h, "next", patchOf("Push", "Ship"))
	stageAs(h, "same-line", patchOf("it.\nPush", "that.\nPush"))
	stageAs(h, "same-word", patchOf("Tag it", "Mark it"))
	stageAs(h, "whole", fmt.Sprintf(`{"action": "edit", "name": "deploy", "content": %q}`, pipelinetest.DeployWith("release", "version")))
	outliner, run := h.Runs.NewOutliner(), h.Judged(ref)
	h.Outlines(outliner)

	rivals, _ := outliner.Rivals(run, run.Items[0])
	var got []string
	for _, r := range rivals {
		got = append(got, fmt.Sprint(r.Run.ID, " ", r.GoesStale))
	}
	if want := []string{"same-line false", "same-word true", "whole false"}; !slices.Equal(got, want) {
		t.Errorf("the rivals are %q, want %q", got, want)
	}
}

func TestHermesRecordIsCitedInFewWords(t *testing.T) {
	t.Parallel()
	h := pipelinetest.NewHermes(t)
	item := h.Judged(h.Stage(pipelinetest.TagPatch)).Items[0]
	if lines := item.Excerpts[0].Lines; len(lines) != 1 || lines[0].Text != "Staged 2026-01-01 00:00 UTC (origin: background review): mend deploy" {
		t.Errorf("it cites %+v", lines)
	}
	if w := item.Verdict.Warnings; len(w) != 1 || len("  "+w[0].Detail) > 44 {
		t.Errorf("the warnings are %+v, want one that fits a narrow pane", w)
	}
}

func TestHermesRecordThatTurnsUnreadableIsNoLongerListedAsReady(t *testing.T) {
	t.Parallel()
	h := pipelinetest.NewHermes(t)
	h.AcceptAll(h.Stage(pipelinetest.TagPatch))
	h.WantListed("0a1b2c3d ready 1")
	storetest.Must(t, os.Truncate(h.Record(), store.MaxFile+1))
	h.WantListed("0a1b2c3d waiting 1")
}
