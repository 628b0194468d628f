package main

import (
	"context"
	"errors"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
)

type statsCommand struct{ *app }

func (a statsCommand) command() *cobra.Command {
	return a.reports(&cobra.Command{
		Use:   "stats",
		Short: "Count how many suggested skills were drafted, merged and used",
		Long:  "Count the turns in the project's logs, the cards that were raised, and how far each card got.\nA captured call of run_shell or load_skill, which logs lists, is not a turn.",
		Example: `  refine-tui stats
  refine-tui stats --json | jq '.[] | select(.stage == "unanswered") | .count'`,
		Args: asInUse,
		RunE: a.inWorkspace(func(w *pipeline.Workspace, _ []string) error {
			a.refreshOffline(w)
			stages, err := w.Skills.Funnel(context.Background())
			switch {
			case stages == nil:
				return err
			case a.json:
				return errors.Join(output.JSON(a.out, stages), err)
			case stages[1].Count == 0 && !w.Channels.InUse():
				a.out.Linef("%s in this project's logs.", english.Plural(stages[0].Count, "turn", ""))
				a.out.Notef("for the uses of each skill, run refine-tui skills; for repeated mistakes, refine-tui lessons")
			default:
				a.printFunnel(stages)
			}
			return err
		}),
	})
}

// printFunnel draws the cards to scale. Turns get no bar, as beside theirs the others would all look alike.
func (a statsCommand) printFunnel(stages []model.FunnelStage) {
	const width = 30
	turns, flags := stages[0], max(stages[1].Count, width/3)
	rows := [][]string{{turns.Stage, humanize.Comma(int64(turns.Count))}}
	for _, s := range stages[1:] {
		rows = append(rows, []string{s.Stage, humanize.Comma(int64(s.Count)), strings.Repeat("█", (s.Count*width+flags-1)/flags)})
	}
	a.out.Table(rows)
}
