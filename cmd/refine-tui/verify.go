package main

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

type verifyCommand struct{ *app }

func (a verifyCommand) command() *cobra.Command {
	return a.reports(&cobra.Command{
		Use:   "verify RUN",
		Short: "Have a model try to refute the proposals that passed",
		Long: `Give each proposal that passes the gate to the model in the settings, which tries to
refute it from the run's evidence. A refuted proposal is refused for good. A second
try takes up only the passes that did not run.

Exits 1 if a proposal is refuted, and 2 if a pass could not run.`,
		Example: `  refine-tui verify 7c41e9a2
  refine-tui verify 7c41e9a2 --json | jq '.[] | select(.outcome == "refuted")'`,
		Args: asInUse,
		RunE: a.onRun(func(w *pipeline.Workspace, ref model.RunRef, _ []string) error {
			return a.verify(w.Refiner, w.Judge, ref)
		}),
	})
}

// verified is an entry of verify --json.
type verified struct {
	Proposal int                 `json:"proposal"`
	Path     string              `json:"path"`
	Outcome  model.VerifyOutcome `json:"outcome"`
	Detail   string              `json:"detail"`
}

func (a verifyCommand) verify(refiner *refine.Service, judge *review.Judge, ref model.RunRef) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// What was found before a failure is still worth printing.
	verifyErr := refiner.Verify(ctx, ref, nil)
	run, err := judge.Run(ref)
	if err != nil || model.IsRefusal(verifyErr) {
		return cmp.Or(verifyErr, err)
	}

	results := []verified{}
	for _, item := range run.Items {
		if v := item.Verification; v.Outcome == model.Refuted || v.Outcome != "" && item.Verdict.Passed {
			results = append(results, verified{item.Index, review.Mask(item.Proposal.TargetPath), v.Outcome, v.Detail})
		}
	}
	switch {
	case a.json:
		err = output.JSON(a.out, results)
	case len(results) == 0 && verifyErr == nil:
		a.out.Linef("No proposal of run %s passes the gate, so there is nothing to verify.", ref.ID)
	default:
		for _, r := range results {
			a.out.Linef("%-3d %-8s %s", r.Proposal, r.Outcome, r.Path)
			a.out.Linef("      %s", r.Detail)
		}
	}
	if err = cmp.Or(verifyErr, err); err == nil && slices.ContainsFunc(results, func(r verified) bool { return r.Outcome == model.Refuted }) {
		return errRefused
	}
	return err
}
