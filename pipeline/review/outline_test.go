package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestTheStaleFifthOfALongQueueIsDismissedAtOnce(t *testing.T) {
	p := pipelinetest.New(t)
	outliner, proposals := p.Runs.NewOutliner(), manyProposals(p, 357)
	var refs, want []model.RunRef
	for i, proposal := range proposals {
		refs = append(refs, p.Propose(fmt.Sprintf("r%03d", i), proposal))
	}
	if _, stale := p.Outlines(outliner); len(stale) > 0 {
		t.Fatalf("%d runs are stale at first", len(stale))
	}
	for i := 0; i < len(refs); i += 5 {
		p.ReplaceIn(p.Path(proposals[i].TargetPath), "12. Check", "12. Look at")
		want = append(want, refs[i])
	}
	outlines, stale := p.Outlines(outliner)
	if !slices.Equal(stale, want) || !slices.Equal(outlines[refs[1]].Targets, []string{proposals[1].TargetPath}) {
		t.Fatalf("%d runs are stale, want %d; the second is %+v", len(stale), len(want), outlines[refs[1]])
	}

	// Since the outline, one applies again and one has been mended.
	p.ReplaceIn(p.Path(proposals[0].TargetPath), "12. Look at", "12. Check")
	p.Revise(refs[5], 0, p.Judged(refs[5]).Items[0].Change.Before.Text+"Run make first.\n")
	if n, err := p.Decisions.Dismiss(stale, "Out of date.", true); n != len(want)-2 || err != nil {
		t.Errorf("dismissed %d runs (%v), want %d", n, err, len(want)-2)
	}
	p.WantState(refs[0], model.RunWaiting)
	p.WantState(refs[10], model.RunDismissed)
	if outlines, stale = p.Outlines(outliner); len(stale) > 0 || len(outlines[refs[10]].Targets) != 1 {
		t.Errorf("%v are still stale; a dismissed run is %+v", stale, outlines[refs[10]])
	}
}

func TestRivalsAreFoundAcrossRuns(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Propose("own", pipelinetest.Rewording("Push it.", "Push it once."), pipelinetest.Rewording("Push it.", "Push it twice."), pipelinetest.Rewording("Test it.", "Test it well."))
	p.Propose("near", pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText), pipelinetest.Rewording("Tag it.", "Tag it once."))
	p.Propose("far", pipelinetest.Rewording("name: deploy", "name: deploy\nlicense: MIT"))
	p.Decide(p.Propose("rejected", pipelinetest.Rewording("Push it.", "Never push.")), model.Rejected)
	p.Dismiss(p.Propose("dismissed", pipelinetest.Rewording("Push it.", "Push later.")))
	storetest.Must(t, p.Try(ref, 2, model.Accepted))
	outliner, run := p.Runs.NewOutliner(), p.Judged(ref)
	p.Outlines(outliner)

	rivals, total := outliner.Rivals(run, run.Items[0])
	var got []string
	for _, r := range rivals {
		got = append(got, fmt.Sprint(r.Run.ID, " ", r.Index, " ", r.GoesStale, " ", r.Diff.Stat()))
	}
	if want := []string{"own 1 true +1 −1", "near 1 true +1 −1"}; !slices.Equal(got, want) || total != 2 {
		t.Errorf("the rivals are %q of %d, want %q", got, total, want)
	}

	crowd := p.Propose("crowd", slices.Repeat([]model.Proposal{pipelinetest.Rewording("Push it.", "Push hard.")}, 30)...)
	p.Decide(crowd, model.Rejected)
	p.Outlines(outliner)
	if rivals, total = outliner.Rivals(run, run.Items[0]); len(rivals) != 20 || total != 31 {
		t.Errorf("%d rivals of %d, want 20 of 31", len(rivals), total)
	}
}

func TestAnOutlineSaysWhatItsRunIsAbout(t *testing.T) {
	h, wordy := pipelinetest.NewHermes(t), pipelinetest.Rewording("Tag it.", "Tag it once.")
	token := "ghp_" + "x7Kq2mN9pL4vR8sT1wY5zB3cD6fG0hJ2kM4n"
	wordy.Justification = "\nIt leaked\n\t" + token + strings.Repeat(" again", 40)
	outliner := h.Runs.NewOutliner()
	record, one, two := h.Stage(pipelinetest.BatchOf(pipelinetest.TagPatch, pipelinetest.NotesWrite)), h.Propose("one", wordy), h.Propose("two", wordy, pipelinetest.Widening())
	for range 2 { // the second outline reads nothing anew
		outlines, _ := h.Outlines(outliner)
		got := outlines[one].Summary
		if !strings.HasPrefix(got, "It leaked ") || strings.Contains(got, token) || len([]rune(got)) > 80 {
			t.Errorf("a run of one proposal has the summary %q", got)
		}
		if outlines[record].Summary != "batch: mend deploy" || outlines[two].Summary != "" {
			t.Errorf("a record has the summary %q, and a run of two proposals %q", outlines[record].Summary, outlines[two].Summary)
		}
	}
}
