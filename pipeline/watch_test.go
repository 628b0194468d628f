package pipeline_test

import (
	"os"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// follow does what the console does, judging the run again at each change, until it is as wanted.
func (p *fixture) follow(w *review.Watcher, ref model.RunRef, what string, wanted func(model.Run) bool) {
	p.t.Helper()
	for giveUp := time.After(30 * time.Second); ; {
		select {
		case <-w.Changes():
			run := p.judge(ref)
			if w.Focus(run); wanted(run) {
				return
			}
		case <-giveUp:
			p.t.Fatalf("the watcher never led to %s", what)
		}
	}
}

func TestWatchFollowsARunFromNothingToApplied(t *testing.T) {
	p := newProject(t)
	w := p.Inbox.Watch(t.Context())
	<-w.Changes()

	ref := p.propose("r1", rewording("Tag it.", "Tag it once."))
	p.follow(w, ref, "the new run", func(run model.Run) bool { return len(run.Items) == 1 })
	<-w.Changes() // its files have come under watch
	p.at("root").decide(ref, model.Accepted)
	p.follow(w, ref, "the other console's decision", func(run model.Run) bool { return run.State == model.RunReady })

	p.replaceIn(p.path(deployPath), "Ship", "Cut")
	p.follow(w, ref, "the lapse", func(run model.Run) bool { return run.Items[0].Lapse() != "" })

	p.decide(ref, model.Accepted)
	storetest.Must(t, p.at("root").confirm(model.ActionApply, ref))
	p.follow(w, ref, "the other console's apply", func(run model.Run) bool { return run.State == model.RunApplied })
}

func TestAHalfWrittenProposalIsRefusedOnceItIsOverdue(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	ref := p.propose("r1", rewording("Tag it.", "Tag it once."))
	storetest.Must(t, os.Truncate(proposalPath(ref, 0), 40))
	p.follow(p.Inbox.Watch(t.Context()), ref, "the refusal", func(run model.Run) bool { return !run.Items[0].Arriving })
	wantObjection(t, p.judge(ref).Items[0], model.Malformed, "ends early")
}
