package main

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/themes"
)

const helpGroup = "Try it, and get help"

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "refine-tui",
		Short: "Find your coding agent's repeated mistakes, and review every change to its instructions",
		Long: `refine-tui finds the mistakes that your coding agent keeps making, and has you
review every change to the files that tell it what to do and what it may do.

Run it in a project, with no command, to open the console. It needs no set-up and
no model. Only a person at the console can apply a change, and each can be undone.

Exit status: 0 fine, 1 something was refused or found, 2 could not run.`,
		Example: `  refine-tui            # open the console in this project
  refine-tui lessons    # list what keeps going wrong here
  refine-tui demo       # try it on an example project`,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("debug") {
				if err := a.startDebugging(); err != nil {
					return err
				}
			}
			return themes.Check(a.theme)
		},
	}
	// Cobra's own flag would need a template for this wording. Running any template makes the linker
	// keep every exported method, which adds megabytes to the program.
	wantsVersion := root.Flags().BoolP("version", "v", false, "print the version")
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if *wantsVersion {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "refine-tui", version())
			return err
		}
		return a.inWorkspace(a.consoleAtOldest)(cmd, args)
	}
	root.SetFlagErrorFunc(usageError)

	flags := root.PersistentFlags()
	flags.StringVar(&a.options.Root, "root", "", "the project's `DIR` (default: the git work tree that you are in, else the current folder)")
	flags.StringVar(&a.options.Session, "session", "", "read proposals from this `DIR`, which is one run or holds refine/ (default: found for the project)")
	flags.StringVar(&a.options.Config, "config", "", "the settings `FILE` (default: $XDG_CONFIG_HOME/refine-tui/config.toml)")
	flags.StringVar(&a.options.Policies, "policies", "", "read channels from this policy `FILE` too")
	flags.StringVar(&a.theme, "theme", "", "the `NAME` of the console's colours: "+strings.Join(themes.Names(), ", "))
	flags.StringVar(&a.debug, "debug", "", "write a log for a bug report to `FILE`, with secrets masked")

	addGroup(root, "Find and fix repeated mistakes",
		lessonsCommand{a}, logsCommand{a}, refineCommand{a})
	addGroup(root, "Review and undo changes",
		statusCommand{a}, applyCommand{a}, showCommand{a}, historyCommand{a}, rollbackCommand{a})
	addGroup(root, "Check a branch, a pull request or a plugin",
		checkCommand{a}, reviewCommand{a})
	addGroup(root, "Keep skills true",
		skillsCommand{a}, recheckCommand{a}, explainCommand{a})
	addGroup(root, "Share skills with a team",
		flagCommand{a}, cardsCommand{a}, statsCommand{a})
	addGroup(root, "Script the stages of refine",
		collectCommand{a}, proposeCommand{a}, gateCommand{a}, verifyCommand{a})
	addGroup(root, "Connect your agent",
		initCommand{a}, hookCommand{a}, mcpCommand{a}, captureCommand{a})
	addGroup(root, helpGroup,
		demoCommand{a}, doctorCommand{a})
	root.SetHelpCommandGroupID(helpGroup)
	root.SetCompletionCommandGroupID(helpGroup)
	root.AddCommand(a.crashedCommand())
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
