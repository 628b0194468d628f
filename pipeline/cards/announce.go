package cards

import (
	"errors"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/cardstore"
	"github.com/refine-tui/refine-tui/pipeline/internal/notify"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// notYetSent is a new card's NotifyProblem, so that a kill before its notice leaves word of that.
const notYetSent = "the notify command has yet to take it"

// Announce gives the notify command each open card that it has not yet taken. A card says so itself if that fails.
func (s *Service) Announce() {
	all, _ := s.store.List() // List reports it
	for _, card := range all {
		if card.State == model.CardOpen && card.NotifyProblem != "" && errors.Is(s.announce(card), notify.ErrTooSlow) {
			return // each of the others would take as long
		}
	}
}

// Notify announces a new card. It returns what went wrong, which it has recorded on the card.
func (s *Service) Notify(card model.Card) (problem string) {
	if !s.notices.IsOn() {
		return ""
	}
	if err := s.announce(card); err != nil {
		return scrub.Mask(err.Error())
	}
	return ""
}

func (s *Service) announce(card model.Card) error {
	known := card.NotifyProblem
	card.NotifyProblem = ""
	err := s.notices.Send(notify.Notice{
		Name:    card.ID,
		Message: notify.Message{Event: "card", Card: &card},
		IsSent: func() bool {
			now, err := s.Get(card.ID)
			return err == nil && known != "" && now.NotifyProblem == ""
		},
		MarkSent: func() error { return s.store.Update(card.ID, cardstore.Change{Announced: true}, nil) },
	})
	if err != nil && scrub.Mask(err.Error()) != known {
		_ = s.store.Update(card.ID, cardstore.Change{NotifyProblem: scrub.Mask(err.Error())}, nil) // err says more
	}
	return err
}
