package main

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/pipeline/setup"
	"github.com/refine-tui/refine-tui/themes"
)

type doctorCommand struct{ *app }

func (a doctorCommand) command() *cobra.Command {
	var showsAll bool
	cmd := a.reports(&cobra.Command{
		Use:   "doctor",
		Short: "Say what is set up, and the next step for each gap",
		Long: `Examine the settings, your agents and their logs, the project's skills, the state
folder and the optional parts. Nothing is written, and nothing is sent to a model.

A part is ok, off or broken. Off means optional and not set up. Only a broken
part makes it exit 1.`,
		Example: `  refine-tui doctor
  refine-tui doctor --json | jq -r '.[] | select(.status == "broken") | .next'`,
		Args: asInUse,
		RunE: func(*cobra.Command, []string) error { return a.doctor(showsAll) },
	})
	cmd.Flags().BoolVar(&showsAll, "all", false, "also list the optional parts that you do not use, as --json does")
	return cmd
}

func (a doctorCommand) doctor(showsAll bool) error {
	all, err := setup.Doctor(a.options, themes.Check)
	if err != nil {
		return err
	}
	if a.json {
		err = output.JSON(a.out, all)
	} else {
		a.printDiagnoses(all, showsAll)
	}
	if err == nil && slices.ContainsFunc(all, func(d setup.Diagnosis) bool { return d.Health == setup.Broken }) {
		return errRefused
	}
	return err
}

func (a doctorCommand) printDiagnoses(all []setup.Diagnosis, showsAll bool) {
	var rows [][]string
	unused := 0
	for _, d := range all {
		if d.Unused && !showsAll {
			unused++
			continue
		}
		lines := strings.Split(d.Found, "\n")
		if d.Next != "" {
			lines = append(lines, "→ "+d.Next)
		}
		part := strings.Replace(d.Part, "surface", "skills", 1) // the setting's name, which JSON keeps
		rows = append(rows, []string{string(d.Health), part, lines[0]})
		for _, line := range lines[1:] {
			rows = append(rows, []string{"", "", line})
		}
	}
	a.out.Table(rows)
	if unused > 0 {
		a.out.Linef("%s that you do not use %s left out; --all lists every part.",
			english.Plural(unused, "optional part", ""), english.PluralWord(unused, "is", "are"))
	}
}
