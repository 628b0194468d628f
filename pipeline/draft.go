package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/promote"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const stageDraft = "draft"

// DraftRequest asks for the skill of a card.
type DraftRequest struct {
	Card model.Card
	// Shared puts it among a catalog's shared skills, and not its channel's.
	Shared bool
}

// Draft makes a run that proposes the card's skill, written from its thread: by the model if one is set, or else as
// an outline. Each call makes a new run, which the card names until any of its drafts is confirmed.
// A failure leaves the card as it was. progress may be nil.
func (w *Workspace) Draft(ctx context.Context, r DraftRequest, progress func(Progress)) (model.RunRef, error) {
	if err := w.tieToThreads(); err != nil {
		return model.RunRef{}, err
	}
	card, err := w.cardToDraft(r.Card.ID)
	if err != nil {
		return model.RunRef{}, err
	}
	report := &reporter{to: progress, now: Progress{Stage: stageDraft}}
	report.update(func(p *Progress) { p.Doing = "reading the thread" })
	turns, err := w.CardTurns(ctx, card)
	if err != nil {
		return model.RunRef{}, err
	} else if len(turns) == 0 {
		return model.RunRef{}, fmt.Errorf("no log holds the thread of card %s, so there is nothing to draft from; its turn may not have ended yet, or may have expired", card.ID)
	}

	for i := range turns {
		if turns[i].Host == mcpHost {
			turns[i].Request = "" // it repeats the call, and is not the thread's task
		}
	}

	return w.newRun(func(ref model.RunRef) error {
		report.update(func(p *Progress) { p.Run, p.Doing = ref, "looking for a skill that covers it" })
		subject := promote.Subject{Name: promote.Name(card.Name), Why: card.Why, Turns: turns}
		target, err := w.bindDraft(ctx, ref, card, r.Shared, &subject)
		if err != nil {
			return err
		}
		if err := w.collectTurns(ref, turns); err != nil {
			return err
		}
		draft, how, err := w.compose(ctx, ref, subject, report)
		if err != nil {
			return err
		}

		change := model.Change{Path: target, Before: subject.Existing, After: model.Present(draft.Text)}
		lines := strings.ReplaceAll(strings.Trim(fmt.Sprint(draft.Lines), "[]"), " ", ", ")
		citations := []model.Citation{{Source: "session transcript", Locator: "line " + lines}}
		if err := w.saveChange(ref, change, scrub.Cut(card.Why, maxNote)+"\n\n"+how, citations); err != nil {
			return err
		}
		if _, err := w.cardToDraft(card.ID); err != nil { // someone may have acted on it while the model wrote
			return err
		}
		return w.advance(card.ID, model.CardDrafted, how, ref, model.PullRequest{})
	})
}

// currentCard returns a card as it is on disk, which another console may have changed.
func (w *Workspace) currentCard(id string) (model.Card, error) {
	cards, err := w.Cards()
	if i := slices.IndexFunc(cards, func(c model.Card) bool { return c.ID == id }); i >= 0 {
		return cards[i], nil
	}
	return model.Card{}, cmp.Or(err, fmt.Errorf("there is no card %s", id))
}

func (w *Workspace) cardToDraft(id string) (model.Card, error) {
	card, err := w.currentCard(id)
	if err != nil {
		return card, err
	}
	if err := w.trusted(card, model.CardDrafted); err != nil {
		return card, err
	}
	switch card.State {
	case model.CardDeclined:
		return card, refuse("card %s was declined", id)
	case model.CardRequested:
		return card, refuse("card %s has an open request, on %s; merge or close it before a rewrite", id, card.Request.Branch)
	default:
		return card, nil
	}
}

// channelName returns what a channel is called in a catalog. A card may name one that no policy knows.
func (w *Workspace) channelName(id string) string {
	if c, err := w.channel(id); err == nil {
		return cmp.Or(c.Name, c.ID)
	}
	return id
}

// bindDraft decides where a draft goes, and returns its path there. It notes in s the skill that it will change, if any.
func (w *Workspace) bindDraft(ctx context.Context, ref model.RunRef, card model.Card, shared bool, s *promote.Subject) (target string, err error) {
	var d destination
	if !w.HasCatalog() {
		own := promote.HostFolder(s.Turns[len(s.Turns)-1].Host)
		target, err = findCovering(w.root, []string{own}, own, s)
	} else {
		layout, layoutErr := promote.LayoutOf(w.settings.Catalog)
		if layoutErr != nil {
			return "", layoutErr
		}
		if d, err = w.inCatalog(ctx, ref, layout); err != nil {
			return "", err
		}
		channel, id := w.channelName(card.Channel), card.ID
		if card.Draft.ID != "" {
			id += "-" + ref.ID // a rewrite is a new request
		}
		// A shared skill hides a channel's of the same name, so it is the one to change.
		common, own := layout.Folder(channel, true), layout.Folder(channel, shared)
		target, err = findCovering(d.Root, []string{common, own}, own, s)
		d.Channel, d.Shared = card.Channel, shared || common != own && path.Dir(path.Dir(target)) == common
		d.Branch = promote.Branch(channel, s.Name, id)
	}
	d.Card = card.ID
	return target, cmp.Or(err, w.bind(ref, d))
}

// findCovering returns the path of a skill in the folders that covers s, which then has its name and text,
// or else the path of a new one in the folder own.
func findCovering(root string, folders []string, own string, s *promote.Subject) (string, error) {
	for _, name := range promote.Covering(s.Name, s.Turns) {
		for _, folder := range folders {
			target := path.Join(folder, name, "SKILL.md")
			if _, err := store.Within(root, target); err != nil {
				continue // what a link leads to outside the root is not ours to read
			}
			existing, err := store.Read(filepath.Join(root, target), store.MaxFile)
			if err != nil || existing.Exists {
				s.Name, s.Existing = name, existing
				return target, err
			}
		}
	}
	return path.Join(own, s.Name, "SKILL.md"), nil
}

// compose drafts the skill, and says in a sentence how.
func (w *Workspace) compose(ctx context.Context, ref model.RunRef, s promote.Subject, report *reporter) (promote.Draft, string, error) {
	backend, err := w.backend()
	if IsNoBackend(err) {
		return s.Outline(), "An outline of the thread's record, since no model is set.", nil
	} else if err != nil {
		return promote.Draft{}, "", err
	}
	doing := func(what string) { report.update(func(p *Progress) { p.Doing = what }) }
	used := func(in, out int) { report.update(func(p *Progress) { p.TokensIn += in; p.TokensOut += out }) }
	doing("asking the model")
	draft, err := s.Ask(ctx, backend, w.toolsFor(ref, forModel(w.sourcesOf(ref).Manifest), doing), used)
	return draft, "Drafted by a model from the thread's record.", err
}
