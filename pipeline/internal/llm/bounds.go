package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// maxCorrections is how often an answer that fails its check goes back to the model.
	maxCorrections = 2
	// fewSteps is the number of tool calls left at which the model is told to finish.
	fewSteps = 10
)

var (
	errCutOff = errors.New("the model's answer was cut off at its limit of tokens; " +
		"try again, give it a larger context, or choose another model")
	errRefused = errors.New("the model refused to answer")
)

func tooManySteps(limit int) error {
	return fmt.Errorf("the model made %d tool calls and did not answer; try again, or raise model.max_steps", limit)
}

// converse puts the task's prompt to ask, and then the cause of each failed check, all within timeout.
// ask carries one conversation on from message to message.
func converse(ctx context.Context, task Task, timeout time.Duration, ask func(ctx context.Context, message string) (string, error)) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout,
		fmt.Errorf("the model timed out after %s; try again, or raise model.timeout", timeout))
	defer cancel()

	message := task.Prompt
	for corrections := 0; ; corrections++ {
		answer, err := ask(ctx, message)
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		if err != nil || task.Check == nil {
			return answer, err
		}
		last := corrections == maxCorrections
		if err = task.Check(answer, last); err == nil {
			return answer, nil
		}
		if last {
			return "", fmt.Errorf("the model gave no usable answer in %d tries: %w", maxCorrections+1, err)
		}
		message = fmt.Sprintf("Your answer cannot be used: %v\n\nCorrect that, and give the whole answer again.", err)
	}
}

// toolbox serves one task's tools, for a bounded number of calls. It is safe for concurrent use.
type toolbox struct {
	tools    []Tool
	maxSteps int
	steps    atomic.Int64
}

// call returns what the model is to be told, which includes its own mistakes. An error ends the task.
func (b *toolbox) call(ctx context.Context, name string, args json.RawMessage) (string, error) {
	left := b.maxSteps - int(b.steps.Add(1))
	if left < 0 {
		return "", tooManySteps(b.maxSteps)
	}
	result, err := b.run(ctx, name, args)
	if err != nil {
		result = "error: " + err.Error()
	}
	if left < fewSteps {
		result += fmt.Sprintf("\n\n[Tool calls left: %d. Answer before they run out.]", left)
	}
	return result, ctx.Err()
}

func (b *toolbox) run(ctx context.Context, name string, args json.RawMessage) (string, error) {
	var names []string
	for _, tool := range b.tools {
		if tool.Name == name {
			return tool.Call(ctx, args)
		}
		names = append(names, tool.Name)
	}
	return "", fmt.Errorf("there is no tool %q; the tools are: %s", name, strings.Join(names, ", "))
}
