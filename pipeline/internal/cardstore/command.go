package cardstore

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// MaxCommand is how many characters of a command a person can be asked to read.
const MaxCommand = 8000

// Digest stands for all that a command card asks of a person.
func Digest(c model.Card) string {
	return string(model.HashOf(store.Compact([]any{c.ID, c.Kind, c.Command, c.Dir, c.Channel, c.Network})))
}

// Question is a command card whose asker waits. The asker holds a lock, by which any process can tell that it lives.
type Question struct {
	Card  model.Card
	store Store
	lock  *flock.Flock
}

func (s Store) lockOf(id string) string { return filepath.Join(s.Dir, filepath.Base(id)+".waiting") }

// Ask raises a command card. The caller must Close the question.
func (s Store) Ask(card model.Card) (*Question, error) {
	q := &Question{Card: card, store: s}
	err := s.locked(func(entries []entry) error {
		q.Card.ID = newID(len(replay(entries)) + 1)
		q.lock = flock.New(s.lockOf(q.Card.ID))
		if err := q.lock.Lock(); err != nil {
			return err
		}
		err := s.append(entry{ID: q.Card.ID, Raised: &q.Card})
		if err != nil {
			q.Close()
		}
		return err
	})
	return q, err
}

// Close says that nobody waits for the answer any longer.
func (q *Question) Close() {
	_ = os.Remove(q.lock.Path()) // an unlocked file says the same
	_ = q.lock.Close()
}

// Await returns the event that settles the card: an approval of exactly what was asked, a denial, or its expiry.
func (q *Question) Await(ctx context.Context) (model.CardEvent, error) {
	poll := time.NewTicker(100 * time.Millisecond)
	defer poll.Stop()
	for size := int64(-1); ; {
		info, err := os.Stat(q.store.Path())
		if err != nil {
			return model.CardEvent{}, err
		}
		if info.Size() != size || ctx.Err() != nil || time.Now().After(q.Card.ExpiresAt) {
			size = info.Size()
			if event, err := q.settle(ctx); err != nil || event.State != "" {
				return event, err
			}
		}
		select {
		case <-poll.C:
		case <-ctx.Done():
		}
	}
}

// settle returns the card's answer, or expires it if its time has come. Until then the event is empty.
func (q *Question) settle(ctx context.Context) (event model.CardEvent, err error) {
	err = q.store.locked(func(entries []entry) error {
		entries = slices.DeleteFunc(entries, func(e entry) bool { return e.ID != q.Card.ID })
		var answer entry
		if i := slices.IndexFunc(entries, entry.changesState); i >= 0 {
			answer = entries[i]
		}
		switch approved := answer.Event.State == model.CardApproved; {
		case ctx.Err() != nil && answer.Event.State != model.CardDenied:
			event = Expiry(time.Now(), "the agent's call was cancelled")
		case slices.ContainsFunc(entries, func(e entry) bool { return e.inDoubt }):
			event = Expiry(time.Now(), answerLost)
		case approved && answer.Approves != Digest(q.Card):
			event = Expiry(time.Now(), "what was approved is not what was asked")
		case answer.Event.State == "" && time.Now().After(q.Card.ExpiresAt):
			event = Expiry(q.Card.ExpiresAt, unanswered)
		default:
			event = answer.Event
			return nil
		}
		return q.store.append(entry{ID: q.Card.ID, Change: Change{Event: event}})
	})
	return event, err
}

const unanswered = "nobody answered in time"

// Expiry is the event by which a command is given up, and why.
func Expiry(at time.Time, why string) model.CardEvent {
	return model.CardEvent{At: at.UTC(), Who: "refine-tui", State: model.CardExpired, Note: why}
}

// standing is replay, with each command that nobody waits for any longer expired: a dead asker cannot record that.
func (s Store) standing(entries []entry) []model.Card {
	cards := replay(entries)
	for i, c := range cards {
		switch {
		case c.Kind != model.CommandCard || c.State != model.CardOpen:
		case !s.awaited(c.ID):
			Change{Event: Expiry(c.RaisedAt, "the server that asked has ended")}.applyTo(&cards[i])
		case time.Now().After(c.ExpiresAt):
			Change{Event: Expiry(c.ExpiresAt, unanswered)}.applyTo(&cards[i])
		}
	}
	return cards
}

func (s Store) awaited(id string) bool {
	lock := flock.New(s.lockOf(id), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && !errors.Is(err, os.ErrNotExist)
}
