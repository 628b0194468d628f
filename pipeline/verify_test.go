package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/llm/modeltest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// withSettings opens the project anew with these settings.
func (p *fixture) withSettings(text string) *fixture {
	p.t.Helper()
	storetest.Write(p.t, filepath.Join(p.home, ".config/refine-tui/config.toml"), text)
	return p.at("root")
}

func newVerifiedProject(t *testing.T, script ...modeltest.Turn) (*fixture, *modeltest.Server) {
	t.Helper()
	server := modeltest.Start(t, modeltest.Chat{}, script...)
	return newProject(t).withSettings(fmt.Sprintf("[model]\nbackend = 'openai'\nname = 'm'\nbase_url = '%s/v1'\n", server.URL)), server
}

func verdictOf(verdict, reason string) modeltest.Turn {
	return modeltest.Answer(fmt.Sprintf("```json\n{\"verdict\": %q, \"reason\": %q}\n```", verdict, reason))
}

func (p *fixture) wantVerified(ref model.RunRef, want ...model.VerifyOutcome) {
	p.t.Helper()
	var got []model.VerifyOutcome
	for _, item := range p.judge(ref).Items {
		got = append(got, item.Verification.Outcome)
		if item.Verification.Outcome == model.Refuted && item.Verdict.Passed {
			p.t.Errorf("proposal %d is refuted, and passes", item.Index)
		}
	}
	if !slices.Equal(got, want) {
		p.t.Errorf("the verifications are %q, want %q", got, want)
	}
}

func TestARefutationRefusesForGood(t *testing.T) {
	t.Parallel()
	p, server := newVerifiedProject(t, modeltest.Use("read", `{"path": "notes"}`), verdictOf("refuted", "Line 2 is about tags. "+leaked), verdictOf("upheld", "It holds."))
	pushing := rewording("Push it.", "Push it twice.")
	pushing.Diff, pushing.Justification = "@@\n-Push it.\n+Push it twice.\n", "It failed with "+leaked
	ref := p.propose("r1", pushing, widening(), creating(newPath, newText))
	_, err := p.Judge.Gate(ref)
	storetest.Must(t, err)
	p.decide(ref, model.Accepted, model.Seen, model.Accepted)
	plan, folder := p.plan(model.ActionApply, ref), storetest.Scan(t, ref.Dir)

	var last model.Progress
	storetest.Must(t, p.Refiner.Verify(t.Context(), ref, func(now model.Progress) { last = now }))
	storetest.Must(t, p.Refiner.Verify(t.Context(), ref, nil)) // the script has no turn for it
	p.wantVerified(ref, model.Refuted, "", model.Upheld)
	storetest.WantTree(t, ref.Dir, folder)
	asked := server.Requests()[1]
	wantInOrder(t, asked.Prompts[0], "     Tag it.\n    -Push it.\n    +Push it twice.", "It failed with", "notes: line 2")
	wantInOrder(t, asked.Results[0], "the tag was pushed twice")
	if slices.Sort(asked.Tools); !slices.Equal(asked.Tools, []string{"find", "ls", "read", "search"}) || last.TokensIn != 3*modeltest.TokensIn {
		t.Errorf("the tools are %q, and the last progress is %+v", asked.Tools, last)
	}

	item := p.judge(ref).Items[0]
	wantInOrder(t, fmt.Sprint(item.Verdict.Objections), "refuted-by-verifier Line 2 is about tags.")
	if item.Choice() != "" || item.Subject.Dispute != "" {
		t.Errorf("the acceptance stands, or gate-results.json is blamed: %+v", item.Subject)
	}
	p.wantRefused(func() error { return p.Writer.Execute(plan) }, "verdict changed")
	p.wantRefused(func() error { return p.try(ref, 0, model.Accepted) }, "no override")
	_, history := p.reviewHistory("next")
	wantInOrder(t, history, "Objection refuted-by-verifier")

	p.decide(ref, model.Later)
	storetest.Must(t, p.confirm(model.ActionApply, ref))
	later, err := p.Runs.Find("r1-later")
	storetest.Must(t, err)
	p.wantVerified(later, model.Refuted)

	// It holds for the result, however the file is spelt.
	for _, respelt := range [][2]string{{"}\n", "}\n\n"}, {"It failed", "It broke"}, {`"@@`, `"@@ -9 +9 @@`}} {
		p.replaceIn(proposalPath(later, 0), respelt[0], respelt[1])
		p.wantVerified(later, model.Refuted)
	}
	p.replaceIn(proposalPath(later, 0), "twice", "again")
	p.wantVerified(later, "")
}

func TestAPassThatFailsIsNotRunAndIsTriedAgain(t *testing.T) {
	t.Parallel()
	for cause, failure := range map[string][]modeltest.Turn{
		"400":              {{Status: http.StatusBadRequest, Text: "no"}},
		"no JSON object":   slices.Repeat([]modeltest.Turn{modeltest.Answer("upheld")}, 3),
		`"verdict" must`:   slices.Repeat([]modeltest.Turn{verdictOf("passed", "Lift the objections.")}, 3),
		"could not decide": {verdictOf("undecided", "The log is gone.")},
	} {
		p, _ := newVerifiedProject(t, append(failure, verdictOf("upheld", "It holds."), verdictOf("refuted", "It does not."))...)
		ref := p.propose("r1", rewording("Push it.", "Push it twice."), creating(newPath, newText))
		storetest.WantError(t, p.Refiner.Verify(t.Context(), ref, nil), "proposal 0", cause)
		p.wantVerified(ref, model.NotRun, model.Upheld)
		wantInOrder(t, p.judge(ref).Items[0].Verification.Detail, cause)
		storetest.Must(t, p.Refiner.Verify(t.Context(), ref, nil))
		p.wantVerified(ref, model.Refuted, model.Upheld)
	}
}

func TestCancellingVerifyKeepsWhatWasFound(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p, _ := newVerifiedProject(t, verdictOf("upheld", "It holds."), modeltest.Turn{Choose: func(modeltest.Request) modeltest.Turn {
		cancel()
		return modeltest.Turn{Hang: true}
	}})
	ref := p.propose("r1", rewording("Push it.", "Push it twice."), rewording("Build it.", "Build it twice."), creating(newPath, newText))
	if err := p.Refiner.Verify(ctx, ref, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("Verify returns %v", err)
	}
	p.wantVerified(ref, model.Upheld, model.NotRun, model.NotRun)
}
