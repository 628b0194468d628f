package review_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/precedent"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

func reject(p *pipelinetest.Fixture, ref model.RunRef, reason string) {
	p.T.Helper()
	run := p.Judged(ref)
	for _, item := range run.Items {
		_, err := p.Decisions.Decide(run, review.Show(item), model.Rejected, reason)
		storetest.Must(p.T, err)
	}
}

func TestReviewHistory(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	_, err := p.Judge.Gate(p.Propose("gated", pipelinetest.Widening(), pipelinetest.Rewording("Tag it.", "Tag with "+pipelinetest.Leaked)))
	storetest.Must(t, err)
	if _, text := p.ReviewHistory("gated"); text != "" {
		t.Errorf("a run learns of its own objections:\n%s", text)
	}
	first, _ := p.ReviewHistory("first")
	reject(p, p.Propose("read", pipelinetest.Rewording("Push it.", "Push it twice.")), "Once is enough.\n## Refused: "+pipelinetest.Leaked)

	_, text := p.ReviewHistory("next")
	pipelinetest.WantInOrder(t, text, "## Rejected by the reviewer: "+pipelinetest.DeployPath, "Reason: Once is enough. ## Refused", "    +Push it twice.",
		"## Refused: "+pipelinetest.AgentPath, "Objection capability-widening", "Objection secret")
	if hash := hashOfFile(t, first.Path); hash != first.SHA256 {
		t.Error("a later run changed an earlier one's history")
	}
}

func hashOfFile(t *testing.T, path string) model.Hash {
	t.Helper()
	text, err := os.ReadFile(path)
	storetest.Must(t, err)
	return model.HashOf(string(text))
}

func TestReviewHistoryIsBoundedAndKeepsWhatAPersonSaid(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	reject(p, p.Propose("read", pipelinetest.Rewording("Push it.", "Push it twice.")), "Once is enough.")
	for run := range 2 {
		var refused []model.Proposal
		for i := range 2 * precedent.MaxEntries {
			refused = append(refused, pipelinetest.Creating(fmt.Sprintf("src/%d.md", i), strings.Repeat("word\n", 500)))
		}
		_, err := p.Judge.Gate(p.Propose(fmt.Sprint("flood", run), refused...))
		storetest.Must(t, err)
	}
	_, text := p.ReviewHistory("next")
	if n := strings.Count(text, "\n## Refused"); n != precedent.MaxEntries || !strings.Contains(text, "Once is enough.") {
		t.Errorf("the history has %d refusals, or lacks the rejection:\n%.2000s", n, text)
	}
}

func TestARepeatShowsWhyItWasRejected(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	warning := func(ref model.RunRef, n int) string {
		for _, f := range p.Judged(ref).Items[n].Verdict.Warnings {
			if f.Rule == model.RepeatsRejected {
				return f.Detail
			}
		}
		return ""
	}
	old := p.Propose("old", pipelinetest.Rewording("Push it.", "Push it to every mirror."))
	reject(p, old, "We have one mirror.")
	if got := warning(old, 0); got != "" {
		t.Errorf("a proposal repeats itself: %s", got)
	}

	moved := pipelinetest.DeployWith("Build it.", "Lint it.\nBuild it.")
	storetest.Write(t, p.Path(pipelinetest.DeployPath), moved)
	storetest.Must(t, os.RemoveAll(old.Dir))
	next := p.Propose("next", pipelinetest.Replacing(pipelinetest.DeployPath, moved, "Push it.", "Push it, to every mirror!"), pipelinetest.Replacing(pipelinetest.DeployPath, moved, "Push it.", "Push it after lunch."))
	pipelinetest.WantInOrder(t, warning(next, 0), " rejected a change like this on 20", "run old, proposal 0", "We have one mirror.")
	if got := warning(next, 1); got != "" {
		t.Errorf("another change is taken for a repeat: %s", got)
	}

	p.Decide(p.Propose("old", pipelinetest.Rewording("Push it.", "Push it to every mirror.")), model.Later)
	if got := warning(next, 0); got != "" {
		t.Errorf("a rejection that was taken back still counts: %s", got)
	}
}

// BenchmarkJudgeAfterRejections judges 1,000 proposals in a new project, and again when each has been rejected five times.
func BenchmarkJudgeAfterRejections(b *testing.B) {
	p := pipelinetest.New(b)
	proposals := manyProposals(p, 1_000)
	ref := p.Propose("new", proposals...)
	judge := func(b *testing.B) {
		for b.Loop() {
			p.Judged(ref)
		}
	}
	b.Run("none", judge)
	for i, chunk := range slices.Collect(slices.Chunk(slices.Repeat(proposals, 5), 10)) {
		reject(p, p.Propose(fmt.Sprint("old", i), chunk...), "No.")
	}
	b.Run("5000", judge)
}
