package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
	"github.com/refine-tui/refine-tui/pipeline/internal/promote"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// requestPatience bounds the opening of a request, during which the console cannot be left.
const requestPatience = 2 * time.Minute

// RequestPlan is the pull request that a Plan would open.
type RequestPlan struct {
	Catalog, Branch, Title, Body string
	// Local marks a catalog that is only a local repository, where the request is just the branch.
	Local    bool
	Warnings []string
}

// requested is our record of a request that was opened.
type requested struct {
	Version int               `json:"version"`
	Run     model.RunRef      `json:"run"`
	Request model.PullRequest `json:"request"`
	Events  []model.Event     `json:"events"`
}

// requestIn returns the record in a run's state folder, which is the zero one if there is none.
func requestIn(state string) (r requested, err error) {
	_, err = store.Load(filepath.Join(state, apply.RequestFile), &r)
	return r, err
}

func (w *Workspace) saveRequest(r requested) error {
	r.Version = store.Version
	return writeBelow(w.stateOf(r.Run), apply.RequestFile, store.Compact(r), store.Private())
}

// catalogOf returns the catalog that a run is bound for, if the settings still name it.
func (w *Workspace) catalogOf(d destination) (forge.Catalog, error) {
	catalog, err := forge.New(w.settings.Catalog, w.env)
	if err == nil && (catalog == nil || catalog.String() != d.Catalog) {
		err = refuse("this run is bound for %s, which is no longer the catalog in the settings; set it back, or draft again", d.Catalog)
	}
	return catalog, err
}

// checkConfirmer refuses someone who is not trusted, and a draft whose card is declined, or taken up by another draft.
func (w *Workspace) checkConfirmer(ref model.RunRef, d destination) (model.Card, error) {
	if d.Pruned {
		return model.Card{}, refuse("the copy of the catalog that run %s was judged against is gone; draft it again", ref.ID)
	}
	if d.Card == "" {
		if d.Catalog != "" && !slices.Contains(w.trustedUsers(), w.who) {
			return model.Card{}, refuse("%s may not open a request, not being among trusted_users", w.who)
		}
		return model.Card{}, nil
	}
	card, err := w.currentCard(d.Card)
	if err != nil {
		return card, err
	}
	switch err := w.checkTrusted(); {
	case err != nil:
		return card, err
	case card.State == model.CardDeclined:
		return card, refuse("card %s was declined after this was drafted", card.ID)
	case card.State == model.CardOpen:
		return card, refuse("card %s has no record of this draft; draft it again", card.ID)
	case card.Draft.ID != ref.ID && card.State == model.CardRequested:
		return card, refuse("card %s has an open request from another draft, run %s; close that request, or reject this draft", card.ID, card.Draft.ID)
	case card.Draft.ID != ref.ID && card.State == model.CardMerged:
		return card, refuse("card %s was merged from another draft, run %s; undo that one, or reject this draft", card.ID, card.Draft.ID)
	}
	// A kill can leave the card a step behind a request.
	for _, state := range w.otherStates(ref) {
		if other, _ := w.destinationIn(state); other.Card != card.ID { // that run reports its own damage
			continue
		}
		if r, _ := requestIn(state); r.Request.State == forge.StateOpen {
			return card, refuse("card %s has an open request from another draft, run %s; close that request, or reject this draft", card.ID, r.Run.ID)
		}
	}
	return card, nil
}

// holdingCard calls confirm while no other draft of the run's card, if it has one, can be confirmed.
// The lock on the root does not see to that, since each draft for a catalog has a root of its own.
func (w *Workspace) holdingCard(ref model.RunRef, confirm func() error) error {
	d, _ := w.destinationOf(ref) // confirm meets the same error
	if d.Card != "" {
		release, err := w.cardStore().Hold(d.Card)
		if err != nil {
			return err
		}
		defer release() //nolint:errcheck // the lock also ends with the process
	}
	if d.Catalog != "" {
		defer w.pruneCopies() //nolint:errcheck // the next draft or request tries again
	}
	return confirm()
}

// planRequest words the request for an apply whose steps are planned. It uses no network.
func (w *Workspace) planRequest(p *prepared, card model.Card, changes []model.Change) error {
	d := p.destination
	if _, err := w.catalogOf(d); err != nil {
		return err
	}
	var reasons []string
	for _, item := range p.accepted {
		reasons = append(reasons, item.Proposal.Justification)
	}
	from := promote.Provenance{Card: d.Card, Channel: d.Channel, Thread: card.Thread, Run: p.Run.ID, Who: w.who}
	p.Request = &RequestPlan{
		Catalog: d.Catalog, Branch: d.Branch, Title: promote.Title(changes), Body: promote.Body(reasons, from),
		Local: w.settings.Catalog.Repo == "",
	}
	for _, c := range changes {
		if c.After.Exists {
			p.Request.Warnings = append(p.Request.Warnings, w.warningsFor(c.Path, d)...)
		}
	}
	p.Request.Warnings = slices.Compact(p.Request.Warnings)
	return nil
}

func (w *Workspace) warningsFor(name string, d destination) []string {
	if w.settings.Catalog.Dir == "" {
		return []string{"the settings name no clone of the catalog (catalog.dir), so it was not checked that any channel would load this"}
	}
	dir, _ := filepath.Abs(w.settings.Catalog.Dir) // it fails only without a current folder
	return w.destinationWarnings(filepath.Join(dir, name), d.Channel, d.Shared)
}

// openRequest carries out a plan that has a request. The lock that is held is on the run's own copy of the base.
func (w *Workspace) openRequest(p prepared) error {
	catalog, err := w.catalogOf(p.destination)
	if err != nil {
		return err
	}
	r := forge.Request{Branch: p.Request.Branch, Title: p.Request.Title, Body: p.Request.Body}
	for _, f := range p.Files {
		r.Changes = append(r.Changes, f.Change)
	}
	ctx, cancel := context.WithTimeout(context.Background(), requestPatience)
	defer cancel()
	record := requested{Run: p.Run}
	if record.Request, err = catalog.Open(ctx, r); err != nil {
		return err
	}
	for _, item := range p.accepted {
		record.Events = append(record.Events, model.Event{
			RunRef: p.Run, At: time.Now().UTC(), Who: w.who, Action: model.ActionRequest, Proposal: item.Index, Path: item.Change.Path,
			Why: cmp.Or(record.Request.URL, record.Request.Branch), Justification: scrub.Cut(item.Proposal.Justification, maxNote),
			Before: item.Subject.Before, After: item.Subject.After,
		})
	}
	if err := w.saveRequest(record); err != nil {
		return fmt.Errorf("the request on %s is open, but could not be recorded: %w; confirm again to finish it", r.Branch, err)
	}
	return nil
}
