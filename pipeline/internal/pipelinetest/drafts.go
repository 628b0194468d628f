package pipelinetest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Promoting opens the project anew with these settings, and with programs in reach.
func (p *Fixture) Promoting(settings string) *Fixture {
	p.T.Helper()
	config, env := filepath.Join(p.Home, "promote.toml"), map[string]string{"HOME": p.Home, "PATH": os.Getenv("PATH")}
	storetest.Write(p.T, config, settings)
	w, err := pipeline.Open(project.Options{
		Root: p.Project.Root, Session: filepath.Join(p.Home, "session"), Config: config, Getenv: func(name string) string { return env[name] },
	})
	storetest.Must(p.T, err)
	return &Fixture{w, p.T, p.Home}
}

// RanCommand returns a step that ran a shell command.
func RanCommand(command string, disposition model.Disposition, result string) model.Step {
	return model.Step{Tool: "run_shell", Args: store.Compact(map[string]string{"command": command}), Disposition: disposition, Result: result}
}

// PortTurn returns a turn that, after these steps, fails on one port and succeeds on another.
func PortTurn(steps ...model.Step) model.Turn {
	return model.Turn{Request: "start the server", Answer: "It runs on 8081.", Steps: append(steps,
		RanCommand("serve --port 8080", model.Failed, "address already in use"), RanCommand("serve --port 8081", model.Ran, "listening"))}
}

// CardFor records a turn as a thread of its own, and flags it.
func (p *Fixture) CardFor(name, why string, turn model.Turn) model.Card {
	p.T.Helper()
	turn.Thread = string(model.HashOf(name + why)[:8])
	storetest.Must(p.T, p.Logs.Capture(turn))
	card, _, err := p.Cards.Flag(cards.Flag{Name: name, Why: why, Channel: turn.Channel, Thread: turn.Thread})
	storetest.Must(p.T, err)
	return card
}

// Drafted drafts a card, and accepts the proposal, which must pass the gate.
func (p *Fixture) Drafted(r draft.Request) (model.RunRef, model.Item) {
	p.T.Helper()
	ref, err := p.Drafts.Draft(p.T.Context(), r, nil)
	storetest.Must(p.T, err)
	item := p.Judged(ref).Items[0]
	if !item.Verdict.Passed {
		p.T.Fatalf("the gate refuses the draft: %v\n%s", item.Verdict.Objections, item.Change.After.Text)
	}
	p.Decide(ref, model.Accepted)
	return ref, item
}

// WantCardIn checks a card's state, and returns the card as it is now.
func (p *Fixture) WantCardIn(card model.Card, want model.CardState) model.Card {
	p.T.Helper()
	all, err := p.Cards.List()
	storetest.Must(p.T, err)
	now := all[slices.IndexFunc(all, func(c model.Card) bool { return c.ID == card.ID })]
	if now.State != want {
		p.T.Fatalf("the card is %s, want %s", now.State, want)
	}
	return now
}

// WantPhrases checks that the text holds each phrase.
func WantPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}
