// Package cards raises and answers cards: is this thread worth a skill, and may this command run?
package cards

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/channel"
	"github.com/refine-tui/refine-tui/pipeline/internal/cardstore"
	"github.com/refine-tui/refine-tui/pipeline/internal/notify"
	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Service is the cards of a project.
type Service struct {
	project  *project.Project
	channels *channel.Service
	logs     *logs.Service
	notices  *notify.Sender
	store    cardstore.Store
}

// New returns the cards of a project.
func New(p *project.Project, channels *channel.Service, turns *logs.Service, notices *notify.Sender) *Service {
	return &Service{p, channels, turns, notices, cardstore.Store{Dir: filepath.Join(p.State, "cards")}}
}

// Paths returns the files that change when a card does.
func (s *Service) Paths() []string {
	return []string{s.store.Path(), filepath.Join(s.project.Root, cardstore.ShmobsterState)}
}

// Check says why our own cards cannot be read whole.
func (s *Service) Check() error {
	_, err := s.store.List()
	return err
}

// List returns our cards and, in a shmobster folder, its own, oldest first. Those that can be read are, whatever the error.
func (s *Service) List() ([]model.Card, error) {
	ours, oursErr := s.store.List()
	if damage, _ := store.SplitDamage(oursErr); damage.Line > 0 {
		oursErr = fmt.Errorf("%w, so a card or an answer is lost. To mend it, %s", oursErr, store.RestoreOrMove)
	}
	theirs, theirsErr := cardstore.OfShmobster(s.project.Root, s.project.Env)
	all := slices.Concat(ours, theirs)
	slices.SortStableFunc(all, func(a, b model.Card) int { return a.RaisedAt.Compare(b.RaisedAt) })
	return all, errors.Join(oursErr, theirsErr)
}

// Get returns a card as it is on disk, which another console may have changed.
func (s *Service) Get(id string) (model.Card, error) {
	all, err := s.List()
	if i := slices.IndexFunc(all, func(c model.Card) bool { return c.ID == id }); i >= 0 {
		return all[i], nil
	}
	return model.Card{}, cmp.Or(err, fmt.Errorf("there is no card %s", id))
}

// Flag says that the work of a thread may be worth a skill.
type Flag struct {
	Name, Why, Channel, Thread string
	// Client is the name of the MCP client that flags, if one does.
	Client string
	// ThreadGuessed is set if nobody named the thread. The card then moves to the one whose log shows its id.
	ThreadGuessed bool
}

func (f Flag) check() error {
	for _, field := range []struct {
		name, text string
		limit      int
	}{{"name", f.Name, cardstore.MaxName}, {"reason", f.Why, cardstore.MaxWhy}, {"channel", cmp.Or(f.Channel, policy.Default), cardstore.MaxName}, {"thread", f.Thread, cardstore.MaxName}} {
		if strings.TrimSpace(field.text) == "" {
			return fmt.Errorf("a flag needs a %s", field.name)
		}
		if utf8.RuneCountInString(field.text) > field.limit {
			return fmt.Errorf("the %s is over the limit of %d characters", field.name, field.limit)
		}
	}
	return nil
}

// Flag raises a card, or returns the one that the thread has. A failed notify command is no error: the card says so.
func (s *Service) Flag(f Flag) (card model.Card, fresh bool, err error) {
	if err := f.check(); err != nil {
		return model.Card{}, false, err
	}
	now := time.Now().UTC()
	card = model.Card{
		Kind: model.SkillCard, State: model.CardOpen, RaisedAt: now,
		Worktree: s.worktree(), Client: scrub.Cut(f.Client, cardstore.MaxName),
		Channel: scrub.Mask(s.channels.ID(f.Channel)), Thread: scrub.Mask(f.Thread), ThreadGuessed: f.ThreadGuessed,
		Name: strings.Join(strings.Fields(scrub.Mask(f.Name)), " "), Why: strings.TrimSpace(scrub.Mask(f.Why)),
		Events: []model.CardEvent{{At: now, Who: s.project.Who, State: model.CardOpen}},
	}
	theirs, _ := cardstore.OfShmobster(s.project.Root, s.project.Env) // List reports a damaged state file
	for _, old := range theirs {
		old.Channel = cmp.Or(old.Channel, card.Channel)
		if cardstore.Repeats(card, old) {
			return old, false, nil
		}
	}
	s.project.Place.Claim()
	if s.notices.IsOn() {
		card.NotifyProblem = notYetSent
	}
	if err = s.TieToThreads(); err == nil {
		card, fresh, err = s.store.Raise(card)
	}
	if err != nil {
		return model.Card{}, false, fmt.Errorf("cannot raise the card: %w", err)
	}
	if fresh {
		card.NotifyProblem = s.Notify(card)
	}
	return card, fresh, nil
}

// Ask raises the card of a command.
func (s *Service) Ask(card model.Card) (*cardstore.Question, error) { return s.store.Ask(card) }

// Expire gives up a command that was approved, and says why.
func (s *Service) Expire(id, why string) error {
	return s.store.Update(id, cardstore.Change{Event: cardstore.Expiry(time.Now(), scrub.Mask(why))}, nil)
}
