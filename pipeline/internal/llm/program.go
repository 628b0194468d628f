package llm

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

const (
	// tokenVariable carries the tool server's token, since anyone can read a command line.
	tokenVariable = "REFINE_TUI_TOOL_TOKEN"
	// maxEvent bounds one line of a program's output.
	maxEvent = 8 << 20
	// grace is how long a program may take to exit once it has no more to say.
	grace = 5 * time.Second
)

var errNoAnswer = errors.New("no answer")

// agent is what differs between the agent programs.
type agent interface {
	// command returns a headless run that reads its prompt from standard input, and prints a JSON event on each line.
	command(ctx context.Context, l launch) (*exec.Cmd, error)
	// read interprets one event. An error ends the task.
	read(line gjson.Result) (event, error)
	Weakness() string
}

// event is what one line of a program's output tells us.
type event struct {
	input, output int // tokens spent
	calls         int // tool calls made, to any tool
	answer        string
	done          bool
}

// program is a back end that runs the user's installed agent program, and so uses their login.
type program struct {
	agent
	path  string
	model settings.Model
	env   settings.Env
}

func newProgram(m settings.Model, env settings.Env) (Backend, error) {
	a, ok := map[string]agent{"claude": claude{}, "codex": codex{}}[m.Backend]
	if !ok {
		return nil, fmt.Errorf("there is no back end %q", m.Backend)
	}
	if path, found := env.LookPath(m.Backend); found {
		return &program{agent: a, path: path, model: m, env: env}, nil
	}
	return nil, fmt.Errorf("the program %s is not in PATH; install it, or choose another model.backend", m.Backend)
}

func (p *program) Run(ctx context.Context, task Task) (string, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	tools, err := serveTools(ctx, &toolbox{tools: task.Tools, maxSteps: p.model.MaxSteps}, stop)
	if err != nil {
		return "", err
	}
	defer tools.Close()

	dir, err := os.MkdirTemp(p.env("TMPDIR"), "refine-tui-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	l := launch{path: p.path, env: p.env, dir: dir, model: p.model.Name, toolsURL: tools.url, environ: environ(p.env, tools.token)}
	if l.instructions, err = l.write("instructions.md", []byte(task.Instructions)); err != nil {
		return "", err
	}

	// The program saves no session, so a correction starts it afresh, with all that was said.
	var said string
	return converse(ctx, task, p.model.Timeout, func(ctx context.Context, message string) (string, error) {
		said += message
		answer, err := p.ask(ctx, l, said, task.Used)
		said += "\n\nYou answered:\n\n" + answer + "\n\n"
		return answer, err
	})
}

// ask runs the program once.
func (p *program) ask(ctx context.Context, l launch, prompt string, used func(input, output int)) (string, error) {
	ctx, kill := context.WithCancel(ctx)
	defer kill()
	l.prompt = prompt
	cmd, err := p.command(ctx, l)
	if err != nil {
		return "", err
	}
	var stderr tail
	cmd.Stdin, cmd.Stderr = strings.NewReader(prompt), &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", fmt.Errorf("%s did not start: %w", p.model.Backend, err)
	}
	context.AfterFunc(ctx, func() { _ = stdout.Close() }) // a process that left the group may hold it open

	answer, err := p.follow(bufio.NewScanner(stdout), used)
	if err != nil && !errors.Is(err, errNoAnswer) {
		kill()
	}
	defer time.AfterFunc(grace, kill).Stop()
	exit := cmd.Wait()
	_ = cmd.Cancel() // whatever it left behind
	if errors.Is(err, errNoAnswer) {
		return "", l.failure(exit, &stderr)
	}
	return answer, err
}

// follow reads events up to the answer.
func (p *program) follow(lines *bufio.Scanner, used func(input, output int)) (string, error) {
	lines.Buffer(nil, maxEvent)
	var answer string
	var calls int
	for lines.Scan() {
		e, err := p.read(gjson.Parse(lines.Text()))
		if used != nil && e.input+e.output > 0 {
			used(e.input, e.output)
		}
		if err != nil {
			return "", err
		}
		// Counted here too, since a call to a tool that is not ours never reaches the toolbox.
		calls += e.calls
		if calls > p.model.MaxSteps {
			return "", tooManySteps(p.model.MaxSteps)
		}
		answer = cmp.Or(e.answer, answer)
		if e.done {
			return answer, nil
		}
	}
	if err := lines.Err(); err != nil {
		return "", fmt.Errorf("reading the output of %s: %w", p.model.Backend, err)
	}
	return "", errNoAnswer
}
