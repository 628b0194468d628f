package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/agent"
)

const hookName = "hook"

type hookCommand struct{ *app }

func (a hookCommand) command() *cobra.Command {
	return &cobra.Command{
		Use:   hookName,
		Short: "Serve the hooks of Claude Code and Codex",
		Long: `Serve a hook of Claude Code or Codex, whose JSON is on standard input.

Stop captures the last turn. With guard_surface = true under [hook] in the
settings, PreToolUse refuses a direct edit of a skill, an agent or a command.

A failure exits 1, never 2, which would block the agent.`,
		Example: `  # In .claude/settings.json:
  {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "refine-tui hook"}]}]}}`,
		Args: asInUse,
		RunE: func(*cobra.Command, []string) error { return neverCrashing(a.hook) },
	}
}

// isHook reports whether args ask for the hook. An unknown flag before its name leaves cmd at the root.
func isHook(cmd *cobra.Command, args []string) bool {
	return cmd.Name() == hookName || !cmd.HasParent() && slices.Contains(args, hookName)
}

// neverCrashing keeps the Go runtime from exiting 2. A panic becomes an error, and what cannot be recovered a signal.
func neverCrashing(do func() error) (err error) {
	debug.SetTraceback("crash")
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the hook met a fault of its own: %v\n%s", cause, debug.Stack())
		}
	}()
	return do()
}

func (a hookCommand) hook() error {
	input, err := readInput(os.Stdin, "the JSON of a hook")
	if err != nil {
		return err
	}
	event, err := agent.ParseHook(input)
	if err != nil {
		return err
	}
	a.options.AgentDir = cmp.Or(event.Cwd, ".")
	w, err := pipeline.Open(a.options)
	if err != nil {
		return err
	}
	edit, err := w.Agent.Hook(event)
	if edit == nil {
		return err
	}
	answer, err := json.Marshal(map[string]map[string]string{"hookSpecificOutput": {
		"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": a.howToPropose(*edit),
	}})
	a.out.Raw(string(answer) + "\n")
	return err
}

func (a hookCommand) howToPropose(edit agent.GuardedEdit) string {
	options := a.options
	options.Root = edit.Root               // the agent's shell may be anywhere
	target, _ := json.Marshal(edit.Target) // any string can be encoded
	return fmt.Sprintf(`%s changes only after a person has reviewed the change. Do not write it by other means; propose it instead.
If you have the refine-tui tool propose_change, call it with this path, why, old_text and new_text. If not:
1. Choose a short name for RUN, and run: %s
2. Write this JSON to a FILE outside the project:
{"proposals": [{"targetPath": %s, "diff": "a unified diff", "justification": "what went wrong, and why this helps", "evidence": [{"source": "session transcript", "locator": "lines 3-4"}]}]}
The locator names the lines of that log that show it.
3. Run: %s
4. Tell the user that a proposal waits in refine-tui.`,
		edit.Target, commandLine(options, "collect", "RUN", "--log", edit.Transcript), target, commandLine(options, "propose", "RUN", "--from", "FILE"))
}
