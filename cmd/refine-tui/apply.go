package main

import (
	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
)

type applyCommand struct{ *app }

func (a applyCommand) command() *cobra.Command {
	return &cobra.Command{
		Use:   "apply RUN",
		Short: "Open the console at a run, to review and apply it",
		Long: `Open the console at a run, which refine-tui status names. Read every proposal, then
press A to list what will be written and Y to write it. No flag applies a run without that.`,
		Example: "  refine-tui apply 7c41e9a2",
		Args:    asInUse,
		RunE:    a.onRun(func(w *pipeline.Workspace, ref model.RunRef, _ []string) error { return a.console(w, ref) }),
	}
}
