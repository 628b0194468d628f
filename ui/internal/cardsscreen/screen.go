// Package cardsscreen is the Cards screen: the questions that wait for a trusted person, and what became of the others.
package cardsscreen

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/ui/internal/browser"
	"github.com/refine-tui/refine-tui/ui/internal/confirm"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/refining"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Services are those that the screen uses.
type Services struct {
	Cards  *cards.Service
	Drafts *draft.Service
}

// Screen lists the open cards, oldest first, and then the others, newest first.
type Screen struct {
	env         screen.Env
	services    Services
	loading     work.Single
	placeholder []pager.Line
	all         []model.Card
	cards       *browser.Browser[model.Card]
	// shown is set once the screen has been in view. Until then only the count is wanted.
	shown bool
	// askedAt is when the catalog was last asked about its pull requests.
	askedAt time.Time
	// expiring is set while a look is due for the end of a command card.
	expiring bool
}

// New returns the screen.
func New(env screen.Env, services Services) *Screen {
	return &Screen{env: env, services: services, cards: browser.New(env, entries{env, services.Cards})}
}

// Waiting counts the open cards.
func (s *Screen) Waiting() int {
	if n := slices.IndexFunc(s.all, func(c model.Card) bool { return !waits(c) }); n >= 0 {
		return n
	}
	return len(s.all)
}

// HasAny reports whether there is a card, open or not.
func (s *Screen) HasAny() bool { return len(s.all) > 0 }

func waits(c model.Card) bool { return c.State == model.CardOpen }

// Refresh reads the cards again, for a screen that is in view.
func (s *Screen) Refresh() {
	s.shown = true
	s.Recount()
}

// Seek selects a card, now or when the cards have been read.
func (s *Screen) Seek(id string) { s.cards.Seek(func(c model.Card) bool { return c.ID == id }) }

// Recount reads the cards again, wherever the user is.
func (s *Screen) Recount() {
	work.Read(s.env.Queue.Single(&s.loading, s.Recount), s.services.Cards.List, s.set)
}

func (s *Screen) set(cards []model.Card, err error) {
	open := slices.DeleteFunc(slices.Clone(cards), func(c model.Card) bool { return !waits(c) })
	for _, c := range open {
		if s.placeholder != nil && !slices.ContainsFunc(s.all, func(known model.Card) bool { return known.ID == c.ID }) {
			from := keys.When(c.HasChannel(), " from "+c.Channel)
			s.env.Announce(fmt.Sprintf("New card%s: %s. 3 shows it.", from, subjectOf(c)))
		}
	}
	if i := slices.IndexFunc(open, func(c model.Card) bool { return c.Kind == model.CommandCard }); i >= 0 && !s.expiring {
		s.expiring = true // no file need change when a card runs out
		s.env.After(max(time.Until(open[i].ExpiresAt), 0)+time.Second, func() {
			s.expiring = false
			s.Recount()
		})
	}
	slices.Reverse(cards)
	s.all = slices.Concat(open, slices.DeleteFunc(cards, waits))
	s.placeholder = pager.Placeholder(s.env.Theme, err, "No cards.", model.AboutCards)
	if !s.shown {
		return
	}
	if err != nil && len(s.all) > 0 {
		s.env.Fail(err)
	}
	s.cards.Set(s.all)
	const requestsGoStale = 5 * time.Minute
	if time.Since(s.askedAt) > requestsGoStale && s.hasRequests() {
		s.askCatalog()
	}
}

func (s *Screen) hasRequests() bool {
	return slices.ContainsFunc(s.all, func(c model.Card) bool {
		return c.Request.Branch != "" && c.State != model.CardMerged
	})
}

func (s *Screen) askCatalog() {
	s.askedAt = time.Now()
	release := s.env.Queue.Hold()
	work.Background(s.env.Queue, func() (struct{}, error) {
		defer release()
		return struct{}{}, s.services.Drafts.RefreshRequests(s.env.Context)
	}, s.done(""))
}

func (s *Screen) done(outcome string) func(struct{}, error) {
	return func(_ struct{}, err error) {
		if err != nil {
			s.env.Fail(err)
		} else if outcome != "" {
			s.env.Say(outcome)
		}
		s.env.Changed()
	}
}

