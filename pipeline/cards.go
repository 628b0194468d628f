package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/cardstore"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Flag says that the work of a thread may be worth a skill.
type Flag struct {
	Name, Why, Channel, Thread string
}

func (f Flag) check() error {
	for _, field := range []struct {
		name, text string
		limit      int
	}{{"name", f.Name, cardstore.MaxName}, {"reason", f.Why, cardstore.MaxWhy}, {"channel", cmp.Or(f.Channel, defaultChannel), cardstore.MaxName}, {"thread", f.Thread, cardstore.MaxName}} {
		if strings.TrimSpace(field.text) == "" {
			return fmt.Errorf("a flag needs a %s", field.name)
		}
		if utf8.RuneCountInString(field.text) > field.limit {
			return fmt.Errorf("the %s is over the limit of %d characters", field.name, field.limit)
		}
	}
	return nil
}

func (w *Workspace) cardStore() cardstore.Store {
	return cardstore.Store{Dir: filepath.Join(w.state, "cards")}
}

// Flag raises a card, or returns the one that the thread has. A failed notify command is no error: the card says so.
func (w *Workspace) Flag(f Flag) (card model.Card, fresh bool, err error) { return w.flag(f, false) }

func (w *Workspace) flag(f Flag, threadGuessed bool) (card model.Card, fresh bool, err error) {
	if err := f.check(); err != nil {
		return model.Card{}, false, err
	}
	now := time.Now().UTC()
	card = model.Card{
		Kind: model.SkillCard, State: model.CardOpen, RaisedAt: now,
		Channel: scrub.Mask(w.channelID(f.Channel)), Thread: scrub.Mask(f.Thread), ThreadGuessed: threadGuessed,
		Name: strings.Join(strings.Fields(scrub.Mask(f.Name)), " "), Why: strings.TrimSpace(scrub.Mask(f.Why)),
		Events: []model.CardEvent{{At: now, Who: w.who, State: model.CardOpen}},
	}
	theirs, _ := cardstore.OfShmobster(w.root, w.env) // Cards reports a damaged state file
	for _, old := range theirs {
		if old.Channel = cmp.Or(old.Channel, card.Channel); cardstore.Repeats(card, old) {
			return old, false, nil
		}
	}
	w.place.Claim()
	if len(w.settings.Notify) > 0 {
		card.NotifyProblem = notYetSent
	}
	if err = w.tieToThreads(); err == nil {
		card, fresh, err = w.cardStore().Raise(card)
	}
	if err != nil {
		return model.Card{}, false, fmt.Errorf("cannot raise the card: %w", err)
	}
	if fresh {
		card.NotifyProblem = w.notifyCard(card)
	}
	return card, fresh, nil
}

// Cards returns our cards and, in a shmobster folder, its own, oldest first. Those that can be read are, whatever the error.
func (w *Workspace) Cards() ([]model.Card, error) {
	ours, oursErr := w.cardStore().List()
	if damage, _ := store.SplitDamage(oursErr); damage.Line > 0 {
		oursErr = fmt.Errorf("%w, so a card or an answer is lost. To mend it, %s", oursErr, restoreOrMove)
	}
	theirs, theirsErr := cardstore.OfShmobster(w.root, w.env)
	all := slices.Concat(ours, theirs)
	slices.SortStableFunc(all, func(a, b model.Card) int { return a.RaisedAt.Compare(b.RaisedAt) })
	return all, errors.Join(oursErr, theirsErr)
}

// Decline records that a card is not worth a skill, or that its command may not run, and why.
func (w *Workspace) Decline(c model.Card, reason string) error {
	if c.Kind == model.CommandCard {
		return w.answerCommand(c, cardstore.Change{Event: w.cardEvent(model.CardDenied, reason)})
	}
	if err := w.trusted(c, model.CardDeclined); err != nil {
		return err
	}
	return w.cardStore().Update(c.ID, cardstore.Change{Event: w.cardEvent(model.CardDeclined, reason)}, func(now model.Card) error {
		if now.State != model.CardOpen && now.State != model.CardDrafted {
			return refuse("card %s cannot be declined: its state is already %s", c.ID, now.State)
		}
		return nil
	})
}

// trusted refuses the user a change of a card unless they may make it, and records on the card if they are not trusted.
func (w *Workspace) trusted(c model.Card, to model.CardState) error {
	if c.ReadOnly {
		return refuse("card %s is shmobster's, and is only shown here; answer it in its own thread", c.ID)
	}
	if c.Kind == model.CommandCard && to != model.CardApproved && to != model.CardDenied {
		return refuse("card %s holds a command, which can only be approved or denied", c.ID)
	}
	err := w.checkTrusted()
	if err == nil {
		return nil
	}
	attempt := w.cardEvent(to, "not among trusted_users")
	attempt.Refused = true
	return errors.Join(err, w.cardStore().Update(c.ID, cardstore.Change{Event: attempt}, nil))
}

func (w *Workspace) checkTrusted() error {
	if users := w.trustedUsers(); !slices.Contains(users, w.who) {
		return refuse("%s may not act on cards; trusted_users allows %s", w.who, cmp.Or(strings.Join(users, ", "), "nobody"))
	}
	return nil
}

// trustedUsers are those of the settings, or else the owner of the state folder.
func (w *Workspace) trustedUsers() []string {
	if len(w.settings.TrustedUsers) > 0 {
		return w.settings.TrustedUsers
	}
	info, err := os.Stat(w.state)
	if err != nil {
		return []string{w.who} // who will own it
	}
	owner, ok := info.Sys().(*syscall.Stat_t)
	if !ok || int(owner.Uid) == os.Getuid() {
		return []string{w.who}
	}
	if u, err := user.LookupId(fmt.Sprint(owner.Uid)); err == nil {
		return []string{u.Username}
	}
	return []string{fmt.Sprint("uid ", owner.Uid)}
}

// advance records a card's new state. An empty draft or request keeps the card's, but a new draft drops the old request.
func (w *Workspace) advance(id string, to model.CardState, note string, draft model.RunRef, request model.PullRequest) error {
	return w.cardStore().Update(id, cardstore.Change{Event: w.cardEvent(to, note), Draft: draft, Request: request}, nil)
}

func (w *Workspace) cardEvent(to model.CardState, note string) model.CardEvent {
	return model.CardEvent{At: time.Now().UTC(), Who: w.who, State: to, Note: scrub.Cut(strings.TrimSpace(note), cardstore.MaxWhy)}
}
