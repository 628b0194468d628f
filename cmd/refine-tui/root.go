package main

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/themes"
)

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "refine-tui",
		Short: "Review, apply and roll back the changes that agents propose to their own skills",
		Long: `Review, apply and roll back the changes that agents propose to their own skills.

With no command, refine-tui opens the console on the oldest run that needs a
decision, or else on the Inbox of all your projects. Only a person at the
console can apply a proposal.

Exit status: 0 fine, 1 something was refused or found, 2 could not run.`,
		Example: `  refine-tui demo    # try it on an example project
  refine-tui         # review what waits for this project
  refine-tui --root ~/src/shop --session ~/agent-sessions/shop`,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return themes.Check(a.theme) },
	}
	// Cobra's own flag would need a template for this wording. Running any template makes the linker
	// keep every exported method, which adds megabytes to the program.
	wantsVersion := root.Flags().BoolP("version", "v", false, "version for refine-tui")
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if *wantsVersion {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "refine-tui", version())
			return err
		}
		return a.inWorkspace(a.consoleAtOldest)(cmd, args)
	}
	root.SetFlagErrorFunc(usageError)

	flags := root.PersistentFlags()
	flags.StringVar(&a.options.Root, "root", "", "the `DIR` that proposals change (default: the git work tree, else the current folder)")
	flags.StringVar(&a.options.Session, "session", "", "the `DIR` that holds refine/, or refine/ itself, or one run (default: ours and Orphus's for the root)")
	flags.StringVar(&a.options.Config, "config", "", "the settings `FILE` (default: $XDG_CONFIG_HOME/refine-tui/config.toml)")
	flags.StringVar(&a.options.Policies, "policies", "", "a shmobster policy `FILE` to read channels from")
	flags.StringVar(&a.theme, "theme", "", "the `NAME` of the console's colours: "+strings.Join(themes.Names(), ", "))

	addGroup(root, "Get started",
		demoCommand{a}, initCommand{a}, doctorCommand{a})
	addGroup(root, "Review changes",
		statusCommand{a}, showCommand{a}, applyCommand{a}, checkCommand{a}, reviewCommand{a}, rollbackCommand{a}, historyCommand{a})
	addGroup(root, "Make proposals from a log",
		refineCommand{a}, collectCommand{a}, proposeCommand{a}, gateCommand{a}, verifyCommand{a})
	addGroup(root, "Learn from agents' work",
		lessonsCommand{a}, logsCommand{a}, flagCommand{a}, cardsCommand{a}, skillsCommand{a}, recheckCommand{a}, explainCommand{a}, statsCommand{a})
	addGroup(root, "Serve an agent",
		hookCommand{a}, mcpCommand{a}, captureCommand{a})
	a.addCompletion(root)
	return root
}

// addGroup adds commands, which the help lists under a title.
func addGroup(root *cobra.Command, title string, commands ...interface{ command() *cobra.Command }) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, c := range commands {
		cmd := c.command()
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// version is the module's version, which go build takes from git.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

// asInUse takes the arguments that a command's Use line names. Those in brackets are optional.
func asInUse(cmd *cobra.Command, args []string) error {
	names := strings.Fields(cmd.Use)[1:]
	switch {
	case len(args) > len(names):
		return usageError(cmd, fmt.Errorf("“%s” is one argument too many", args[len(names)]))
	case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
		return usageError(cmd, fmt.Errorf("%s needs a %s", cmd.Name(), names[len(args)]))
	}
	return nil
}

// reports gives a command the flag --json.
func (a *app) reports(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.json, "json", false, "print a JSON array")
	return cmd
}
