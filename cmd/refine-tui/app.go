package main

import (
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// app is what the commands share: the common flags, the output, and the way into the workspace.
type app struct {
	options project.Options
	theme   string
	debug   string
	json    bool
	out     *output.Printer
}

// inWorkspace makes a command of do. Interrupted runs are named afterwards, so that one just rolled back is not.
func (a *app) inWorkspace(do func(w *pipeline.Workspace, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		w, err := pipeline.Open(a.options)
		if err != nil {
			return err
		}
		err = do(w, args)
		a.noteInterrupted(w.Runs.Interrupted())
		return err
	}
}

// onRun makes a command of do, whose first argument names a run. It passes the others on.
func (a *app) onRun(do func(w *pipeline.Workspace, ref model.RunRef, rest []string) error) func(*cobra.Command, []string) error {
	return a.inWorkspace(func(w *pipeline.Workspace, args []string) error {
		ref, err := w.Runs.Find(args[0])
		if err != nil {
			return err
		}
		return do(w, ref, args[1:])
	})
}

func (a *app) noteInterrupted(runs []model.RunSummary) {
	for _, run := range runs {
		if run.State == model.RunInterrupted {
			a.out.Notef("a write of run %s was interrupted, so its files may be half changed. To put them back, run:\n%s",
				run.ID, commandLine(a.options, "rollback", run.ID))
		}
	}
}

// commandLine spells out a command on the workspace that options name, ready to paste into a shell.
func commandLine(options project.Options, args ...string) string {
	for _, flag := range [][]string{{"--root", options.Root}, {"--session", options.Session}, {"--config", options.Config}, {"--policies", options.Policies}} {
		if flag[1] != "" {
			args = append(args, flag...)
		}
	}
	line := []string{"refine-tui"}
	for _, arg := range args {
		line = append(line, shellWord(arg))
	}
	return strings.Join(line, " ")
}

var plainWord = regexp.MustCompile(`^[\w./:@%+,-]+$`)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
