package cardstore

import (
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func ask(t *testing.T) (Store, *Question) {
	t.Helper()
	s := Store{Dir: t.TempDir()}
	q, err := s.Ask(model.Card{Kind: model.CommandCard, State: model.CardOpen, Command: "make", ExpiresAt: time.Now().Add(time.Hour)})
	storetest.Must(t, err)
	t.Cleanup(q.Close)
	return s, q
}

func TestACardWhoseAskerDiedHasExpired(t *testing.T) {
	s, q := ask(t)
	for _, want := range []model.CardState{model.CardOpen, model.CardExpired} {
		if cards, err := s.List(); err != nil || cards[0].State != want {
			t.Errorf("the cards are %+v (%v), want one %s", cards, err, want)
		}
		storetest.Must(t, q.lock.Unlock())
	}
}

func TestAnApprovalOfAnotherCommandApprovesNothing(t *testing.T) {
	s, q := ask(t)
	shown := q.Card
	shown.Network = true
	storetest.Must(t, s.Update(q.Card.ID, Change{Event: model.CardEvent{State: model.CardApproved}, Approves: Digest(shown)}, nil))
	if event, err := q.Await(t.Context()); err != nil || event.State != model.CardExpired {
		t.Errorf("the answer is %+v (%v)", event, err)
	}
}
