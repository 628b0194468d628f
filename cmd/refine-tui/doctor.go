package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/pipeline/setup"
	"github.com/refine-tui/refine-tui/themes"
)

type doctorCommand struct{ *app }

func (a doctorCommand) command() *cobra.Command {
	return a.reports(&cobra.Command{
		Use:   "doctor",
		Short: "Say what is set up, and the next step for each gap",
		Long: `Examine the settings, hosts, logs, surface, runs, state, channels, model,
catalog, gh and sandbox. Nothing is written, and nothing is sent to a model.

A part is ok, off or broken. Off means optional and not set up. Only a broken
part makes it exit 1.`,
		Example: `  refine-tui doctor
  refine-tui doctor --json | jq -r '.[] | select(.status == "broken") | .next'`,
		Args: asInUse,
		RunE: func(*cobra.Command, []string) error { return a.doctor() },
	})
}

func (a doctorCommand) doctor() error {
	all, err := setup.Doctor(a.options, themes.Check)
	if err != nil {
		return err
	}
	if a.json {
		err = output.JSON(a.out, all)
	} else {
		a.printDiagnoses(all)
	}
	if err == nil && slices.ContainsFunc(all, func(d setup.Diagnosis) bool { return d.Health == setup.Broken }) {
		return errRefused
	}
	return err
}

func (a doctorCommand) printDiagnoses(all []setup.Diagnosis) {
	var rows [][]string
	for _, d := range all {
		lines := strings.Split(d.Found, "\n")
		if d.Next != "" {
			lines = append(lines, "→ "+d.Next)
		}
		rows = append(rows, []string{string(d.Health), d.Part, lines[0]})
		for _, line := range lines[1:] {
			rows = append(rows, []string{"", "", line})
		}
	}
	a.out.Table(rows)
}
