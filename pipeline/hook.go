package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// hookEvent is what Claude Code sends a hook.
type hookEvent struct {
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

// Hook serves one of Claude Code's hooks, given its JSON, and returns the edit to refuse if there is one.
// Unless o names a root, it is the one that the agent works in.
func Hook(o Options, input string) (*GuardedEdit, error) {
	var event hookEvent
	if err := parseInput(input, &event); err != nil {
		return nil, err
	}
	if event.Name == "" {
		return nil, errors.New("standard input has no hook_event_name, so it is not the JSON of a Claude Code hook")
	}
	if o.Root == "" && event.Cwd != "" {
		o.Root = workTreeOf(event.Cwd)
	}
	w, err := Open(o)
	if err != nil {
		return nil, err
	}
	switch event.Name {
	case "Stop":
		return nil, w.captureLastTurn(event)
	case "PreToolUse":
		return w.guard(event)
	}
	return nil, nil
}

func (w *Workspace) captureLastTurn(event hookEvent) error {
	if event.Transcript == "" {
		return errors.New("the Stop hook was given no transcript_path")
	}
	turn, err := transcript.LastTurn(w.env.Expand(event.Transcript))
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
	return w.capture(turn, identity)
}

// editedPath names, for each tool that writes a file, the argument that says which.
var editedPath = map[string]string{"Edit": "file_path", "Write": "file_path", "MultiEdit": "file_path", "NotebookEdit": "notebook_path"}

func (w *Workspace) guard(event hookEvent) (*GuardedEdit, error) {
	argument, edits := editedPath[event.Tool]
	if !edits || !w.settings.GuardSurface {
		return nil, nil
	}
	path, _ := event.Input[argument].(string)
	if path == "" {
		return nil, fmt.Errorf("the call of %s has no %s", event.Tool, argument)
	}
	if path = w.env.Expand(path); !filepath.IsAbs(path) {
		path = filepath.Join(cmp.Or(event.Cwd, w.root), path)
	}
	resolved, err := store.Resolve(path)
	if err != nil {
		return nil, fmt.Errorf("cannot tell whether %s is on the surface: %w", path, store.Cause(err))
	}
	target, inRoot := strings.CutPrefix(resolved, strings.TrimSuffix(w.root, "/")+"/")
	if !inRoot || !gate.NewTree(w.root, w.settings.Surface, nil).OnSurface(target) {
		return nil, nil
	}
	return &GuardedEdit{w.root, target, cmp.Or(event.Transcript, "TRANSCRIPT")}, nil
}
