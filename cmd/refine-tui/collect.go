package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/refine"
)

type collectCommand struct{ *app }

func (a collectCommand) command() *cobra.Command {
	var request refine.CollectRequest
	cmd := a.reports(&cobra.Command{
		Use:   "collect RUN",
		Short: "List a run's evidence, each source as present or missing",
		Long: `Write the evidence manifest of a run, making the run if there is none.

A Claude Code session brings its subagents' logs. An Orphus session brings the
artifacts and logs of the subagent run RUN, its context accounting and its rooms.`,
		Example: `  refine-tui collect 7c41e9a2    # an Orphus subagent run of this project
  refine-tui collect flaky-tests --log session.jsonl --suite unit=test.log`,
		Args: asInUse,
		RunE: a.inWorkspace(func(w *pipeline.Workspace, args []string) error {
			request.Run = args[0]
			return a.collect(w.Project, w.Collector, request)
		}),
	})
	flags := cmd.Flags()
	flags.StringArrayVar(&request.Logs, "log", nil, "an agent's log `FILE`; the first is the session transcript")
	flags.Func("artifact", "what an agent produced, as `NAME=PATH`", addNamedPath(&request.Artifacts))
	flags.Func("room", "the export of a room, as `NAME=PATH`", addNamedPath(&request.Rooms))
	flags.Func("suite", "the output of a test suite, as `NAME=PATH`", addNamedPath(&request.Suites))
	return cmd
}

func addNamedPath(list *[]refine.NamedPath) func(string) error {
	return func(value string) error {
		name, path, _ := strings.Cut(value, "=")
		if name = strings.TrimSpace(name); name == "" || path == "" {
			return errors.New("write it as NAME=PATH")
		}
		*list = append(*list, refine.NamedPath{Name: name, Path: path})
		return nil
	}
}

// collectedSource is an entry of collect --json.
type collectedSource struct {
	Run     string `json:"run"`
	Present bool   `json:"present"`
	model.Source
}

func (a collectCommand) collect(p *project.Project, collector *refine.Collector, request refine.CollectRequest) error {
	ref, manifest, err := collector.Collect(request)
	if err != nil {
		return err
	}
	var sources []collectedSource
	rows := [][]string{{"SOURCE", "SIZE", "WHERE"}}
	for i, s := range slices.Concat(manifest.Present, manifest.Missing) {
		present := i < len(manifest.Present)
		sources = append(sources, collectedSource{ref.ID, present, s})
		if where := p.Abbreviate(s.Path); s.Closed {
			rows = append(rows, []string{s.Label, "not read", where + ": it is outside the project and its logs; name it to have it read"})
		} else if present {
			rows = append(rows, []string{s.Label, humanize.Bytes(uint64(*s.Bytes)), where})
		} else {
			rows = append(rows, []string{s.Label, "missing", strings.TrimPrefix(where+": "+s.Reason, ": ")})
		}
	}
	if a.json {
		return output.JSON(a.out, sources)
	}
	a.out.Table(rows)
	a.out.Notef("run %s: %d present, %d missing, in %s", ref.ID, len(manifest.Present), len(manifest.Missing), p.Abbreviate(ref.Dir))
	return nil
}
