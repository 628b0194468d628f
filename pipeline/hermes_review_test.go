package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func patchOf(from, to string) string {
	return fmt.Sprintf(`{"action": "patch", "name": "deploy", "old_string": %q, "new_string": %q}`, from, to)
}

// stageAs queues a record beside the usual one.
func (h hermesHome) stageAs(id, payload string) model.RunRef {
	h.t.Helper()
	storetest.Write(h.t, strings.Replace(h.record(), "0a1b2c3d", id, 1), recordOf(payload))
	ref, err := h.Runs.Find(id)
	storetest.Must(h.t, err)
	return ref
}

func TestHermesRevisionOutlastsOtherRecords(t *testing.T) {
	t.Parallel()
	h, text := newHermes(t), deployText
	for i := range 40 {
		text += fmt.Sprintf("Step %d.\n", i)
	}
	with := func(fromTo ...string) string { return strings.NewReplacer(fromTo...).Replace(text) }
	storetest.Write(t, h.skill(hermesDeploy), text)
	ref := h.stage(batchOf(notesWrite, patchOf("Step 20.", "Twenty."), patchOf("Step 35.", "Thirty-five.")))
	h.revise(ref, 1, with("Step 20.", "Mine."))

	// One moves its lines, one takes the text of the patch that was left out, and one takes its first proposal away.
	for i, payload := range []string{patchOf("Build it.", "Build it.\nLint it."), patchOf("Step 35.", "Gone."), notesWrite} {
		h.acceptAll(ref)
		other := h.stageAs(fmt.Sprint("b", i), payload)
		h.acceptAll(other)
		storetest.Must(t, h.confirm(model.ActionApply, other))

		items := h.judge(ref).Items
		item := items[len(items)-1]
		replaced := slices.ContainsFunc(item.Verdict.Warnings, func(f model.Finding) bool { return f.Rule == model.ReplacesRevised })
		if item.Revision.Number != 1 || replaced || !item.Verdict.Passed {
			t.Fatalf("after %s it is revision %d, with %+v", payload, item.Revision.Number, item.Verdict)
		}
		h.wantNo(model.ActionApply, ref, "step through it again")
	}
	h.acceptAll(ref)
	storetest.Must(t, h.confirm(model.ActionApply, ref))
	h.wantFile(h.skill(hermesDeploy), with("Step 20.", "Mine.", "Step 35.", "Gone.", "Build it.", "Build it.\nLint it."))
}

func TestHermesDismissalLastsAsLongAsItsRecord(t *testing.T) {
	t.Parallel()
	h := newHermes(t)
	ref := h.stage(tagPatch)
	h.dismiss(ref)
	h.replaceIn(h.skill(hermesDeploy), "Test it.", "Try it.")
	h.wantState(ref, model.RunDismissed)
	h.wantListed("0a1b2c3d dismissed 1")
	h.stage(patchOf("Tag it.", "Sign it."))
	h.wantState(ref, model.RunWaiting)
}

func TestHermesRivalGoesStaleOnlyIfItsRecordDoes(t *testing.T) {
	t.Parallel()
	h := newHermes(t)
	ref := h.stage(patchOf("Tag", "Sign"))
	h.stageAs("near", patchOf("Build", "Make"))
	h.stageAs("next", patchOf("Push", "Ship"))
	h.stageAs("same-line", patchOf("it.\nPush", "that.\nPush"))
	h.stageAs("same-word", patchOf("Tag it", "Mark it"))
	h.stageAs("whole", fmt.Sprintf(`{"action": "edit", "name": "deploy", "content": %q}`, deployWith("release", "version")))
	surveyor, run := h.Runs.NewOutliner(), h.judge(ref)
	h.survey(surveyor)

	rivals, _ := surveyor.Rivals(run, run.Items[0])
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
	h := newHermes(t)
	item := h.judge(h.stage(tagPatch)).Items[0]
	if lines := item.Excerpts[0].Lines; len(lines) != 1 || lines[0].Text != "Staged 2026-01-01 00:00 UTC (origin: background review): mend deploy" {
		t.Errorf("it cites %+v", lines)
	}
	if w := item.Verdict.Warnings; len(w) != 1 || len("  "+w[0].Detail) > 44 {
		t.Errorf("the warnings are %+v, want one that fits a narrow pane", w)
	}
}
