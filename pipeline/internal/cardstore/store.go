// Package cardstore keeps the questions that wait for a trusted person, and reads those of a shmobster folder.
package cardstore

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/gofrs/flock"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Store is a folder with a journal of cards, which any number of processes may share. It keeps text as it is given.
type Store struct{ Dir string }

// Change is news of a card. Its empty fields change nothing.
type Change struct {
	Event   model.CardEvent   `json:"event,omitzero"`
	Draft   model.RunRef      `json:"draft,omitzero"`
	Request model.PullRequest `json:"request,omitzero"`
	// Thread is the one in whose log the card was found.
	Thread        string `json:"thread,omitempty"`
	NotifyProblem string `json:"notifyProblem,omitempty"`
	// Announced says that the notify command has taken the card.
	Announced bool `json:"announced,omitempty"`
	// Approves is the Digest of the card that the person who approved was shown.
	Approves string `json:"approves,omitempty"`
}

// entry is a line of the journal: a new card, or a change to one.
type entry struct {
	Version int         `json:"version"`
	ID      string      `json:"id"`
	Raised  *model.Card `json:"raised,omitempty"`
	Change

	// inDoubt marks a line above a damaged one, which may have taken it back.
	inDoubt bool
}

// changesState reports whether the change holds an event that took effect.
func (c Change) changesState() bool { return c.Event.State != "" && !c.Event.Refused }

func (c Change) applyTo(card *model.Card) {
	if c.Event.State != "" {
		card.Events = append(card.Events, c.Event)
	}
	if c.changesState() {
		card.State = c.Event.State
	}
	if c.Draft.ID != "" && c.Draft != card.Draft {
		card.Draft, card.Request = c.Draft, model.PullRequest{} // a rewrite is a new request
	}
	if c.Thread != "" {
		card.Thread, card.ThreadGuessed = c.Thread, false
	}
	card.Request = cmp.Or(c.Request, card.Request)
	card.NotifyProblem = cmp.Or(c.NotifyProblem, card.NotifyProblem)
	if c.Announced {
		card.NotifyProblem = ""
	}
}

// Path is the journal's.
func (s Store) Path() string { return filepath.Join(s.Dir, "cards.jsonl") }

// List returns the cards as they stand, oldest first. Beside a *store.DamageError, they are those that are left.
func (s Store) List() ([]model.Card, error) {
	entries, err := s.load()
	return s.standing(entries), err
}

func (s Store) load() ([]entry, error) {
	entries, err := store.LoadLines[entry](s.Path())
	damage, _ := store.SplitDamage(err)
	for i := range damage.Before {
		entries[i].inDoubt = true
	}
	return entries, err
}

// replay returns the cards. A draft or an open command that damage has put in doubt has lapsed: it may have been refused.
func replay(entries []entry) (cards []model.Card) {
	place, inDoubt := map[string]int{}, map[string]bool{}
	for _, e := range entries {
		if e.Raised != nil {
			place[e.ID], cards = len(cards), append(cards, *e.Raised)
		} else if i, known := place[e.ID]; known {
			e.applyTo(&cards[i])
		}
		if e.Raised != nil || e.changesState() {
			inDoubt[e.ID] = e.inDoubt
		}
	}
	for i, c := range cards {
		lapse := Expiry(c.RaisedAt, answerLost)
		if c.Kind == model.SkillCard {
			lapse.State = model.CardOpen
		}
		if inDoubt[c.ID] && (c.State == model.CardDrafted || c.Kind == model.CommandCard && c.State == model.CardOpen) {
			Change{Event: lapse}.applyTo(&cards[i])
		}
	}
	return cards
}

const answerLost = "its answer may have been in a damaged line of the journal"

// Raise gives a card its id and stores it. A thread has one skill card: if it has it already, that one is returned.
func (s Store) Raise(card model.Card) (raised model.Card, fresh bool, err error) {
	err = s.locked(func(entries []entry) error {
		cards := replay(entries)
		for _, e := range entries {
			if e.Raised == nil {
				continue
			}
			// A card answers for the thread that it was raised in, and for the one it was found in.
			if raised = cards[indexOf(cards, e.ID)]; Repeats(card, *e.Raised) || Repeats(card, raised) {
				return nil
			}
		}
		card.ID = newID(len(cards) + 1)
		raised, fresh = card, true
		return s.append(entry{ID: card.ID, Raised: &card})
	})
	return raised, fresh && err == nil, err
}

// newID is random, so that no answer to an earlier card fits a later one.
func newID(number int) string {
	var nonce [8]byte
	_, _ = rand.Read(nonce[:]) // it never fails
	return fmt.Sprintf("%x-%d", nonce, number)
}

// Update records a change to a card, unless check, which sees the card as it stands and may be nil, objects.
func (s Store) Update(id string, change Change, check func(model.Card) error) error {
	return s.locked(func(entries []entry) error {
		cards := s.standing(entries)
		i := indexOf(cards, id)
		if i < 0 {
			return fmt.Errorf("there is no card %s; refine-tui cards lists them", id)
		}
		if check != nil {
			if err := check(cards[i]); err != nil {
				return err
			}
		}
		return s.append(entry{ID: id, Change: change})
	})
}

func (s Store) append(e entry) error {
	e.Version = store.Version
	return store.Append(s.Path(), e)
}

func indexOf(cards []model.Card, id string) int {
	return slices.IndexFunc(cards, func(c model.Card) bool { return c.ID == id })
}

// locked keeps other writers out between reading the journal and adding to it.
func (s Store) locked(do func([]entry) error) error {
	if err := store.MakeDir(s.Dir); err != nil {
		return err
	}
	lock := flock.New(s.Dir, flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock %s: %w", s.Dir, err)
	}
	defer lock.Close()
	entries, err := s.load()
	if _, err := store.SplitDamage(err); err != nil {
		return err
	}
	return do(entries)
}

// Hold keeps anyone else from confirming a draft of a card, until release is called.
func (s Store) Hold(id string) (release func() error, err error) {
	lock := flock.New(filepath.Join(s.Dir, filepath.Base(id)+".confirming"))
	if err := cmp.Or(store.MakeDir(s.Dir), lock.Lock()); err != nil {
		return nil, fmt.Errorf("cannot lock card %s: %w", id, err)
	}
	return lock.Close, nil
}

// Repeats reports whether two cards ask for a skill from the same thread.
func Repeats(a, b model.Card) bool {
	sameThread := a.Thread == b.Thread && (a.Channel == b.Channel || IsSession(a.Thread))
	return sameThread && a.Kind == model.SkillCard && b.Kind == model.SkillCard
}

var uuid = regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)

// IsSession reports whether a thread is a host's session, which is the same in any channel. Another, such as main, is not.
func IsSession(thread string) bool { return uuid.MatchString(thread) }
