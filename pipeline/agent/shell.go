package agent

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/channel"
	"github.com/refine-tui/refine-tui/pipeline/internal/cardstore"
	"github.com/refine-tui/refine-tui/pipeline/internal/sandbox"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const (
	// maxShellCommand is in bytes, and below the kernel's limit for one argument.
	maxShellCommand = 100_000
	// maxShellOutput is how many characters of output an agent gets.
	maxShellOutput = 30_000
)

// shellCall is one command on its way through the chain: classify, grant, card, sandbox.
type shellCall struct {
	*Service
	channel, thread, command string
	report                   func(status string)
}

func notRun(d model.Disposition, format string, args ...any) model.Step {
	return model.Step{Disposition: d, Result: scrub.Mask("NOT RUN: " + fmt.Sprintf(format, args...))}
}

// run returns the step's disposition and what the agent is told, masked.
func (c shellCall) run(ctx context.Context) model.Step {
	if strings.TrimSpace(c.command) == "" || strings.ContainsRune(c.command, 0) || len(c.command) > maxShellCommand {
		return notRun("error", "a command must have 1 to %d bytes, and no NUL", maxShellCommand)
	}
	job, ruling, err := c.judge()
	if err != nil {
		return notRun("error", "%v", err)
	}
	if ruling.Outcome == model.IsBlocked {
		return notRun(model.Blocked, "blocked: %s", ruling.Reason)
	}
	if err := sandbox.Available(c.project.Env); err != nil { // before anyone is asked in vain
		return notRun("error", "%v", err)
	}
	if ruling.Outcome == model.Runs {
		return c.execute(ctx, job, model.Ran, model.Failed)
	}
	return c.park(ctx, job, ruling.Reason)
}

// judge rules on the command by the settings and the policy as they are now, which may not be as the server found them.
func (c shellCall) judge() (sandbox.Job, model.Ruling, error) {
	now, err := c.project.Reloaded()
	if err != nil {
		return sandbox.Job{}, model.Ruling{}, err
	}
	e, err := channel.New(now).Envelope(c.channel)
	if err != nil {
		return sandbox.Job{}, model.Ruling{}, err
	}
	if !e.Channel.RunShell || e.Channel.FromRoot {
		return sandbox.Job{}, model.Ruling{Outcome: model.IsBlocked, Reason: "run_shell is turned off for this channel"}, nil
	}
	ruling := e.Judge(c.command)
	return sandbox.Job{
		Envelope: e, Needs: ruling.Needs, Command: c.command, Network: ruling.Network,
		Timeout: now.Settings.Shell.Timeout, Folder: c.sandboxFolder(),
	}, ruling.Ruling, nil
}

// sandboxFolder is beside the folders of the roots, since two of them may have a tree in common.
func (a *Service) sandboxFolder() sandbox.Folder {
	return sandbox.Folder(filepath.Join(a.project.StateHome(), "sandbox"))
}

// park raises a card, and runs the command if a person approves it and the policy still allows it.
func (c shellCall) park(ctx context.Context, job sandbox.Job, reason string) model.Step {
	now := time.Now().UTC()
	card := model.Card{
		Kind: model.CommandCard, State: model.CardOpen, RaisedAt: now, ExpiresAt: now.Add(c.project.Settings.Shell.CardTimeout),
		Channel: job.Channel.ID, Thread: scrub.Cut(c.thread, cardstore.MaxName), Why: scrub.Cut(reason, cardstore.MaxWhy),
		Command: c.command, Dir: job.Channel.Tree, Network: job.Network,
		Events: []model.CardEvent{{At: now, Who: c.project.Who, State: model.CardOpen}},
	}
	if err := showsWhole(card); err != nil {
		return notRun(model.Blocked, "it needs approval (%s), but %v", reason, err)
	}
	question, err := c.cards.Ask(card)
	if err != nil {
		return notRun("error", "cannot raise the card: %v", err)
	}
	defer question.Close()
	card = question.Card
	status := "Card " + card.ID + " waits for a trusted person: " + card.Why
	if problem := c.cards.Notify(card); problem != "" {
		status += "\nNobody was told of it: " + problem
	}
	c.report(status)

	answer, err := question.Await(ctx)
	switch {
	case err != nil:
		return notRun("error", "cannot read card %s: %v", card.ID, err)
	case answer.State == model.CardDenied:
		return notRun(model.Denied, "%s", strings.TrimSuffix(fmt.Sprintf("%s denied card %s: %s", answer.Who, card.ID, answer.Note), ": "))
	case answer.State != model.CardApproved:
		return notRun(model.Parked, "card %s expired, as %s. It needed approval: %s", card.ID, answer.Note, reason)
	}
	if job, err = c.rejudge(card); err != nil {
		_ = c.cards.Expire(card.ID, err.Error()) // the step says so too
		return notRun(model.Blocked, "card %s was approved, but %v", card.ID, err)
	}
	step := c.execute(ctx, job, "approved", "approved-failed")
	step.Result = fmt.Sprintf("%s approved card %s, for this once.\n%s", answer.Who, card.ID, step.Result)
	return step
}

// showsWhole refuses a card that would be cut or masked, since nobody can approve what they cannot read.
func showsWhole(card model.Card) error {
	if utf8.RuneCountInString(card.Command) > cardstore.MaxCommand {
		return fmt.Errorf("a card shows at most %d characters; split the command", cardstore.MaxCommand)
	}
	for _, text := range []string{card.Command, card.Dir, card.Channel} {
		if scrub.Mask(text) != text {
			return errors.New("it seems to hold a credential, which a card would mask; leave that out")
		}
	}
	return nil
}

// rejudge returns the job of an approved card, with no more than the card showed.
func (c shellCall) rejudge(card model.Card) (sandbox.Job, error) {
	job, ruling, err := c.judge()
	switch {
	case err != nil:
		return job, err
	case ruling.Outcome == model.IsBlocked:
		return job, errors.New("the policy now blocks it: " + ruling.Reason)
	case job.Channel.Tree != card.Dir || job.Channel.ID != card.Channel:
		return job, errors.New("the channel has changed since the card was raised")
	}
	job.Network = card.Network
	return job, nil
}

func (c shellCall) execute(ctx context.Context, job sandbox.Job, ran, failed model.Disposition) model.Step {
	c.report("The command is running.")
	for _, dir := range c.project.Caches() {
		_ = store.MakeDir(dir) // only what exists can be hidden; if we cannot make it, neither can the command
	}
	result, err := job.Run(ctx)
	if err != nil {
		return notRun("error", "%s", strings.Join(append([]string{err.Error()}, result.Notes...), "\n"))
	}
	step, ending := model.Step{Disposition: ran}, fmt.Sprint("Exit status ", result.Exit)
	if result.Stopped != "" {
		ending = "Stopped: " + result.Stopped
	}
	if result.Exit != 0 || result.Stopped != "" {
		step.Disposition = failed
		if !job.Network {
			ending += " (with no network)"
		}
	}
	if utf8.RuneCountInString(result.Output) > maxShellOutput {
		ending += fmt.Sprintf("; the output is cut at %d characters", maxShellOutput)
	}
	if result.Discarded != "" {
		step.Disposition = failed
		ending += "\n" + result.Discarded
	}
	// Our own words come first, where neither a cut nor the command's output can displace them.
	heading := scrub.Mask(strings.Join(append([]string{ending}, result.Notes...), "\n"))
	step.Result = heading + "\n\n" + scrub.Cut(strings.ToValidUTF8(result.Output, "\uFFFD"), maxShellOutput)
	return step
}
