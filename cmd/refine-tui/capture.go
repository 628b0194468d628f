package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/logs"
)

type captureCommand struct{ *app }

func (a captureCommand) command() *cobra.Command {
	return &cobra.Command{
		Use:   "capture",
		Short: "Record one turn, given as JSON on standard input",
		Long:  "Record one turn, given as JSON on standard input, as one line with its secrets masked.",
		Example: `  echo '{"request": "run the tests", "answer": "They pass."}' | refine-tui capture
  refine-tui capture < turn.json`,
		Args: asInUse,
		RunE: func(*cobra.Command, []string) error { return a.capture() },
	}
}

// capture opens the workspace itself, because an agent waits for it and inWorkspace would list the runs.
func (a captureCommand) capture() error {
	w, err := pipeline.Open(a.options)
	if err != nil {
		return err
	}
	input, err := readInput(os.Stdin, "a turn as JSON")
	if err != nil {
		return err
	}
	turn, err := logs.ParseTurn(input)
	if err != nil {
		return err
	}
	return w.Logs.Capture(turn)
}

// maxInput is the limit on standard input, which is that on a line of a log.
const maxInput = 64 << 20

func readInput(in *os.File, what string) (string, error) {
	if isTerminal(in) {
		return "", fmt.Errorf("standard input is a terminal; pipe in %s", what)
	}
	input, err := io.ReadAll(io.LimitReader(in, maxInput+1))
	if len(input) > maxInput {
		return "", fmt.Errorf("standard input is over the limit of %d MiB", maxInput>>20)
	}
	return string(input), err
}
