package pipeline

import (
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/cardstore"
)

// Approve lets the command on a card run once, in the folder and channel and with the network that c shows.
// Only the console calls it, on a person's key.
func (w *Workspace) Approve(c model.Card) error {
	return w.answerCommand(c, cardstore.Change{Event: w.cardEvent(model.CardApproved, ""), Approves: cardstore.Digest(c)})
}

func (w *Workspace) answerCommand(shown model.Card, answer cardstore.Change) error {
	if err := w.trusted(shown, answer.Event.State); err != nil {
		return err
	}
	return w.cardStore().Update(shown.ID, answer, func(now model.Card) error {
		switch {
		case now.Kind != model.CommandCard:
			return refuse("card %s holds no command", now.ID)
		case now.State == model.CardExpired:
			return refuse("card %s has expired, and its command was not run: %s", now.ID, now.Events[len(now.Events)-1].Note)
		case now.State != model.CardOpen:
			return refuse("card %s is already %s", now.ID, now.State)
		case cardstore.Digest(now) != cardstore.Digest(shown):
			return refuse("card %s is not what you were shown; look at it again", now.ID)
		}
		return nil
	})
}
