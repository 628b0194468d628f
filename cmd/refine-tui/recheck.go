package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/skills"
)

type recheckCommand struct{ *app }

func (a recheckCommand) command() *cobra.Command {
	var request skills.RecheckRequest
	cmd := a.reports(&cobra.Command{
		Use:   "recheck",
		Short: "Find the skills that have gone stale",
		Long: `Check each skill against today's permission rules, files and logs, and against what it
was when you last checked it. No skill is touched.

Exits 1 if there is a finding about the project, but not for one about a personal skill.`,
		Example: `  refine-tui recheck
  refine-tui recheck --channel dev --log trajectories
  refine-tui recheck --json | jq '.[] | select(.rule == "stale-claim")'`,
		Args: asInUse,
		RunE: a.inWorkspace(func(w *pipeline.Workspace, _ []string) error { return a.recheck(w, request) }),
	})
	cmd.Flags().StringVar(&request.Channel, "channel", "", "only the skills of this `CHANNEL`, by its id or name")
	cmd.Flags().StringArrayVar(&request.Logs, "log", nil, "a log or folder of logs at `PATH`, in place of the project's; may be repeated")
	return cmd
}

func (a recheckCommand) recheck(w *pipeline.Workspace, request skills.RecheckRequest) error {
	if err := a.checkChannel(w.Channels, request.Channel); err != nil {
		return err
	}
	request.Warn = func(warning string) { a.out.Notef("%s", warning) }
	concerns, err := w.Rechecker.Recheck(context.Background(), request)
	if model.IsWarning(err) {
		defer a.out.Notef("%v", err)
		err = nil
	}
	switch {
	case err != nil && len(concerns) == 0:
		return err
	case a.json:
		err = cmp.Or(output.JSON(a.out, concerns), err)
	case len(concerns) == 0:
		a.out.Linef("No findings.")
	default:
		a.printConcerns(w.Project, concerns)
	}
	if err == nil && failProject(concerns) {
		return errRefused
	}
	return err
}

func failProject(concerns []model.Concern) bool {
	return slices.ContainsFunc(concerns, func(c model.Concern) bool { return !c.Personal })
}

// printConcerns prints what matters most first, and folds the routine concerns into a line.
func (a recheckCommand) printConcerns(p *project.Project, concerns []model.Concern) {
	pressing, routine := model.RankConcerns(concerns)
	for _, c := range pressing {
		a.printConcern(p, c)
	}
	if len(routine) > 0 {
		a.out.Linef("Not urgent: %s. Add --json to list them.", model.CountConcerns(routine))
	}
	a.out.Notef("to edit or delete a skill, or mark it as checked, run refine-tui and press 4")
	if !failProject(concerns) {
		a.out.Notef("these are all about your personal skills, so the project's check passes")
	} else if !failProject(pressing) {
		a.out.Notef("nothing is known to be wrong in the project, but a finding that is not urgent also makes the exit status 1")
	}
}

func (a recheckCommand) printConcern(p *project.Project, c model.Concern) {
	place := func(path string, line int) string {
		if path = shortPath(p, path); line > 0 {
			return fmt.Sprint(path, ":", line)
		}
		return path
	}
	title := c.Title()
	if c.Personal {
		title += " (personal)"
	}
	a.out.Linef("%s: %s: %s", place(c.Path, c.Line), title, c.Detail)
	for _, t := range c.Turns {
		a.out.Linef("    seen in %s", place(t.File, t.Line))
	}
	if c.Diff == nil {
		return
	}
	for _, l := range slices.Concat(c.Diff.Hunks...) {
		if l.IsAdded() {
			a.out.Linef("    +%s", l.Text)
		} else if l.IsRemoved() {
			a.out.Linef("    -%s", l.Text)
		}
	}
}
