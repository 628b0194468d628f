package cards

import (
	"errors"
	"fmt"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/cardstore"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
)

// Drafts ties cards to the runs that are their drafts.
type Drafts struct{ cards *Service }

// Drafts returns the drafts of these cards.
func (s *Service) Drafts() Drafts { return Drafts{s} }

// CardToDraft returns a card as it is now, and refuses if the user may not draft it.
func (d Drafts) CardToDraft(id string) (model.Card, error) {
	card, err := d.cards.Get(id)
	if err == nil {
		err = d.cards.trusted(card, model.CardDrafted)
	}
	switch {
	case err != nil:
		return card, err
	case card.State == model.CardDeclined:
		return card, model.Refuse("card %s was declined", id)
	case card.State == model.CardRequested:
		return card, model.Refuse("card %s has an open request, on %s; merge or close it before a rewrite", id, card.Request.Branch)
	}
	return card, nil
}

// Drafted records a card's new draft, unless someone has acted on the card meanwhile.
func (d Drafts) Drafted(id string, draft model.RunRef, how string) error {
	if _, err := d.CardToDraft(id); err != nil {
		return err
	}
	return d.advance(id, model.CardDrafted, how, draft, model.PullRequest{})
}

// advance records a card's new state. An empty request keeps the card's, but a new draft drops the old request.
func (d Drafts) advance(id string, to model.CardState, note string, draft model.RunRef, request model.PullRequest) error {
	return d.cards.store.Update(id, cardstore.Change{Event: d.cards.event(to, note), Draft: draft, Request: request}, nil)
}

// cardOf returns the card that a run is a draft of, which has no ID if it is none.
func (d Drafts) cardOf(ref model.RunRef) (model.Card, error) {
	b, err := d.cards.project.StateOf(ref).Binding()
	if err != nil || b.Card == "" {
		return model.Card{}, err
	}
	return d.cards.Get(b.Card)
}

// Hold keeps the other drafts of a run's card from being confirmed until release is called.
func (d Drafts) Hold(ref model.RunRef) (release func(), err error) {
	b, _ := d.cards.project.StateOf(ref).Binding() // Check meets the same error
	if b.Card == "" {
		return func() {}, nil
	}
	unlock, err := d.cards.store.Hold(b.Card)
	return func() { _ = unlock() }, err // the lock also ends with the process
}

// Check refuses someone who is not trusted, and a draft whose card is declined, or taken up by another draft.
func (d Drafts) Check(ref model.RunRef) (model.Card, error) {
	card, err := d.cardOf(ref)
	if err != nil || card.ID == "" {
		return card, err
	}
	if err := d.cards.checkTrusted(); err != nil {
		return card, err
	}
	switch requested := d.requestedBy(card, ref); {
	case card.State == model.CardDeclined:
		return card, model.Refuse("card %s was declined after this was drafted", card.ID)
	case card.State == model.CardOpen:
		return card, model.Refuse("card %s has no record of this draft; draft it again", card.ID)
	case card.Draft.ID != ref.ID && card.State == model.CardMerged:
		return card, model.Refuse("card %s was merged from another draft, run %s; undo that one, or reject this draft", card.ID, card.Draft.ID)
	case requested != "":
		return card, model.Refuse("card %s has an open request from another draft, run %s; close that request, or reject this draft", card.ID, requested)
	}
	return card, nil
}

// requestedBy returns the id of another draft of the card whose request is open, or "".
func (d Drafts) requestedBy(card model.Card, ref model.RunRef) string {
	if card.State == model.CardRequested && card.Draft.ID != ref.ID {
		return card.Draft.ID
	}
	// A kill can leave the card a step behind a request.
	for _, state := range run.StatesIn(d.cards.project.RunStates()) {
		if other, _ := state.Binding(); other.Card != card.ID { // that run reports its own damage
			continue
		}
		if r, _ := state.Request(); r.Request.State == forge.StateOpen && r.Run.ID != ref.ID {
			return r.Run.ID
		}
	}
	return ""
}

// Follow brings the card whose draft a run is, if it is one, up to what has become of the run.
func (d Drafts) Follow(ref model.RunRef, state model.RunState) error {
	card, cardErr := d.cardOf(ref)
	r, requestErr := d.cards.project.StateOf(ref).Request()
	if err := errors.Join(cardErr, requestErr); err != nil || card.ID == "" {
		return err
	}
	// A card turns to another of its drafts once that is confirmed. The end of an earlier one is no news of the card.
	isFree := card.State == model.CardDrafted || card.State == model.CardClosed
	isConfirmed := r.Request.State == forge.StateOpen || state == model.RunApplied
	to, note := outcome(r.Request, state)
	if to == "" || to == card.State || card.Draft.ID != ref.ID && (!isFree || !isConfirmed) {
		return nil
	}
	if err := d.advance(card.ID, to, note, ref, r.Request); err != nil {
		return fmt.Errorf("card %s is not up to date: %w", card.ID, err)
	}
	return nil
}

// outcome returns the state that a draft gives its card, or "" while it waits.
func outcome(request model.PullRequest, state model.RunState) (to model.CardState, note string) {
	switch {
	case request.State == forge.StateOpen:
		return model.CardRequested, ""
	case request.State == forge.StateMerged && request.URL != "":
		return model.CardMerged, "it loads after a git fetch in your clone of the catalog"
	case request.State == forge.StateMerged:
		return model.CardMerged, ""
	case request.State == forge.StateClosed:
		return model.CardClosed, ""
	case state == model.RunApplied:
		return model.CardMerged, "applied in the root"
	case state == model.RunRolledBack:
		return model.CardDrafted, "rolled back"
	}
	return "", ""
}
