package mcp

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// RunShell answers a call of run_shell with text, or with an error that holds all that the agent is told.
// It calls report each time that it starts to wait for something.
type RunShell func(ctx context.Context, by Caller, command string, report func(status string)) (string, error)

const shellDescription = `Run a bash command in this channel's folder, in a sandbox, and return its output.

A command that is known to be safe runs at once. One that is outside the channel's scope is blocked. Any other waits
until a trusted person approves or denies it; do not try to reach the same end another way after a denial.
Each call is a new shell with no input. Nothing that it starts outlives it.
Skills, prompt files, host settings and git's hooks and config are guarded: a command that changes one fails,
and its other writes may be dropped with it.`

type shellArguments struct {
	Command string `json:"command" jsonschema:"the command, with no credential in it"`
}

// heartbeat is well inside the time for which hosts wait for a silent call.
const heartbeat = 10 * time.Second

// shellTool returns the handler of run_shell. Its calls end when serving does.
func (s Server) shellTool(serving context.Context) mcp.ToolHandlerFor[shellArguments, any] {
	return func(ctx context.Context, r *mcp.CallToolRequest, args shellArguments) (*mcp.CallToolResult, any, error) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer context.AfterFunc(serving, func() { cancel(errors.New("the server is ending")) })()
		statuses := make(chan string, 4)
		var reporter sync.WaitGroup
		reporter.Go(func() { reportProgress(ctx, r, statuses) })
		defer reporter.Wait()
		defer cancel(nil)

		text, err := s.Shell(ctx, callerOf(r), args.Command, func(status string) {
			select {
			case statuses <- status:
			case <-ctx.Done():
			}
		})
		if err != nil {
			return nil, nil, err
		}
		return answer(text)
	}
}

// reportProgress sends each status, and repeats the last, to a host that asked for progress.
func reportProgress(ctx context.Context, r *mcp.CallToolRequest, statuses <-chan string) {
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	progress := mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken()}
	for {
		select {
		case <-ctx.Done():
			return
		case progress.Message = <-statuses:
		case <-beat.C:
		}
		if progress.Progress++; progress.ProgressToken != nil {
			_ = r.Session.NotifyProgress(ctx, new(progress)) // a broken connection ends the call
		}
	}
}
