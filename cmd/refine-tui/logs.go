package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/ui"
)

type logsCommand struct{ *app }

func (a logsCommand) command() *cobra.Command {
	var filter string
	var count bool
	cmd := &cobra.Command{
		Use:   "logs [PATH]...",
		Short: "Browse agents' logs, turn by turn",
		Long: `Browse the logs of Claude Code, Codex and other agents. A turn is one request of yours
and all that the agent did about it. A PATH is a file or a folder. Without one, the
project's logs are found where each agent keeps them.

A turn matches a filter when all its terms hold. A leading - means “not”.
  WORD, "TWO WORDS"        in the request, the answer or a step, in any case
  is:WHAT                  ran, failed, denied, blocked, parked, unknown, problem or lesson
  tool:, skill:, channel:, thread:
  since:, until:           2026-10-01, 2026-10-01T09:30, 09:30, today, 2h, 7d`,
		Example: `  refine-tui logs
  refine-tui logs --filter 'is:lesson since:7d' | less
  refine-tui logs session.jsonl --filter 'is:failed tool:bash -grep' --json`,
		RunE: a.inWorkspace(func(w *pipeline.Workspace, paths []string) error {
			switch {
			case count:
				return a.countTurns(w.Logs, paths, filter)
			case a.json:
				scan, err := w.Logs.EachRecord(paths, filter, a.printRecord)
				return a.reportScan(w.Logs, scan, err)
			case hasTerminal():
				return a.browseLogs(w, paths, filter)
			}
			scan, err := w.Logs.EachRow(paths, filter, a.printTurn)
			return a.reportScan(w.Logs, scan, err)
		}),
	}
	cmd.Flags().StringVar(&filter, "filter", "", "keep the turns that match `QUERY`")
	cmd.Flags().BoolVar(&a.json, "json", false, "print a turn a line, in the capture format plus file and line")
	cmd.Flags().BoolVar(&count, "count", false, "print only the number of turns")
	cmd.MarkFlagsMutuallyExclusive("count", "json")
	return cmd
}

func (a logsCommand) browseLogs(w *pipeline.Workspace, paths []string, filter string) error {
	if err := logs.CheckFilter(filter); err != nil {
		return fmt.Errorf("bad filter %w", err)
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return err
		}
	}
	return a.openConsole(ui.Options{Workspace: w, Screen: "Logs", Logs: paths, Filter: filter})
}

func (a logsCommand) countTurns(service *logs.Service, paths []string, filter string) error {
	scan, err := service.CountTurns(paths, filter)
	if err == nil || scan.Matches > 0 {
		a.out.Linef("%d", scan.Matches)
	}
	return a.reportScan(service, scan, err)
}

// printRecord prints a line of JSON, and reports whether anyone still reads.
func (a logsCommand) printRecord(line []byte) bool {
	a.out.Encoded(string(line) + "\n")
	return a.out.Flush() == nil
}

func (a logsCommand) printTurn(t model.Turn) bool {
	at := "-"
	if !t.At.IsZero() {
		at = t.At.Local().Format(time.DateTime)
	}
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	row := []string{fmt.Sprintf("%-19s  %-11s  %s:%d  [%s]  %s", at, t.Channel, t.File, t.Line, tally(t.Steps), oneLine(t.Request))}
	for _, lesson := range t.Lessons {
		row = append(row, oneLine(lesson.Detail))
	}
	a.out.Linef("%s", strings.TrimSpace(strings.Join(row, "  Lesson: ")))
	return a.out.Flush() == nil
}

// tally counts steps by what came of them, as in "3 ran, 1 failed".
func tally(steps []model.Step) string {
	counts := map[model.Disposition]int{}
	for _, step := range steps {
		counts[step.Disposition.Kind()]++
	}
	var parts []string
	for _, kind := range []model.Disposition{model.Ran, model.Failed, model.Denied, model.Blocked, model.Parked, model.Unknown} {
		if counts[kind] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no steps")
}

func (a logsCommand) reportScan(service *logs.Service, scan logs.Scan, err error) error {
	if scan.Files == 0 && err == nil {
		a.out.Notef("found no logs in:\n%s", strings.Join(service.Describe(scan.Looked), "\n"))
	}
	a.noteSkipped(scan.Skipped)
	return err
}

func (a *app) noteSkipped(skipped model.Skips) {
	if skipped.Count == 0 {
		return
	}
	note := []string{"skipped " + english.Plural(skipped.Count, "line", "") + " that could not be read:"}
	for _, l := range skipped.First {
		note = append(note, fmt.Sprintf("%s:%d: %s", l.File, l.Line, l.Reason))
	}
	if more := skipped.Count - len(skipped.First); more > 0 {
		note = append(note, fmt.Sprintf("and %d more", more))
	}
	a.out.Notef("%s", strings.Join(note, "\n"))
}
