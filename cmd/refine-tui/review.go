package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/branch"
)

type reviewCommand struct{ *app }

func (a reviewCommand) command() *cobra.Command {
	var compared branch.Range
	var pull string
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Open a branch, a pull request or two folders in the console",
		Long: `Open in the console the changes that check judges. Decide on each file, then press A
to see the report and Y to have it: printed when you quit, or with --pr posted as a
comment. It never approves a pull request, and writes nothing in the work tree.`,
		Example: `  refine-tui review --base main --head origin/new-skill
  refine-tui review --pr 128
  refine-tui review --base ./plugin-1.2 --head ./plugin-1.3`,
		Args: asInUse,
	}
	cmd.RunE = a.inWorkspace(func(w *pipeline.Workspace, _ []string) error {
		if err := checkRange(cmd); err != nil {
			return err
		}
		if !hasTerminal() {
			return errors.New("review needs a terminal. In a script, use refine-tui check")
		}
		run, unread, err := w.Branches.Open(cmd.Context(), compared, pull)
		if err != nil {
			return err
		}
		if run.ID == "" {
			a.out.Raw(unread.Text())
			return nil
		}
		err = a.console(w, run)
		for _, submodule := range unread.Files {
			a.out.Notef("the submodule %s has changed too, and was not read", submodule.Path)
		}
		if report := w.Branches.Given(); report != nil {
			a.out.Raw(report.Text)
			if report.Pull != "" {
				a.out.Notef("this is posted as a comment on %s", report.Pull)
			} else {
				a.out.Notef("this is saved as %s", report.File)
			}
		}
		return err
	})
	addRange(cmd, &compared)
	cmd.Flags().StringVar(&pull, "pr", "", "the pull request `N`, by its number or its address; needs gh")
	cmd.MarkFlagsMutuallyExclusive("pr", "base")
	cmd.MarkFlagsMutuallyExclusive("pr", "head")
	return cmd
}
