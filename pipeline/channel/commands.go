package channel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/codex"
	"github.com/refine-tui/refine-tui/pipeline/internal/recheck/claims"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/shell"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Envelope returns the bounds of a channel's commands. Its channel may be FromRoot, which must never run one.
func (s *Service) Envelope(channel string) (shell.Envelope, error) {
	c, err := s.Find(channel)
	if err != nil {
		return shell.Envelope{}, err
	}
	hidden := slices.Concat(c.Exclude, s.project.OwnPlaces())
	for i, path := range hidden {
		if resolved, err := store.Resolve(path); err == nil {
			hidden[i] = resolved
		}
	}
	e := shell.Envelope{Channel: c, Writable: c.WritableRoots(), Hidden: hidden, Env: s.project.Env}
	e.FindGuarded(s.project.Tree, s.project.Settings.Surface)
	return e, nil
}

// Explain says what would become of a command in a channel, and why. It runs nothing.
func (s *Service) Explain(channel, command string) (model.Ruling, error) {
	envelope, err := s.Envelope(channel)
	if err != nil {
		return model.Ruling{}, err
	}
	ruling := envelope.Judge(command).Ruling
	ruling.Reason = scrub.Mask(ruling.Reason)
	return ruling, nil
}

// ExplainForHost is Explain for a user who has no channel, whose commands Claude Code decides on. It says what the
// permission rules do with the command, and then what our own shell would, which made the ruling.
func (s *Service) ExplainForHost(command string, ours model.Ruling) (host, shell string) {
	shell = map[model.RulingOutcome]string{
		model.Runs: "would run it", model.Parks: "would ask first", model.IsBlocked: "would refuse it",
	}[ours.Outcome] + ": " + withoutChannel.Replace(ours.Reason)

	judge, err := claims.ClaudeRules(s.project.Root, s.project.Env)
	if err != nil {
		return scrub.Mask(fmt.Sprint("What Claude Code does is not known: ", err)), shell
	}
	host = fmt.Sprintf("No rule in Claude Code's settings decides `%s`, so it goes by the session's permission mode.", command)
	if ruling, decided := judge.Rule(command); decided {
		host = fmt.Sprintf("%s, by %s.", judge.Says(ruling.Outcome, command), ruling.Reason)
	}
	if home := codex.Home(s.project.Env); home != "" && !store.IsAbsent(home) {
		host += " Codex's rules were not read."
	}
	return scrub.Mask(host), shell
}

// withoutChannel rewords the reasons that a channel with no settings can give.
var withoutChannel = strings.NewReplacer(
	"the channel's writable roots", "the project and the temporary folders", "the channel's tree", "the project",
	"this channel's allow_domains", "the allowed domains", "this channel's", "its", "the channel", "it",
)
