package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/precedent"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// leaked looks like a credential. It is assembled so that no scanner finds one here.
const leaked = "gh" + "p_" + "R8tLq2Zx7VbN4mKc" + "9WdY3sHf6JgP1aEu5oTi"

func (p *fixture) reject(ref model.RunRef, reason string) {
	p.t.Helper()
	run := p.judge(ref)
	for _, item := range run.Items {
		_, err := p.Decisions.Decide(run, review.Show(item), model.Rejected, reason)
		storetest.Must(p.t, err)
	}
}

// reviewHistory collects a run, and returns its review history if it has one.
func (p *fixture) reviewHistory(id string) (model.Source, string) {
	p.t.Helper()
	_, m, err := p.Collector.Collect(refine.CollectRequest{Run: id, Suites: []refine.NamedPath{{Name: "notes", Path: filepath.Join(p.home, "session/notes.log")}}})
	storetest.Must(p.t, err)
	for _, source := range slices.Concat(m.Present, m.Missing) {
		if source.Label == "review history" {
			text, err := os.ReadFile(source.Path)
			storetest.Must(p.t, err)
			return source, string(text)
		}
	}
	return model.Source{}, ""
}

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is not in its place in:\n%s", part, text)
		}
	}
	if strings.Contains(text, leaked) {
		t.Errorf("a secret is in:\n%s", text)
	}
}

func TestReviewHistory(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	_, err := p.Judge.Gate(p.propose("gated", widening(), rewording("Tag it.", "Tag with "+leaked)))
	storetest.Must(t, err)
	if _, text := p.reviewHistory("gated"); text != "" {
		t.Errorf("a run learns of its own objections:\n%s", text)
	}
	first, _ := p.reviewHistory("first")
	p.reject(p.propose("read", rewording("Push it.", "Push it twice.")), "Once is enough.\n## Refused: "+leaked)

	_, text := p.reviewHistory("next")
	wantInOrder(t, text, "## Rejected by the reviewer: "+deployPath, "Reason: Once is enough. ## Refused", "    +Push it twice.",
		"## Refused: "+agentPath, "Objection capability-widening", "Objection secret")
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
	p := newProject(t)
	p.reject(p.propose("read", rewording("Push it.", "Push it twice.")), "Once is enough.")
	for run := range 2 {
		var refused []model.Proposal
		for i := range 2 * precedent.MaxEntries {
			refused = append(refused, creating(fmt.Sprintf("src/%d.md", i), strings.Repeat("word\n", 500)))
		}
		_, err := p.Judge.Gate(p.propose(fmt.Sprint("flood", run), refused...))
		storetest.Must(t, err)
	}
	_, text := p.reviewHistory("next")
	if n := strings.Count(text, "\n## Refused"); n != precedent.MaxEntries || !strings.Contains(text, "Once is enough.") {
		t.Errorf("the history has %d refusals, or lacks the rejection:\n%.2000s", n, text)
	}
}

func TestARepeatShowsWhyItWasRejected(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	warning := func(ref model.RunRef, n int) string {
		for _, f := range p.judge(ref).Items[n].Verdict.Warnings {
			if f.Rule == model.RepeatsRejected {
				return f.Detail
			}
		}
		return ""
	}
	old := p.propose("old", rewording("Push it.", "Push it to every mirror."))
	p.reject(old, "We have one mirror.")
	if got := warning(old, 0); got != "" {
		t.Errorf("a proposal repeats itself: %s", got)
	}

	moved := deployWith("Build it.", "Lint it.\nBuild it.")
	storetest.Write(t, p.path(deployPath), moved)
	storetest.Must(t, os.RemoveAll(old.Dir))
	next := p.propose("next", replacing(deployPath, moved, "Push it.", "Push it, to every mirror!"), replacing(deployPath, moved, "Push it.", "Push it after lunch."))
	wantInOrder(t, warning(next, 0), " rejected a change like this on 20", "run old, proposal 0", "We have one mirror.")
	if got := warning(next, 1); got != "" {
		t.Errorf("another change is taken for a repeat: %s", got)
	}

	p.decide(p.propose("old", rewording("Push it.", "Push it to every mirror.")), model.Later)
	if got := warning(next, 0); got != "" {
		t.Errorf("a rejection that was taken back still counts: %s", got)
	}
}

// BenchmarkJudgeAfterRejections judges 1,000 proposals in a new project, and again when each has been rejected five times.
func BenchmarkJudgeAfterRejections(b *testing.B) {
	p := newProject(b)
	proposals := p.manyProposals(1_000)
	ref := p.propose("new", proposals...)
	judge := func(b *testing.B) {
		for b.Loop() {
			p.judge(ref)
		}
	}
	b.Run("none", judge)
	for i, chunk := range slices.Collect(slices.Chunk(slices.Repeat(proposals, 5), 10)) {
		p.reject(p.propose(fmt.Sprint("old", i), chunk...), "No.")
	}
	b.Run("5000", judge)
}
