package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/pipeline/branch"
)

type checkCommand struct{ *app }

func (a checkCommand) command() *cobra.Command {
	var compared branch.Range
	var format, failOn string
	cmd := a.reports(&cobra.Command{
		Use:   "check",
		Short: "Judge the changed agent files, before a commit or in CI",
		Long: `Judge the agent files that have changed since the merge base: by default, the work
tree against HEAD, less what git ignores. A REF is a git revision or a folder.
Nothing is written, and nothing in the change is run. Exits 1 for a flaw or a gain of power.`,
		Example: `  refine-tui check
  refine-tui check --staged
  refine-tui check --base origin/main --head HEAD --format github`,
		Args: asInUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			level := slices.Index([]string{"flaw", "power", "reserved", "warning"}, failOn)
			switch {
			case level < 0:
				return usageError(cmd, fmt.Errorf("--fail-on takes flaw, power, reserved or warning, not “%s”", failOn))
			case !slices.Contains([]string{"text", "github", "markdown"}, format):
				return usageError(cmd, fmt.Errorf("--format takes text, github or markdown, not “%s”", format))
			}
			if err := checkRange(cmd); err != nil {
				return err
			}
			result, err := branch.Check(cmd.Context(), a.options, compared)
			if err != nil {
				return errors.New(branch.Inert(err.Error())) // it can name a branch or a file of the change
			}
			if format == "text" && !a.json && !compared.Staged {
				defer a.pointToReview(compared, result)
			}
			return a.print(result, format, branch.Level(level))
		},
	})
	addRange(cmd, &compared)
	cmd.Flags().BoolVar(&compared.Staged, "staged", false, "judge the index, in place of the work tree")
	cmd.Flags().StringVar(&format, "format", "text", "the `FORMAT` of the report: text, github or markdown")
	cmd.Flags().StringVar(&failOn, "fail-on", "power", "the mildest `LEVEL` that exits 1: flaw, power, reserved or warning")
	cmd.MarkFlagsMutuallyExclusive("staged", "head")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	return cmd
}

func (a checkCommand) print(result branch.Result, format string, failOn branch.Level) error {
	switch {
	case a.json:
		encoded, err := output.Array(result.Files)
		if err != nil {
			return err
		}
		a.out.Encoded(branch.InertJSON(encoded))
	case format == "markdown":
		a.out.Raw(result.Markdown())
	case format == "github":
		a.out.Raw(result.Annotations(failOn) + result.Text())
	default:
		a.out.Raw(result.Text())
	}
	if result.Reaches(failOn) {
		return errRefused
	}
	return nil
}

// pointToReview repeats no REF, since that would need quoting for a shell and for a CI log.
func (a checkCommand) pointToReview(compared branch.Range, result branch.Result) {
	switch {
	case compared.Base == "" && compared.Head == "":
		a.out.Notef("to review a branch in the console, run refine-tui review --head BRANCH")
	case len(result.Files) > 0:
		a.out.Notef("to read these changes in the console, run refine-tui review with the same --base and --head")
	}
}

func addRange(cmd *cobra.Command, r *branch.Range) {
	cmd.Flags().StringVar(&r.Base, "base", "", "the `REF` to compare with (default: HEAD)")
	cmd.Flags().StringVar(&r.Head, "head", "", "the `REF` that has the changes (default: the work tree)")
}

// checkRange refuses an empty value, which an unset variable in a workflow gives, and which would find no changes.
func checkRange(cmd *cobra.Command) error {
	for _, name := range []string{"base", "head", "pr"} {
		if flag := cmd.Flag(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			return usageError(cmd, fmt.Errorf("--%s is empty", name))
		}
	}
	return nil
}
