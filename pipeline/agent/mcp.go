// Package agent is what an agent calls: the MCP server, the hook and the shell.
// It never imports review, so nothing that an agent calls can decide or write a proposal.
package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/channel"
	"github.com/refine-tui/refine-tui/pipeline/internal/mcp"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Service serves the agents of a project.
type Service struct {
	project  *project.Project
	channels *channel.Service
	cards    *cards.Service
	logs     *logs.Service
	// queueing makes calls that come at once count against the limit one by one.
	queueing sync.Mutex
}

// New returns a Service.
func New(p *project.Project, channels *channel.Service, all *cards.Service, turns *logs.Service) *Service {
	return &Service{project: p, channels: channels, cards: all, logs: turns}
}

// toolSession is one agent's use of our tools.
type toolSession struct {
	*Service
	channel string
	// thread is the one that the user named, and guess serves where nobody names one.
	thread, guess string
}

// ServeMCP serves an agent in a channel until it closes in, or ctx ends. With no thread, each call's is found out.
func (a *Service) ServeMCP(ctx context.Context, channel, thread string, in io.ReadCloser, out io.WriteCloser) error {
	set, err := a.channels.Loadable(channel)
	if err != nil {
		return err
	}
	guess := cmp.Or(a.project.Env("CLAUDE_CODE_SESSION_ID"), "mcp-"+strings.ToLower(rand.Text()[:12]))
	s := toolSession{Service: a, channel: channel, thread: thread, guess: guess}
	server := mcp.Server{Instructions: mcp.Instructions(set), Flag: s.flag, Load: s.load, Propose: s.propose}
	if c, err := a.channels.Find(channel); err == nil && c.RunShell && !c.FromRoot {
		server.Shell = s.shell
		notes, _ := a.sandboxFolder().Recover() // each command tries again, and does not run if that fails
		for _, note := range notes {
			server.Instructions += "\n" + scrub.Mask(note)
		}
	}
	return server.Serve(ctx, in, out)
}

func (s toolSession) threadOf(by mcp.Caller) string { return cmp.Or(s.thread, by.Thread, s.guess) }

func (s toolSession) shell(ctx context.Context, by mcp.Caller, command string, report func(string)) (string, error) {
	thread := s.threadOf(by)
	step := shellCall{Service: s.Service, channel: s.channel, thread: thread, command: command, report: report}.run(ctx)
	step.Tool, step.Args = "run_shell", arguments("command", command)
	text := step.Result
	if err := s.capture(thread, command, step); err != nil {
		text += "\n\n(This call was not captured: " + err.Error() + ")"
	}
	if step.Disposition.IsProblem() {
		return "", errors.New(text)
	}
	return text, nil
}

// capture records a call as a turn of its own. No person asked for it, so its request says what was called.
func (s toolSession) capture(thread, argument string, step model.Step) error {
	return s.logs.Capture(model.Turn{
		Host: logs.ToolCalls, Channel: s.channels.ID(s.channel), Thread: thread,
		Request: step.Tool + ": " + argument, Steps: []model.Step{step},
	})
}

func (s toolSession) flag(by mcp.Caller, name, why string) (model.Card, bool, error) {
	thread := cmp.Or(s.thread, by.Thread)
	if thread == "" {
		thread = s.cards.ThreadAwaiting(name) // before the environment, which names the session that started the server
	}
	return s.cards.Flag(cards.Flag{
		Name: name, Why: why, Channel: s.channel, Client: by.Client,
		Thread: cmp.Or(thread, s.guess), ThreadGuessed: thread == "",
	})
}

func (s toolSession) load(by mcp.Caller, name string) (string, error) {
	set, err := s.channels.Loadable(s.channel)
	if err != nil {
		return "", err
	}
	text, refusal := mcp.SkillText(set, name)
	step := model.Step{Tool: "load_skill", Args: arguments("name", name), Disposition: "ok", Result: text}
	if refusal != nil {
		step.Disposition, step.Result = "refused", refusal.Error()
	}
	if err := s.capture(s.threadOf(by), name, step); err != nil {
		text += "\n\n(This use was not counted: " + err.Error() + ")"
	}
	return text, refusal
}

func arguments(name, value string) string {
	return strings.TrimSpace(store.Compact(map[string]string{name: value}))
}
