package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

type rollbackCommand struct{ *app }

func (a rollbackCommand) command() *cobra.Command {
	var proposal int
	cmd := a.reports(&cobra.Command{
		Use:   "rollback RUN",
		Short: "Undo an apply, or one that was interrupted",
		Long: `Take a run's changes out of your files. Edits made since the apply are kept; where
one overlaps a change, nothing is written and the exit status is 1.

A rollback that would let an agent do more than it can now is refused too, and so
is one of another tool's apply. To confirm either yourself, open the console with
"refine-tui apply RUN" and press R.`,
		Example: `  refine-tui rollback 7c41e9a2
  refine-tui rollback 7c41e9a2 --proposal 2`,
		Args: asInUse,
	})
	cmd.Flags().IntVar(&proposal, "proposal", 0, "undo only proposal `N`, counted from 0")
	cmd.RunE = a.onRun(func(w *pipeline.Workspace, ref model.RunRef, _ []string) error {
		switch {
		case !cmd.Flags().Changed("proposal"):
			return a.rollback(w.Writer, ref, review.WholeRun)
		case proposal < 0:
			return fmt.Errorf("there is no proposal %d; they count from 0", proposal)
		}
		return a.rollback(w.Writer, ref, proposal)
	})
	return cmd
}

// undoneFile is an entry of rollback --json.
type undoneFile struct {
	Path       string `json:"path"`
	Outcome    string `json:"outcome"`
	Proposals  []int  `json:"proposals"`
	KeepsEdits bool   `json:"keepsEdits"`
}

func (a rollbackCommand) rollback(writer *review.Writer, ref model.RunRef, proposal int) error {
	plan, err := writer.Rollback(ref, proposal)
	if model.IsWarning(err) {
		a.out.Notef("the run is rolled back, but %v", err)
	} else if err != nil {
		return err
	}
	files := make([]undoneFile, len(plan.Files))
	for i, f := range plan.Files {
		files[i] = undoneFile{review.Mask(f.Path), outcomeOf(f.Change), f.Proposals, f.KeepsEdits}
	}
	if a.json {
		return output.JSON(a.out, files)
	}
	for _, f := range files {
		if f.KeepsEdits {
			f.Path += " (later edits kept)"
		}
		a.out.Linef("%-9s  %s", f.Outcome, f.Path)
	}
	return nil
}

func outcomeOf(c model.Change) string {
	switch {
	case c.Before == c.After:
		return "unchanged"
	case !c.After.Exists:
		return "removed"
	}
	return "restored"
}
