package refine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/verify"
)

// Verify has the model try to refute each proposal that passes the gate and has not been through a pass. Judging shows
// what it found. A refutation is no error; a pass that could not run is one. progress may be nil.
func (s *Service) Verify(ctx context.Context, ref model.RunRef, progress func(model.Progress)) error {
	judged, err := s.judge.Run(ref)
	if err != nil {
		return err
	}
	if why := judged.Frozen(); why != "" {
		return model.Refuse("run %s cannot be verified: %s", ref.ID, why)
	}
	report := NewReporter(progress, ref, stageVerify)
	backend, backendErr := s.Backend()
	verifier := verify.Verifier{Backend: backend, Manifest: s.evidence.ForModel(ref), Tools: s.Tools(ref, report.Doing), Used: report.Used}

	state, tried, unasked := s.runs.StateOf(ref), map[model.Hash]bool{}, verify.Findings{}
	var failure error
	for _, item := range judged.Items {
		hash := verify.Key(item, model.NotRun)
		if !item.Verdict.Passed && !verify.IsLost(item) || item.Verification.Outcome == model.Upheld || tried[hash] {
			continue
		}
		tried[hash] = true
		if cause := cmp.Or(backendErr, ctx.Err()); cause != nil {
			unasked[hash], failure = verify.NotRun(cause), cause
			continue
		}
		report.Doing(fmt.Sprint("checking proposal ", item.Index))
		found := verifier.Pass(ctx, item)
		if err := verify.On(item, found).Save(state); err != nil {
			return fmt.Errorf("proposal %d (%s): %w: %w", item.Index, found.Outcome, errNotSaved, err)
		}
		switch found.Outcome {
		case model.NotRun:
			failure = cmp.Or(ctx.Err(), failure, fmt.Errorf("proposal %d was not verified: %s", item.Index, found.Detail))
		case model.Refuted:
			item.Verdict.Object(verify.Objection(found))
			s.history.NoteVerdicts(ref, item)
		default:
		}
	}
	if err := unasked.Save(state); err != nil {
		return errors.Join(failure, fmt.Errorf("%w: %w", errNotSaved, err))
	}
	return failure
}

var errNotSaved = errors.New("the verifier's finding was not saved")
