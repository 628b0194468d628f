// Package refine takes a log all the way to proposals: it collects the evidence, asks a model, and has it verified.
package refine

import (
	"context"
	"errors"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// Service asks the model about runs.
type Service struct {
	project   *project.Project
	runs      *review.Runs
	evidence  *review.Evidence
	history   *review.History
	judge     *review.Judge
	collector *Collector
	logs      *logs.Service
}

// New returns a Service.
func New(c *Collector, judge *review.Judge, turns *logs.Service) *Service {
	return &Service{c.project, c.runs, c.evidence, c.history, judge, c, turns}
}

// The stages of Refine, in order.
const (
	stageCollect = "collect"
	stagePropose = "propose"
	stageGate    = "gate"
	stageVerify  = "verify"
)

// Request names the evidence: a log, the thread of a turn, or a run that is collected already.
// With none of them it is the root's latest agent log.
type Request struct {
	Log  string
	Turn *model.Turn
	Run  model.RunRef
	// Deliberate is how many retrospectives work together, if more than one.
	Deliberate int
}

// Refine collects, proposes, gates and verifies. Called again for the same evidence, it resumes the unfinished run after
// its last finished stage. With no back end it collects, and returns the run and an error for which IsNoBackend is true.
// progress may be nil.
func (s *Service) Refine(ctx context.Context, r Request, progress func(model.Progress)) (model.RunRef, error) {
	if err := checkDeliberate(r.Deliberate); err != nil {
		return model.RunRef{}, err
	}
	report := NewReporter(progress, model.RunRef{}, stageCollect)
	report.begin(r.Run, stageCollect, "listing the evidence")
	note, err := s.collectOrResume(r)
	if err != nil {
		return model.RunRef{}, err
	}
	ref := note.Run
	asking := func(stage string) func(model.Progress) {
		if _, err := s.Backend(); err != nil {
			return nil // nothing will be asked, and the stage says why
		}
		return report.begin(ref, stage, "asking the model")
	}

	if !note.hasProposed() {
		if err := s.Propose(ctx, ref, r.Deliberate, asking(stagePropose)); err != nil {
			return ref, err
		}
	}
	// The gate is quick, and the tree may have changed since an earlier try, so it always runs.
	report.begin(ref, stageGate, "judging the proposals")
	results, err := s.judge.Gate(ref)
	if err != nil {
		return ref, err
	}
	if slices.ContainsFunc(results, func(r review.GateResult) bool { return r.Verdict.Passed }) {
		// A pass that fails is shown with each proposal as not run, if that could be saved.
		if err := s.Verify(ctx, ref, asking(stageVerify)); err != nil && ctx.Err() != nil || errors.Is(err, errNotSaved) {
			return ref, err
		}
	}
	note.Finished = stageVerify
	return ref, s.saveRefining(note)
}
