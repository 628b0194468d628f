package catalog

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/promote"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// boundRun is a run that is bound for the catalog.
type boundRun struct {
	origin.Folder
	from    Origin
	binding run.Binding
	fault   error
}

func (r boundRun) Base() (origin.Base, error) { return r.Onto, r.fault }

// Plan words the request. It uses no network.
func (r boundRun) Plan(c origin.Confirmed) (origin.Delivery, error) {
	p, b := r.from.Project, r.binding
	if b.Pruned {
		return origin.Delivery{}, model.Refuse("the copy of the catalog that run %s was judged against is gone; draft it again", r.Ref.ID)
	}
	if !p.IsTrusted() {
		return origin.Delivery{}, model.Refuse("%s may not open a request, not being among trusted_users", p.Who)
	}
	catalog, err := r.from.open(b)
	if err != nil {
		return origin.Delivery{}, err
	}
	var reasons []string
	for _, item := range c.Accepted {
		reasons = append(reasons, item.Proposal.Justification)
	}
	from := promote.Provenance{Card: b.Card, Channel: b.Channel, Thread: c.Card.Thread, Run: r.Ref.ID, Who: p.Who}
	request := forge.Request{Branch: b.Branch, Title: promote.Title(c.Changes), Body: promote.Body(reasons, from), Changes: c.Changes}
	return origin.Delivery{
		Request: &model.RequestPlan{
			Catalog: b.Catalog, Branch: b.Branch, Title: request.Title, Body: request.Body,
			Local: p.HasLocalCatalog(), Warnings: slices.Concat(b.Warnings, r.warnings(c.Changes)),
		},
		Publish: func() error { return r.publish(catalog, request, c.Accepted) },
	}, nil
}

func (r boundRun) warnings(changes []model.Change) (warnings []string) {
	clone := r.from.Project.Settings.Catalog.Dir
	for _, c := range changes {
		path, _ := filepath.Abs(filepath.Join(clone, c.Path)) // it fails only without a current folder
		switch {
		case !c.After.Exists:
		case clone == "":
			return []string{"the settings name no clone of the catalog (catalog.dir), so it was not checked that any channel would load this"}
		default:
			warnings = append(warnings, r.from.Warnings(path, r.binding.Channel, r.binding.Shared)...)
		}
	}
	return slices.Compact(warnings)
}

func (r boundRun) publish(catalog forge.Catalog, request forge.Request, accepted []model.Item) error {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	opened, err := catalog.Open(ctx, request)
	if err != nil {
		return err
	}
	record := run.Request{Run: r.Ref, Request: opened}
	for _, item := range accepted {
		record.Events = append(record.Events, model.Event{
			RunRef: r.Ref, At: time.Now().UTC(), Who: r.from.Project.Who, Action: model.ActionRequest,
			Proposal: item.Index, Path: item.Change.Path, Before: item.Subject.Before, After: item.Subject.After,
			Why: cmp.Or(opened.URL, opened.Branch), Justification: scrub.Cut(item.Proposal.Justification, run.MaxNote),
		})
	}
	if err := r.Own.SaveRequest(record); err != nil {
		return fmt.Errorf("the request on %s is open, but could not be recorded: %w; confirm again to finish it", request.Branch, err)
	}
	return nil
}
