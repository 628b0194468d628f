package agent

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// HookEvent is what Claude Code or Codex sends a hook.
type HookEvent struct {
	Name        string `json:"hook_event_name"`
	Session     string `json:"session_id"`
	Transcript  string `json:"transcript_path"`
	Cwd         string `json:"cwd"`
	LastMessage string `json:"last_assistant_message"`
	Tool        string `json:"tool_name"`
	// Input has another shape for each tool.
	Input map[string]any `json:"tool_input"`
}

// GuardedEdit is a direct edit of the surface, which the hook refuses.
type GuardedEdit struct {
	// Target is the file from Root, with links resolved. Transcript is the agent's log.
	Root, Target, Transcript string
}

// ParseHook reads the JSON that a host sends a hook.
func ParseHook(input string) (event HookEvent, err error) {
	if err = store.ParseInput(input, &event); err == nil && event.Name == "" {
		err = errors.New("standard input has no hook_event_name, so it is not the JSON of a hook")
	}
	return event, err
}

// Hook serves a hook, and returns the edit to refuse if there is one.
func (a *Service) Hook(event HookEvent) (*GuardedEdit, error) {
	switch event.Name {
	case "Stop":
		return nil, a.captureLastTurn(event)
	case "PreToolUse":
		return a.guard(event)
	}
	return nil, nil
}

func (a *Service) captureLastTurn(event HookEvent) error {
	if event.Transcript == "" {
		return errors.New("the Stop hook was given no transcript_path")
	}
	turn, err := transcript.LastTurn(a.project.Env.Expand(event.Transcript))
	if errors.Is(err, transcript.ErrNoTurn) {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot capture the last turn of %s: %w", event.Transcript, store.Cause(err))
	}
	turn.Thread = cmp.Or(turn.Thread, event.Session)
	if strings.TrimSpace(event.LastMessage) != "" {
		turn.Answer = event.LastMessage // the transcript may not have it yet
	}
	// Stop fires again for the same turn when another hook makes the agent go on.
	identity := []string{"ts", "thread_ts", "request"}
	if turn.At.IsZero() {
		identity = []string{"thread_ts", "request", "answer"}
	}
	return a.logs.CaptureOnce(turn, identity)
}

// editedPath names, for each tool that writes a file, the argument that says which.
var editedPath = map[string]string{
	"Edit": "file_path", "Write": "file_path", "MultiEdit": "file_path", "NotebookEdit": "notebook_path",
}

func (a *Service) guard(event HookEvent) (*GuardedEdit, error) {
	argument, edits := editedPath[event.Tool]
	if !edits || !a.project.Settings.GuardSurface {
		return nil, nil
	}
	path, _ := event.Input[argument].(string)
	if path == "" {
		return nil, fmt.Errorf("the call of %s has no %s", event.Tool, argument)
	}
	if path = a.project.Env.Expand(path); !filepath.IsAbs(path) {
		path = filepath.Join(cmp.Or(event.Cwd, a.project.Root), path)
	}
	resolved, err := store.Resolve(path)
	if err != nil {
		return nil, fmt.Errorf("cannot tell whether %s is on the surface: %w", path, store.Cause(err))
	}
	surface := gate.NewTree(a.project.Root, a.project.Settings.Surface, nil)
	for _, root := range checkoutsOf(a.project.Root) {
		target, inside := strings.CutPrefix(resolved, strings.TrimSuffix(root, "/")+"/")
		if inside && surface.OnSurface(target) {
			return &GuardedEdit{a.project.Root, target, cmp.Or(event.Transcript, "TRANSCRIPT")}, nil
		}
	}
	return nil, nil
}

// checkoutsOf returns root, and the same folder in each work tree of its repository: an edit there is merged later.
func checkoutsOf(root string) []string {
	checkouts := []string{root}
	if top := git.WorkTree(root); top != "" {
		for _, other := range git.WorkTrees(git.Shared(top)) {
			checkouts = append(checkouts, other+strings.TrimPrefix(root, top))
		}
	}
	return checkouts
}
