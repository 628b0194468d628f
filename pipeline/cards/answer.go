package cards

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/cardstore"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// Approve lets the command on a card run once, in the folder and channel and with the network that c shows.
// Only the console calls it, on a person's key.
func (s *Service) Approve(c model.Card) error {
	return s.answerCommand(c, cardstore.Change{Event: s.event(model.CardApproved, ""), Approves: cardstore.Digest(c)})
}

func (s *Service) answerCommand(shown model.Card, answer cardstore.Change) error {
	if err := s.trusted(shown, answer.Event.State); err != nil {
		return err
	}
	return s.store.Update(shown.ID, answer, func(now model.Card) error {
		switch {
		case now.Kind != model.CommandCard:
			return model.Refuse("card %s holds no command", now.ID)
		case now.State == model.CardExpired:
			return model.Refuse("card %s has expired, and its command was not run: %s", now.ID, now.Events[len(now.Events)-1].Note)
		case now.State != model.CardOpen:
			return model.Refuse("card %s is already %s", now.ID, now.State)
		case cardstore.Digest(now) != cardstore.Digest(shown):
			return model.Refuse("card %s is not what you were shown; look at it again", now.ID)
		}
		return nil
	})
}

// Decline records that a card is not worth a skill, or that its command may not run, and why.
func (s *Service) Decline(c model.Card, reason string) error {
	if c.Kind == model.CommandCard {
		return s.answerCommand(c, cardstore.Change{Event: s.event(model.CardDenied, reason)})
	}
	if err := s.trusted(c, model.CardDeclined); err != nil {
		return err
	}
	return s.store.Update(c.ID, cardstore.Change{Event: s.event(model.CardDeclined, reason)}, func(now model.Card) error {
		if now.State != model.CardOpen && now.State != model.CardDrafted {
			return model.Refuse("card %s cannot be declined: its state is already %s", c.ID, now.State)
		}
		return nil
	})
}

// trusted refuses the user a change of a card unless they may make it, and records on the card if they are not trusted.
func (s *Service) trusted(c model.Card, to model.CardState) error {
	if c.ReadOnly {
		return model.Refuse("card %s is shmobster's, and is only shown here; answer it in its own thread", c.ID)
	}
	if c.Kind == model.CommandCard && to != model.CardApproved && to != model.CardDenied {
		return model.Refuse("card %s holds a command, which can only be approved or denied", c.ID)
	}
	err := s.checkTrusted()
	if err == nil {
		return nil
	}
	attempt := s.event(to, "not among trusted_users")
	attempt.Refused = true
	return errors.Join(err, s.store.Update(c.ID, cardstore.Change{Event: attempt}, nil))
}

func (s *Service) checkTrusted() error {
	if users := s.project.TrustedUsers(); !slices.Contains(users, s.project.Who) {
		return model.Refuse("%s may not act on cards; trusted_users allows %s", s.project.Who, cmp.Or(strings.Join(users, ", "), "nobody"))
	}
	return nil
}

func (s *Service) event(to model.CardState, note string) model.CardEvent {
	return model.CardEvent{At: time.Now().UTC(), Who: s.project.Who, State: to, Note: scrub.Cut(strings.TrimSpace(note), cardstore.MaxWhy)}
}
