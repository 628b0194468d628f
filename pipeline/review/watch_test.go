package review_test

import (
	"os"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// follow does what the console does, judging the run again at each change, until it is as wanted.
func follow(p *pipelinetest.Fixture, w *review.Watcher, ref model.RunRef, what string, wanted func(model.Run) bool) {
	p.T.Helper()
	for giveUp := time.After(30 * time.Second); ; {
		select {
		case <-w.Changes():
			run := p.Judged(ref)
			if w.Focus(run); wanted(run) {
				return
			}
		case <-giveUp:
			p.T.Fatalf("the watcher never led to %s", what)
		}
	}
}

func TestWatchFollowsARunFromNothingToApplied(t *testing.T) {
	p := pipelinetest.New(t)
	w := p.Inbox.Watch(t.Context())
	<-w.Changes()

	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
	follow(p, w, ref, "the new run", func(run model.Run) bool { return len(run.Items) == 1 })
	<-w.Changes() // its files have come under watch
	p.At("root").Decide(ref, model.Accepted)
	follow(p, w, ref, "the other console's decision", func(run model.Run) bool { return run.State == model.RunReady })

	p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Ship", "Cut")
	follow(p, w, ref, "the lapse", func(run model.Run) bool { return run.Items[0].Lapse() != "" })

	p.Decide(ref, model.Accepted)
	storetest.Must(t, p.At("root").Confirm(model.ActionApply, ref))
	follow(p, w, ref, "the other console's apply", func(run model.Run) bool { return run.State == model.RunApplied })
}

func TestAHalfWrittenProposalIsRefusedOnceItIsOverdue(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	ref := p.Propose("r1", pipelinetest.Rewording("Tag it.", "Tag it once."))
	storetest.Must(t, os.Truncate(pipelinetest.ProposalPath(ref, 0), 40))
	follow(p, p.Inbox.Watch(t.Context()), ref, "the refusal", func(run model.Run) bool { return !run.Items[0].Arriving })
	wantObjection(t, p.Judged(ref).Items[0], model.Malformed, "ends early")
}
