package main

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/channel"
)

type explainCommand struct{ *app }

func (a explainCommand) command() *cobra.Command {
	var channel string
	cmd := &cobra.Command{
		Use:   "explain COMMAND...",
		Short: "Say whether a command would run, need approval or be refused, and why",
		Long: `Say what Claude Code's permission rules make of a command, or a channel's policy if you
have set one up. Nothing is run. The exit status and --json are always for the channel.

Put -- before the command, and quote it whole if it has pipes, redirections or globs.`,
		Example: `  refine-tui explain -- git push origin main
  refine-tui explain --channel dev --json -- 'git log | head > notes.txt'`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, errors.New("explain needs a COMMAND"))
			}
			return nil
		},
		RunE: a.inWorkspace(func(w *pipeline.Workspace, args []string) error {
			return a.explain(w.Channels, channel, commandOf(args))
		}),
	}
	cmd.Flags().StringVar(&channel, "channel", "", "the `CHANNEL`, by its id or name")
	cmd.Flags().BoolVar(&a.json, "json", false, "print a JSON object")
	return cmd
}

// commandOf takes one argument as shell text. Of several, each stays one word, unless it is an operator.
func commandOf(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	words := make([]string, len(args))
	for i, arg := range args {
		name, value, assigns := strings.Cut(arg, "=")
		switch {
		case arg != "" && !strings.ContainsAny(arg, " \t\n'\"\\#(){}") && (arg != ";" || i < len(args)-1):
			words[i] = arg
		case assigns && plainWord.MatchString(name):
			words[i] = name + "=" + shellWord(value)
		default:
			words[i] = shellWord(arg)
		}
	}
	return strings.Join(words, " ")
}

func (a explainCommand) explain(channels *channel.Service, channel, command string) error {
	if err := a.checkChannel(channels, channel); err != nil {
		return err
	}
	ruling, err := channels.Explain(channel, command)
	if err != nil {
		return err
	}
	switch {
	case a.json:
		object, err := json.Marshal(model.Ruling{Outcome: ruling.Outcome, Reason: ruling.Reason})
		if err != nil {
			return err
		}
		a.out.Encoded(string(object) + "\n")
	case channel != "" || channels.InUse():
		a.out.Linef("%s: %s", ruling.Outcome, ruling.Reason)
	default:
		host, shell := channels.ExplainForHost(command, ruling)
		a.out.Linef("%s", host)
		a.out.Linef("The exit status and --json answer for run_shell instead, a shell that refine-tui can offer agents.")
		a.out.Linef("That is off here. It %s.", shell)
	}
	if ruling.Outcome != model.Runs {
		return errRefused
	}
	return nil
}
