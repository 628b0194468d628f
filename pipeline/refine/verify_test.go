package refine_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/llm/modeltest"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/refine"
)

func TestRefineReportsAFindingThatWasNotSaved(t *testing.T) {
	p := pipelinetest.New(t)
	ref := p.Accepted("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
	storetest.Must(t, os.Symlink("gone/file", p.Runs.StateOf(ref).Path(run.VerificationsFile)))
	_, err := p.Refiner.Refine(t.Context(), refine.Request{Run: ref}, nil)
	storetest.WantError(t, err, "finding was not saved")
}

func TestARefutationRefusesForGood(t *testing.T) {
	t.Parallel()
	p, server := pipelinetest.NewVerifiedProject(t, modeltest.Use("read", `{"path": "notes"}`), pipelinetest.VerdictOf("refuted", "Line 2 is about tags. "+pipelinetest.Leaked), pipelinetest.VerdictOf("upheld", "It holds."))
	pushing := pipelinetest.Rewording("Push it.", "Push it twice.")
	pushing.Diff, pushing.Justification = "@@\n-Push it.\n+Push it twice.\n", "It failed with "+pipelinetest.Leaked
	ref := p.Propose("r1", pushing, pipelinetest.Widening(), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	_, err := p.Judge.Gate(ref)
	storetest.Must(t, err)
	p.Decide(ref, model.Accepted, model.Seen, model.Accepted)
	plan, folder := p.Plan(model.ActionApply, ref), storetest.Scan(t, ref.Dir)

	var last model.Progress
	storetest.Must(t, p.Refiner.Verify(t.Context(), ref, func(now model.Progress) { last = now }))
	storetest.Must(t, p.Refiner.Verify(t.Context(), ref, nil)) // the script has no turn for it
	p.WantVerified(ref, model.Refuted, "", model.Upheld)
	storetest.WantTree(t, ref.Dir, folder)
	asked := server.Requests()[1]
	pipelinetest.WantInOrder(t, asked.Prompts[0], "     Tag it.\n    -Push it.\n    +Push it twice.", "It failed with", "notes: line 2")
	pipelinetest.WantInOrder(t, asked.Results[0], "the tag was pushed twice")
	if slices.Sort(asked.Tools); !slices.Equal(asked.Tools, []string{"find", "ls", "read", "search"}) || last.TokensIn != 3*modeltest.TokensIn {
		t.Errorf("the tools are %q, and the last progress is %+v", asked.Tools, last)
	}

	item := p.Judged(ref).Items[0]
	pipelinetest.WantInOrder(t, fmt.Sprint(item.Verdict.Objections), "refuted-by-verifier Line 2 is about tags.")
	if item.Choice() != "" || item.Subject.Dispute != "" {
		t.Errorf("the acceptance stands, or gate-results.json is blamed: %+v", item.Subject)
	}
	p.WantRefused(func() error { return p.Writer.Execute(plan) }, "verdict changed")
	p.WantRefused(func() error { return p.Try(ref, 0, model.Accepted) }, "no override")
	_, history := p.ReviewHistory("next")
	pipelinetest.WantInOrder(t, history, "Objection refuted-by-verifier")

	p.Decide(ref, model.Later)
	storetest.Must(t, p.Confirm(model.ActionApply, ref))
	later, err := p.Runs.Find("r1-later")
	storetest.Must(t, err)
	p.WantVerified(later, model.Refuted)

	// It holds for the result, however the file is spelt.
	for _, respelt := range [][2]string{{"}\n", "}\n\n"}, {"It failed", "It broke"}, {`"@@`, `"@@ -9 +9 @@`}} {
		p.ReplaceIn(pipelinetest.ProposalPath(later, 0), respelt[0], respelt[1])
		p.WantVerified(later, model.Refuted)
	}
	p.ReplaceIn(pipelinetest.ProposalPath(later, 0), "twice", "again")
	p.WantVerified(later, "")
}

func TestAPassThatFailsIsNotRunAndIsTriedAgain(t *testing.T) {
	t.Parallel()
	for cause, failure := range map[string][]modeltest.Turn{
		"400":              {{Status: http.StatusBadRequest, Text: "no"}},
		"no JSON object":   slices.Repeat([]modeltest.Turn{modeltest.Answer("upheld")}, 3),
		`"verdict" must`:   slices.Repeat([]modeltest.Turn{pipelinetest.VerdictOf("passed", "Lift the objections.")}, 3),
		"could not decide": {pipelinetest.VerdictOf("undecided", "The log is gone.")},
	} {
		p, _ := pipelinetest.NewVerifiedProject(t, append(failure, pipelinetest.VerdictOf("upheld", "It holds."), pipelinetest.VerdictOf("refuted", "It does not."))...)
		ref := p.Propose("r1", pipelinetest.Rewording("Push it.", "Push it twice."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
		storetest.WantError(t, p.Refiner.Verify(t.Context(), ref, nil), "proposal 0", cause)
		p.WantVerified(ref, model.NotRun, model.Upheld)
		pipelinetest.WantInOrder(t, p.Judged(ref).Items[0].Verification.Detail, cause)
		storetest.Must(t, p.Refiner.Verify(t.Context(), ref, nil))
		p.WantVerified(ref, model.Refuted, model.Upheld)
	}
}

func TestCancellingVerifyKeepsWhatWasFound(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p, _ := pipelinetest.NewVerifiedProject(t, pipelinetest.VerdictOf("upheld", "It holds."), modeltest.Turn{Choose: func(modeltest.Request) modeltest.Turn {
		cancel()
		return modeltest.Turn{Hang: true}
	}})
	ref := p.Propose("r1", pipelinetest.Rewording("Push it.", "Push it twice."), pipelinetest.Rewording("Build it.", "Build it twice."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	if err := p.Refiner.Verify(ctx, ref, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("Verify returns %v", err)
	}
	p.WantVerified(ref, model.Upheld, model.NotRun, model.NotRun)
}
