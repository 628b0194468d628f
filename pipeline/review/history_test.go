package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

func TestHistoryOutlivesTheRunsFolder(t *testing.T) {
	p := pipelinetest.New(t)
	original := p.Tree()
	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Widening(), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	p.Decide(ref, model.Accepted, model.Seen)
	run := p.Judged(ref)
	_, err := p.Decisions.Decide(run, review.Show(run.Items[2]), model.Rejected, "too vague")
	storetest.Must(t, err)
	storetest.Must(t, p.Confirm(model.ActionApply, ref))
	storetest.Must(t, os.RemoveAll(filepath.Join(p.Home, "session")))

	found, err := p.Runs.Find("r1")
	storetest.Must(t, err)
	p.Rollback(found, review.WholeRun)
	storetest.WantTree(t, p.Project.Root, original)

	events, err := p.History.List()
	storetest.Must(t, err)
	var got []string
	for _, e := range events {
		diff, err := p.History.DiffOf(e)
		storetest.Must(t, err)
		got = append(got, strings.TrimSpace(fmt.Sprintln(e.Action, e.Proposal, e.Path, diff.Stat(), e.Why)))
		if e.RunRef != ref || e.Who == "" || e.At.IsZero() || e.Justification == "" {
			t.Errorf("%+v lacks its run, who, when or why", e)
		}
	}
	want := []string{
		"accepted 0 " + pipelinetest.DeployPath + " +1 −1",
		"seen 1 " + pipelinetest.AgentPath + " +1 −1 refused by the gate: capability-widening",
		"rejected 2 " + pipelinetest.NewPath + " new +6 too vague",
		"applied 0 " + pipelinetest.DeployPath + " +1 −1",
		"rolled-back 0 " + pipelinetest.DeployPath + " +1 −1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the history is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestASecretInATargetIsKeptThereAndShownNowhere(t *testing.T) {
	p := pipelinetest.New(t)
	token := "ghp" + "_" + "k3Jd8Hs2Lq9Zx5Vb" + "7Nm1Pw4Rt6Yu0Ce2Ag8F"
	text := pipelinetest.DeployWith("Test it.", "Use "+token)
	storetest.Write(t, p.Path(pipelinetest.DeployPath), text)
	proposal := pipelinetest.Replacing(pipelinetest.DeployPath, text, "Tag it.", "Tag it once.")
	proposal.Justification = "It logged " + token
	ref := p.Applied("r1", proposal)
	storetest.WantText(t, p.Path(pipelinetest.DeployPath), strings.Replace(text, "Tag it.", "Tag it once.", 1))

	results, err := p.Judge.Gate(ref)
	storetest.Must(t, err)
	events, err := p.History.List()
	storetest.Must(t, err)
	shown := []any{results, events}
	for _, e := range events {
		diff, err := p.History.DiffOf(e)
		storetest.Must(t, err)
		shown = append(shown, diff)
	}
	p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Tag it once.", "Tag with "+token)
	_, err = p.Writer.Rollback(ref, review.WholeRun)
	storetest.WantError(t, err, "now reads")
	if text := fmt.Sprint(shown, err); strings.Contains(text, token[:20]) {
		t.Errorf("the secret is in %s", text)
	}
}
