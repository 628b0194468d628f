// Package draft makes runs of our own: a skill from a card's thread, or one change to a skill.
package draft

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/channel"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/catalog"
	"github.com/refine-tui/refine-tui/pipeline/internal/promote"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// Service makes drafts, and follows the pull requests that they become.
type Service struct {
	project   *project.Project
	channels  *channel.Service
	cards     *cards.Service
	runs      *review.Runs
	collector *refine.Collector
	refiner   *refine.Service
	catalog   catalog.Origin
}

// New returns a Service.
func New(channels *channel.Service, all *cards.Service, runs *review.Runs, c *refine.Collector, r *refine.Service, to catalog.Origin) *Service {
	return &Service{to.Project, channels, all, runs, c, r, to}
}

const stageDraft = "draft"

// Request asks for the skill of a card.
type Request struct {
	Card model.Card
	// Shared puts it among a catalog's shared skills, and not its channel's.
	Shared bool
}

// Draft makes a run that proposes the card's skill, written from its thread: by the model if one is set, or else as
// an outline. Each call makes a new run, which the card names until any of its drafts is confirmed.
// A failure leaves the card as it was. progress may be nil.
func (s *Service) Draft(ctx context.Context, r Request, progress func(model.Progress)) (model.RunRef, error) {
	if err := s.cards.TieToThreads(); err != nil {
		return model.RunRef{}, err
	}
	card, err := s.cards.Drafts().CardToDraft(r.Card.ID)
	if err != nil {
		return model.RunRef{}, err
	}
	refine.NewReporter(progress, model.RunRef{}, stageDraft).Doing("reading the thread")
	turns, err := s.cards.Turns(ctx, card)
	if err != nil {
		return model.RunRef{}, err
	} else if len(turns) == 0 {
		return model.RunRef{}, fmt.Errorf("no log holds the thread of card %s, so there is nothing to draft from; its turn may not have ended yet, or may have expired", card.ID)
	}

	for i := range turns {
		if turns[i].Host == logs.ToolCalls {
			turns[i].Request = "" // it repeats the call, and is not the thread's task
		}
	}

	return s.runs.New(func(ref model.RunRef) error {
		report := refine.NewReporter(progress, ref, stageDraft)
		report.Doing("looking for a skill that covers it")
		subject := promote.Subject{Name: promote.Name(card.Name), Why: card.Why, Turns: turns}
		target, err := s.bindDraft(ctx, ref, card, r.Shared, &subject)
		if err != nil {
			return err
		}
		if err := s.collector.Turns(ref, turns); err != nil {
			return err
		}
		draft, how, err := s.compose(ctx, ref, subject, report)
		if err != nil {
			return err
		}

		change := model.Change{Path: target, Before: subject.Existing, After: model.Present(draft.Text)}
		lines := strings.ReplaceAll(strings.Trim(fmt.Sprint(draft.Lines), "[]"), " ", ", ")
		citations := []model.Citation{{Source: "session transcript", Locator: "line " + lines}}
		if err := s.saveChange(ref, change, scrub.Cut(card.Why, run.MaxNote)+"\n\n"+how, citations); err != nil {
			return err
		}
		return s.cards.Drafts().Drafted(card.ID, ref, how)
	})
}

// hostOf returns the host that a thread ran in. Our own record of a tool call does not say.
func hostOf(card model.Card, turns []model.Turn) string {
	for _, t := range slices.Backward(turns) {
		if t.Host != logs.ToolCalls {
			return t.Host
		}
	}
	return card.Client // Claude Code's is also its id
}

// bindDraft decides where a draft goes, and returns its path there. It notes in subject the skill that it will change, if any.
func (s *Service) bindDraft(ctx context.Context, ref model.RunRef, card model.Card, shared bool, subject *promote.Subject) (string, error) {
	state := s.project.StateOf(ref)
	if !s.project.HasCatalog() {
		own := promote.HostFolder(hostOf(card, subject.Turns))
		target, err := findCovering(s.project.Root, []string{own}, own, subject)
		return target, cmp.Or(err, state.Bind(run.Binding{Card: card.ID}))
	}
	b, layout, err := s.inCatalog(ctx, ref)
	if err != nil {
		return "", err
	}
	name, id := s.channels.Name(card.Channel), card.ID
	if card.Draft.ID != "" {
		id += "-" + ref.ID // a rewrite is a new request
	}
	// A shared skill hides a channel's of the same name, so it is the one to change.
	common, own := layout.Folder(name, true), layout.Folder(name, shared)
	target, err := findCovering(b.Root, []string{common, own}, own, subject)
	b.Card, b.Channel, b.Branch = card.ID, card.Channel, promote.Branch(name, subject.Name, id)
	b.Shared = shared || common != own && path.Dir(path.Dir(target)) == common
	return target, cmp.Or(err, state.Bind(b))
}

// inCatalog copies the catalog for a run, and first prunes the copies that no run needs.
func (s *Service) inCatalog(ctx context.Context, ref model.RunRef) (run.Binding, promote.Layout, error) {
	layout, err := promote.LayoutOf(s.project.Settings.Catalog)
	if err != nil {
		return run.Binding{}, layout, err
	}
	_ = s.catalog.Tidy(s.runs) // the next draft or request tries again
	b, err := s.catalog.Bind(ctx, ref, layout)
	return b, layout, err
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
func (s *Service) compose(ctx context.Context, ref model.RunRef, subject promote.Subject, report *refine.Reporter) (promote.Draft, string, error) {
	backend, err := s.refiner.Backend()
	if refine.IsNoBackend(err) {
		return subject.Outline(), "An outline of the thread's record, since no model is set.", nil
	} else if err != nil {
		return promote.Draft{}, "", err
	}
	report.Doing("asking the model")
	drafted, err := subject.Ask(ctx, backend, s.refiner.Tools(ref, report.Doing), report.Used)
	return drafted, "Drafted by a model from the thread's record.", err
}
