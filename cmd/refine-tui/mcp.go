package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/pipeline"
)

type mcpCommand struct{ *app }

func (a mcpCommand) command() *cobra.Command {
	var channel, thread string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve an agent the tools flag_skill, propose_change, load_skill and run_shell",
		Long: `Serve an agent the tools flag_skill, propose_change and load_skill, over MCP on standard input and output.
Where the channel has run_shell = true, it also gets run_shell, which runs commands in a sandbox.
The agent's host starts it. No tool writes a skill or acts on a card.`,
		Example: `  claude mcp add refine -- refine-tui mcp
  codex mcp add refine -- refine-tui mcp --channel dev`,
		Args: asInUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.options.AgentDir = "."
			w, err := pipeline.Open(a.options)
			if err != nil {
				return err
			}
			if err := a.checkChannel(w.Channels, channel); err != nil {
				return err
			}
			if isTerminal(os.Stdin) {
				a.out.Notef("waiting for an MCP client on standard input; an agent's host should start this command. Ctrl-C quits")
			}
			// A running command is stopped, and its tree put in order, before the server ends.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
			defer stop()
			return w.Agent.ServeMCP(ctx, channel, thread, os.Stdin, os.Stdout)
		},
	}
	cmd.Flags().StringVar(&channel, "channel", "", "the id or `NAME` of the channel whose skills load (default: default)")
	cmd.Flags().StringVar(&thread, "thread", "", "the `ID` of the agent's thread (default: the one that its host names)")
	return cmd
}
