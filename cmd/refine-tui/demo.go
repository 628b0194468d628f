package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/setup"
)

type demoCommand struct{ *app }

func (a demoCommand) command() *cobra.Command {
	return &cobra.Command{
		Use:   "demo [DIR]",
		Short: "Try the console on an example project",
		Long: `Build a small web shop with skills, agents and runs, and open the console on it.
The demo has its own state and settings, and touches none of yours.

With no DIR it is removed when you quit. DIR must be new or empty, or hold an
earlier demo, which is opened as you left it.`,
		Example: `  refine-tui demo
  refine-tui demo /tmp/shop --theme light`,
		Args: asInUse,
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case a.options.Root != "" || a.options.Session != "":
				return errors.New("the demo has its own root and session; leave out --root and --session")
			case len(args) == 0:
				return a.temporaryDemo()
			}
			return a.keptDemo(args[0])
		},
	}
}

func (a demoCommand) temporaryDemo() error {
	if !hasTerminal() {
		return errors.New("the demo needs a terminal. To build it without opening it, name a folder: refine-tui demo DIR")
	}
	dir, err := os.MkdirTemp("", "refine-tui-demo-")
	if err != nil {
		return fmt.Errorf("cannot make a folder for the demo: %w", err)
	}
	options, err := setup.Demo(dir)
	if err == nil {
		err = a.consoleOnDemo(options)
	}
	return errors.Join(err, os.RemoveAll(dir))
}

func (a demoCommand) keptDemo(dir string) error {
	options, err := setup.Demo(dir)
	if err == nil && hasTerminal() {
		err = a.consoleOnDemo(options)
	}
	if err != nil {
		return err
	}
	var env strings.Builder
	for _, name := range []string{"HOME", "TMPDIR", "XDG_STATE_HOME"} {
		fmt.Fprintf(&env, "%s=%s ", name, shellWord(options.Getenv(name)))
	}
	a.out.Notef("the demo is in %s. To open it in a terminal, or to try another command on it:\n%s\n%s%s",
		dir, commandLine(project.Options{}, "demo", dir), env.String(), commandLine(options, "status"))
	return nil
}

func (a demoCommand) consoleOnDemo(options project.Options) error {
	options.Config = cmp.Or(a.options.Config, options.Config)
	w, err := pipeline.Open(options)
	if err != nil {
		return err
	}
	return a.console(w, model.RunRef{})
}
