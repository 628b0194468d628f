package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

const deliberateUsage = "ask the model `N` times, at most 8, and have the answers agree on one set"

type proposeCommand struct{ *app }

func (a proposeCommand) command() *cobra.Command {
	var from string
	var deliberate int
	cmd := a.reports(&cobra.Command{
		Use:   "propose RUN",
		Short: "Have a model propose changes from a run's evidence, or store another agent's answer",
		Long: `Ask the model in the settings for the smallest edits that would have changed the
outcome. It can only read. Its proposals replace all earlier ones of the run.

With no model chosen, print the brief, for any agent to answer, and exit 2.`,
		Example: `  refine-tui propose 7c41e9a2
  refine-tui propose 7c41e9a2 --from answer.json`,
		Args: asInUse,
	})
	cmd.RunE = a.onRun(func(w *pipeline.Workspace, ref model.RunRef, _ []string) (err error) {
		if cmd.Flags().Changed("from") {
			err = proposeFrom(w.Refiner, ref, from)
		} else {
			err = a.withProgress(func(ctx context.Context, progress func(model.Progress)) error {
				return w.Refiner.Propose(ctx, ref, deliberate, progress)
			})
		}
		if err != nil {
			return a.orByHand(w.Refiner, ref, err)
		}
		return a.printProposed(w.Judge, ref)
	})
	cmd.Flags().StringVar(&from, "from", "", "store the answer in `FILE`, or - for standard input, and ask no model")
	cmd.Flags().IntVar(&deliberate, "deliberate", 0, deliberateUsage)
	cmd.MarkFlagsMutuallyExclusive("from", "deliberate")
	return cmd
}

func proposeFrom(refiner *refine.Service, ref model.RunRef, from string) error {
	switch from {
	case "":
		return errors.New("--from needs a FILE, or - for standard input")
	case "-":
		return refiner.ProposeFrom(ref, os.Stdin)
	}
	answer, err := os.Open(from)
	if err != nil {
		return fmt.Errorf("cannot read the answer: %w", err)
	}
	defer answer.Close()
	return refiner.ProposeFrom(ref, answer)
}

// orByHand returns err. If that is for want of a model, it also prints the brief, and says what to do with it.
func (a *app) orByHand(refiner *refine.Service, ref model.RunRef, err error) error {
	if !refine.IsNoBackend(err) {
		return err
	}
	brief, briefErr := refiner.Brief(ref)
	if briefErr != nil {
		return briefErr
	}
	a.out.Raw(visible.Text(brief))
	return fmt.Errorf("%w.\nOr give the brief on standard output to any agent, and store its answer with:\n%s",
		err, commandLine(a.options, "propose", ref.ID, "--from", "FILE"))
}

// proposed is an entry of propose --json.
type proposed struct {
	Run           string `json:"run"`
	Proposal      int    `json:"proposal"`
	Path          string `json:"path"`
	Justification string `json:"justification"`
}

func (a proposeCommand) printProposed(judge *review.Judge, ref model.RunRef) error {
	run, err := judge.Run(ref)
	if err != nil {
		return err
	}
	stored := make([]proposed, len(run.Items))
	for i, item := range run.Items {
		stored[i] = proposed{ref.ID, i, review.Mask(item.Proposal.TargetPath), review.Mask(item.Proposal.Justification)}
	}
	switch {
	case a.json:
		return output.JSON(a.out, stored)
	case len(stored) == 0:
		a.printVerdicts(ref, nil)
	default:
		for _, p := range stored {
			a.out.Linef("%-3d %s", p.Proposal, p.Path)
		}
		a.out.Notef("run %s: %d stored. To review, run:\n%s", ref.ID, len(stored), commandLine(a.options, "apply", ref.ID))
	}
	return nil
}
