package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

type gateCommand struct{ *app }

func (a gateCommand) command() *cobra.Command {
	return a.reports(&cobra.Command{
		Use:   "gate RUN",
		Short: "Judge a run's proposals by fixed rules",
		Long: `Judge each proposal of a run by the file that it would produce, and write the run's
gate-results.json. No agent file is touched. Exits 1 if any proposal is refused.`,
		Example: `  refine-tui gate 7c41e9a2
  refine-tui gate 7c41e9a2 --json | jq '.[].verdict.objections'`,
		Args: asInUse,
		RunE: a.onRun(func(w *pipeline.Workspace, ref model.RunRef, _ []string) error {
			return a.gate(w.Judge, ref)
		}),
	})
}

func (a *app) gate(judge *review.Judge, ref model.RunRef) error {
	// Verdicts that could not be saved are still worth printing.
	results, err := judge.Gate(ref)
	if err != nil && len(results) == 0 {
		return err
	}
	if a.json {
		err = cmp.Or(output.JSON(a.out, results), err)
	} else {
		a.printVerdicts(ref, results)
	}
	if err == nil && slices.ContainsFunc(results, func(r review.GateResult) bool { return !r.Verdict.Passed }) {
		return errRefused
	}
	return err
}

func (a *app) printVerdicts(ref model.RunRef, results []review.GateResult) {
	if len(results) == 0 {
		a.out.Linef("Run %s has no proposals, which is a normal result.", ref.ID)
		return
	}
	refused := 0
	for i, r := range results {
		verdict := "passed"
		if !r.Verdict.Passed {
			verdict = "refused"
			refused++
		}
		a.out.Linef("%-3d %-8s %s", i, verdict, cmp.Or(r.Proposal.TargetPath, "(no target)"))
		for _, objection := range r.Verdict.Objections {
			a.out.Linef("      objection  %s", describeFinding(objection))
		}
		for _, warning := range r.Verdict.Warnings {
			a.out.Linef("      warning    %s", describeFinding(warning))
		}
	}
	a.out.Linef("%d passed, %d refused", len(results)-refused, refused)
}

func describeFinding(f model.Finding) string {
	text := string(f.Rule)
	if where := f.Where(); where != "" {
		text += ", " + where
	}
	text += ": " + f.Detail
	if f.Class != "" {
		text += " [" + f.Class.Label() + "]"
	}
	return text
}
