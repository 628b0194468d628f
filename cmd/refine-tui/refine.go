package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/refine"
)

type refineCommand struct{ *app }

func (a refineCommand) command() *cobra.Command {
	var request refine.Request
	var lesson string
	cmd := a.reports(&cobra.Command{
		Use:   "refine [LOG]",
		Short: "Ask a model to propose fixes from an agent's log",
		Long: `Have a model read an agent's log, by default the project's latest, and propose changes
to your skills and instructions. The proposals are checked, and open in the console.
Without a terminal, or with --json, their verdicts are printed instead.

With --lesson, the model reads every time that the lesson happened: in the project's
logs, or in LOG, which may then be a folder.

It needs a model, which you choose under [model] in the settings. With none it exits 2.
If its output is redirected, it first prints a brief that you can give to any agent.

Ctrl-C cancels. The same command then resumes after the last finished stage.`,
		Example: `  refine-tui refine
  refine-tui refine session.jsonl --deliberate 3
  refine-tui refine --lesson 3f9a1c07`,
		Args: asInUse,
	})
	cmd.RunE = a.inWorkspace(func(w *pipeline.Workspace, args []string) (err error) {
		if slices.Contains(args, "") {
			return errors.New("the path of the log is empty")
		}
		// The brief is for a program to read, so a person at a terminal gets no run and no brief.
		if _, err := w.Refiner.Backend(); refine.IsNoBackend(err) && isTerminal(os.Stdout) {
			return fmt.Errorf("%w.\nTo find and fix repeated mistakes without a model, run refine-tui and press 6", err)
		}
		if !cmd.Flags().Changed("lesson") {
			request.Log = cmp.Or(args...)
		} else if _, err = a.listLessons(w.Lessons, args); err != nil {
			return err
		} else if request.Run, err = w.Lessons.Collect(lesson); err != nil {
			return err
		}
		return a.refine(w, request)
	})
	cmd.Flags().StringVar(&lesson, "lesson", "", "ask about the lesson of this `ID`, with all its evidence")
	cmd.Flags().IntVar(&request.Deliberate, "deliberate", 0, deliberateUsage)
	return cmd
}

func (a refineCommand) refine(w *pipeline.Workspace, request refine.Request) error {
	var ref model.RunRef
	err := a.withProgress(func(ctx context.Context, progress func(model.Progress)) (err error) {
		ref, err = w.Refiner.Refine(ctx, request, progress)
		return err
	})
	if err != nil && ref.ID != "" && !refine.IsNoBackend(err) {
		return fmt.Errorf("%w\nrun %s is kept, and the same command resumes it", err, ref.ID)
	} else if err != nil {
		return a.orByHand(w.Refiner, ref, err)
	}

	run, err := w.Judge.Run(ref)
	if err != nil {
		return err
	}
	if len(run.Items) > 0 && hasTerminal() && !a.json {
		return a.console(w, ref)
	}
	if at := slices.IndexFunc(run.Items, func(item model.Item) bool { return item.Verification.Outcome == model.NotRun }); at >= 0 {
		a.out.Notef("proposal %d was not verified: %s. To try again, run:\n%s",
			at, run.Items[at].Verification.Detail, commandLine(a.options, "verify", ref.ID))
	}
	if a.json {
		a.out.Notef("run %s", ref.ID)
	} else if len(run.Items) > 0 {
		a.out.Linef("Run %s", ref.ID)
	}
	return a.gate(w.Judge, ref)
}

// withProgress does a model's work, which Ctrl-C cancels. On a terminal its progress is one line that updates.
// Elsewhere it is a line for each step.
func (a *app) withProgress(work func(context.Context, func(model.Progress)) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process

	const wrapOff, wrapOn = "\x1b[?7l", "\x1b[?7h"
	updating := isUpdating()
	var last model.Progress
	err := work(ctx, func(p model.Progress) {
		if updating {
			fmt.Fprint(os.Stderr, clearLine, wrapOff, p.Stage, " · ", tokens(p), " · ", visible.Line(p.Doing), wrapOn)
		} else if p.Stage != last.Stage || p.Doing != last.Doing {
			a.out.Notef("%s: %s", p.Stage, visible.Line(p.Doing))
		}
		last = p
	})
	if updating {
		fmt.Fprint(os.Stderr, clearLine)
	}
	if last.TokensIn+last.TokensOut > 0 {
		a.out.Notef("used %s", tokens(last))
	}
	if err != nil && ctx.Err() != nil {
		return errors.New("cancelled")
	}
	return err
}

const clearLine = "\r\x1b[K"

// isUpdating reports whether progress can be one line that updates.
func isUpdating() bool { return isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" }

func tokens(p model.Progress) string {
	return fmt.Sprintf("%s tokens in, %s out", humanize.Comma(int64(p.TokensIn)), humanize.Comma(int64(p.TokensOut)))
}
