package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/verify"
)

// Verify has the model try to refute each proposal that passes the gate and has not been through a pass. Judge shows
// what it found. A refutation is no error; a pass that could not run is one. progress may be nil.
func (w *Workspace) Verify(ctx context.Context, ref model.RunRef, progress func(Progress)) error {
	run, err := w.Judge(ref)
	if err != nil {
		return err
	}
	if why := run.Frozen(); why != "" {
		return refuse("run %s cannot be verified: %s", ref.ID, why)
	}
	report := (&reporter{to: progress, now: Progress{Run: ref, Stage: stageVerify}}).update
	backend, backendErr := w.backend()
	verifier := verify.Verifier{Backend: backend, Manifest: forModel(w.sourcesOf(ref).Manifest)}
	verifier.Tools = w.toolsFor(ref, verifier.Manifest, func(what string) { report(func(p *Progress) { p.Doing = what }) })
	verifier.Used = func(in, out int) {
		report(func(p *Progress) { p.TokensIn, p.TokensOut = p.TokensIn+in, p.TokensOut+out })
	}

	state, tried, unasked := w.site(ref).State, map[model.Hash]bool{}, verify.Findings{}
	var failure error
	for _, item := range run.Items {
		hash := findingKey(item, model.NotRun)
		if !item.Verdict.Passed && !hasLostFinding(item) || item.Verification.Outcome == model.Upheld || tried[hash] {
			continue
		}
		tried[hash] = true
		if cause := cmp.Or(backendErr, ctx.Err()); cause != nil {
			unasked[hash], failure = verify.NotRun(cause), cause
			continue
		}
		report(func(p *Progress) { p.Doing = fmt.Sprint("checking proposal ", item.Index) })
		found := verifier.Pass(ctx, item)
		if err := findingsOn(item, found).Save(state); err != nil {
			return fmt.Errorf("proposal %d (%s): %w: %w", item.Index, found.Outcome, errNotSaved, err)
		}
		switch found.Outcome {
		case model.NotRun:
			failure = cmp.Or(ctx.Err(), failure, fmt.Errorf("proposal %d was not verified: %s", item.Index, found.Detail))
		case model.Refuted:
			item.Verdict.Object(refutation(found))
			w.noteVerdicts(ref, item)
		default:
		}
	}
	if err := unasked.Save(state); err != nil {
		return errors.Join(failure, fmt.Errorf("%w: %w", errNotSaved, err))
	}
	return failure
}

var errNotSaved = errors.New("the verifier's finding was not saved")

// findingKey says what a finding on the item holds for. A refutation holds for every revision of the proposal, since
// none changes its justification or its evidence. Any other finding holds only for the change that the verifier read.
func findingKey(item model.Item, outcome model.VerifyOutcome) model.Hash {
	if outcome == model.Refuted || item.Revision.Number == 0 {
		return item.Subject.Proposal
	}
	return model.HashOf(string(item.Subject.Proposal) + item.Proposal.Diff)
}

// findingsOn returns a finding under each key that it holds for.
func findingsOn(item model.Item, v model.Verification) verify.Findings {
	findings := verify.Findings{findingKey(item, v.Outcome): v}
	if v.Outcome == model.Refuted {
		findings[verify.ResultKey(item.Change.Path, item.Change.After.Hash())] = v
	}
	return findings
}

func verificationOf(item model.Item, findings verify.Findings) model.Verification {
	if len(findings) == 0 {
		return model.Verification{} // which spares hashing the result
	}
	if v, refuted := findings.Refutation(item.Subject.Proposal, item.Change.Path, item.Change.After.Hash()); refuted {
		return v
	}
	return findings[findingKey(item, model.Upheld)]
}

func refutation(v model.Verification) model.Finding {
	return model.Finding{Rule: model.RefutedByVerifier, Detail: v.Detail}
}
