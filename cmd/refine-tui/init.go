package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/pipeline/setup"
)

type initCommand struct{ *app }

func (a initCommand) command() *cobra.Command {
	var undo, yes bool
	cmd := a.reports(&cobra.Command{
		Use:   "init HOST",
		Short: "Let Claude Code or Codex propose changes to its own files",
		Long: `Add refine-tui to an agent's settings, so that it can propose a change where it
would have made one. Nothing else needs this. The change is shown first, and all
else in each file stays as it is.

  claude   the hooks, in .claude/settings.local.json, and the MCP server, in .mcp.json
  codex    the MCP server, in Codex's config.toml, and the Stop hook, in its hooks.json;
           both serve every project

Without a terminal it writes only with --yes, and otherwise exits 1.`,
		Example: `  refine-tui init claude
  refine-tui init codex --yes
  refine-tui init claude --undo`,
		Args: asInUse,
		RunE: func(_ *cobra.Command, args []string) error { return a.wire(args[0], undo, yes) },
	})
	cmd.Flags().BoolVar(&undo, "undo", false, "take out what init added")
	cmd.Flags().BoolVar(&yes, "yes", false, "write without asking")
	return cmd
}

func (a initCommand) wire(host string, undo, yes bool) error {
	wiring, err := setup.PlanWiring(a.options, host, undo)
	if err != nil {
		return err
	}
	if err := a.printWiring(wiring); err != nil {
		return err
	}
	switch {
	case len(wiring.Edits) == 0:
		a.out.Notef("there is nothing to change")
		return nil
	case yes:
	case !isTerminal(os.Stdin) || !isTerminal(os.Stdout):
		a.out.Notef("nothing was written, since there is no terminal to ask at; pass --yes to make this change")
		return errRefused
	case !agrees("Make this change?"):
		a.out.Notef("nothing was written")
		return errRefused
	}
	if err := wiring.Write(); err != nil {
		return err
	}
	if undo {
		a.out.Notef("undone; restart %s for it to take effect", host)
	} else {
		a.out.Notef("written; restart %s, and allow the server “refine” and the hooks if it asks\nTo check: refine-tui doctor", host)
	}
	return nil
}

func (a initCommand) printWiring(wiring setup.Wiring) error {
	if a.json {
		if err := output.JSON(a.out, wiring.Edits); err != nil {
			return err
		}
	} else {
		for _, edit := range wiring.Edits {
			for line := range strings.Lines(edit.Patch) {
				a.out.Linef("%s", strings.TrimRight(line, "\r\n"))
			}
		}
	}
	for _, note := range wiring.Notes {
		a.out.Notef("%s", review.Mask(note))
	}
	return a.out.Flush() // a change that could not be shown is not made
}

func agrees(question string) bool {
	fmt.Fprintf(os.Stderr, "\n%s [y/N] ", question)
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is no
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
