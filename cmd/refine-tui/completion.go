package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/setup"
	"github.com/refine-tui/refine-tui/themes"
)

// addCompletion completes arguments by their names in each Use line, and flags by theirs, so a new command needs nothing.
func (a *app) addCompletion(root *cobra.Command) {
	runs, channels := a.fromWorkspace(runIDs), a.fromWorkspace(channelNames)
	flags := map[string]cobra.CompletionFunc{
		"run": runs, "channel": channels, "theme": oneOf(themes.Names), "root": anyFolder, "session": anyFolder,
	}
	arguments := map[string]cobra.CompletionFunc{
		"RUN": runs, "HOST": oneOf(setup.Hosts), "DIR": anyFolder, "LOG": anyFile, "PATH": anyFile,
	}
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		for name, complete := range flags {
			if cmd.Flag(name) != nil {
				_ = cmd.RegisterFlagCompletionFunc(name, complete) // fails only for a flag that the root has registered
			}
		}
		cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if complete, ok := arguments[argumentName(cmd.Use, len(args))]; ok {
				return complete(cmd, args, typed)
			}
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
	}

	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"}) // it was added above
	completion.Example = `  source <(refine-tui completion bash)    # in ~/.bashrc; likewise for zsh
  refine-tui completion fish > ~/.config/fish/completions/refine-tui.fish`
}

// argumentName returns what a Use line calls the argument at an index, or "".
func argumentName(use string, index int) string {
	names := strings.Fields(use)[1:]
	if strings.HasSuffix(use, "...") {
		index = min(index, len(names)-1)
	}
	if index >= len(names) {
		return ""
	}
	return strings.Trim(names[index], "[].")
}

func (a *app) fromWorkspace(list func(*pipeline.Workspace) []string) cobra.CompletionFunc {
	return oneOf(func() []string {
		w, err := pipeline.Open(a.options)
		if err != nil {
			return nil // the command will say why
		}
		return list(w)
	})
}

// oneOf offers only names that a shell takes as they are: agents name runs, and bash expands what it is offered.
func oneOf(list func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		names := slices.DeleteFunc(list(), func(name string) bool { return !strings.HasPrefix(name, typed) || !plainWord.MatchString(name) })
		return slices.Compact(slices.Sorted(slices.Values(names))), cobra.ShellCompDirectiveNoFileComp
	}
}

func anyFolder(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

func anyFile(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

// runIDs reads no run, and leaves out what cannot be listed.
func runIDs(w *pipeline.Workspace) (ids []string) {
	refs, _ := w.Project.Refs()
	for _, ref := range refs {
		ids = append(ids, ref.ID)
	}
	return ids
}

func channelNames(w *pipeline.Workspace) []string { return w.Channels.Names() }