// Keys returns the keys that work now.
func (s *Screen) Keys() keys.Table {
	c := s.cards.Selected()
	none := keys.When(s.cards.Len() == 0, "there is no card")
	foreign := keys.When(c.ReadOnly, "this card is shmobster's, and is only shown here")
	closed := keys.When(!waits(c) && c.State != model.CardDrafted, fmt.Sprintf("this card is %s", c.State))
	if c.Kind == model.CommandCard {
		return s.cards.Keys(
			keys.New(keys.Deciding, "a", "show the command whole; Y then lets it run, once", func() { s.approve(c) }).
				Hinted("approve").Unless(closed),
			keys.New(keys.Deciding, "x", "deny the command, with a reason for the agent", func() { s.decline(c, "Deny", "Denied.") }).
				Hinted("deny").Unless(closed),
		)
	}
	return s.cards.Keys(
		keys.New(keys.Deciding, "d", "draft the skill, or rewrite the draft, and review it", s.draft(c, false)).
			Hinted(cmp.Or(keys.When(c.Draft.ID != "", "draft anew"), "draft the skill")).Unless(none, foreign),
		keys.New(keys.Deciding, "D", "draft it as a skill that all channels share", s.draft(c, true)).
			Unless(none, foreign, keys.When(!s.env.Project.HasCatalog(), "no catalog is set")).
			ListedIf(s.env.Project.HasCatalog()),
		keys.New(keys.Deciding, "x", "decline, with a reason", func() { s.decline(c, "Decline", "Declined.") }).
			Hinted("decline").Unless(none, foreign, closed),
		keys.New(keys.Ordinary, "o", "open the draft in Review", func() { s.env.ShowRun(c.Draft) }).
			Hinted(keys.When(c.Draft.ID != "", "open draft")).
			Unless(keys.When(c.Draft.ID == "", "this card has no draft")),
		keys.New(keys.Ordinary, "l", "open the thread in Logs", func() { s.openThread(c) }).Hinted("open in Logs").Unless(none),
		keys.New(keys.Ordinary, "r", "ask the catalog what became of the pull requests", s.askCatalog).
			Unless(keys.When(!s.hasRequests(), "no pull request is open")).ListedIf(s.env.Project.HasCatalog()),
	)
}

func (s *Screen) draft(c model.Card, shared bool) func() {
	return func() {
		refining.Start(s.env, "Drafting", func(ctx context.Context, progress func(model.Progress)) (model.RunRef, error) {
			return s.services.Drafts.Draft(ctx, draft.Request{Card: c, Shared: shared}, progress)
		})
	}
}

func (s *Screen) approve(c model.Card) {
	confirm.Ask(s.env, func() (confirm.Question, error) {
		return confirm.Question{
			Title: "May this command run?", Verb: "run it once", Outcome: "✓ Approved. The agent gets its output.",
			Lines: question(s.env.Theme, c), Whole: true, Do: func() error { return s.services.Cards.Approve(c) },
		}, nil
	})
}

func (s *Screen) decline(c model.Card, verb, outcome string) {
	s.env.Ask(verb+". Reason: ", "", func(reason string) {
		work.Write(s.env.Queue, func() (struct{}, error) {
			return struct{}{}, s.services.Cards.Decline(c, reason)
		}, s.done(outcome))
	})
}

func (s *Screen) openThread(c model.Card) {
	work.Background(s.env.Queue, func() ([]model.Turn, error) {
		return s.services.Cards.Turns(s.env.Context, c)
	}, func(turns []model.Turn, err error) {
		switch {
		case err != nil:
			s.env.Fail(err)
		case len(turns) == 0:
			s.env.Warn("No log of this project holds the card's thread.")
		default:
			s.env.ShowLog(turns[len(turns)-1].TurnRef)
		}
	})
}

// Draw draws the screen.
func (s *Screen) Draw(width, height int) screen.Frame {
	title := draw.Title(s.env.Theme, "Cards", fmt.Sprintf("%d open of %d", s.Waiting(), len(s.all)))
	return screen.Frame{Rows: s.cards.Draw(draw.Box{Width: width, Height: height, Title: title}, s.placeholder)}
}
