package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/inbox"
)

type statusCommand struct{ *app }

func (a statusCommand) command() *cobra.Command {
	var count, all bool
	cmd := a.reports(&cobra.Command{
		Use:   "status",
		Short: "List what waits for your review",
		Long: `List the project's runs, oldest first. A run is a set of changes that you review
together. Nothing is judged, so with --count it is quick enough for a shell prompt.`,
		Example: `  refine-tui status
  refine-tui status --count
  refine-tui status --all
  refine-tui status --json | jq -r '.[] | select(.state == "waiting") | .run'`,
		Args: asInUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if all {
				return a.statusOfAll(cmd.Context(), count)
			}
			return a.status(count)
		},
	})
	cmd.Flags().BoolVar(&count, "count", false, "print only the number of runs that wait for you")
	cmd.Flags().BoolVar(&all, "all", false, "list what waits in every project, or with --count count it")
	cmd.MarkFlagsMutuallyExclusive("count", "json")
	return cmd
}

// status opens the workspace itself, because inWorkspace would list the runs a second time.
func (a statusCommand) status(count bool) error {
	w, err := pipeline.Open(a.options)
	if err != nil {
		return err
	}
	runs, err := w.Runs.List()
	if err != nil {
		return err
	}
	defer a.noteInterrupted(runs)
	if _, err := os.Stat(cmp.Or(a.options.Session, ".")); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no folder %s; pass --session the one that holds refine/", a.options.Session)
	}

	switch {
	case a.json:
		return output.JSON(a.out, runs)
	case count:
		a.out.Linef("%d", len(slices.DeleteFunc(slices.Clone(runs), func(run model.RunSummary) bool { return !run.State.NeedsPerson() })))
	case len(runs) == 0 && a.options.Session != "":
		a.out.Notef("there are no runs in %s\nPass --session the folder that holds refine/", strings.Join(w.Project.RunDirs(), " or "))
	case len(runs) == 0:
		a.out.Notef("nothing waits for your review. Once you have opened the console here, every change to\n" +
			"an agent file is listed. To see what keeps going wrong, run refine-tui lessons")
	default:
		a.printRuns(runs)
	}
	if !count && !a.json {
		a.printWaitingCards(w.Cards)
	}
	if !count { // a prompt must not wait for the notify command
		a.announceRuns(w.Inbox)
	}
	return nil
}

func (a statusCommand) printWaitingCards(service *cards.Service) {
	cards, err := service.List()
	if open := slices.DeleteFunc(cards, func(card model.Card) bool { return card.State != model.CardOpen }); len(open) > 0 {
		a.out.Linef("%s, the oldest raised %s; see refine-tui cards", english.Plural(len(open), "card waits", "cards wait"), humanize.Time(open[0].RaisedAt))
	}
	if err != nil {
		a.out.Notef("%v", err)
	}
}

func (a statusCommand) announceRuns(service *inbox.Service) {
	if err := service.Announce(); err != nil {
		a.out.Notef("%v", err)
	}
}

func (a statusCommand) printRuns(runs []model.RunSummary) {
	rows := [][]string{{"RUN", "STATE", "PROPOSALS", "UNDECIDED", "CREATED"}}
	for _, run := range runs {
		rows = append(rows, []string{run.ID, string(run.Standing()), strconv.Itoa(run.Proposals), strconv.Itoa(run.Undecided), humanize.Time(run.CreatedAt)})
	}
	a.out.Table(rows)
	for _, run := range runs {
		if run.Kind == model.OnDisk && run.State.NeedsPerson() {
			files := english.Plural(run.Proposals, "agent file has", "agent files have")
			a.out.Linef("%s changed on disk (run %s); run refine-tui to keep or put back", files, run.ID)
		}
		if run.Problem != "" {
			a.out.Notef("%s: %s", run.Dir, run.Problem)
		}
	}
}
