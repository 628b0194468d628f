// Package catalog is the origin of the runs that are judged against a copy of a catalog, and end in a pull request.
package catalog

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/promote"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Patience bounds the opening of a request, during which the console cannot be left.
const Patience = 2 * time.Minute

// Origin implements origin.Origin. Its runs lie in the sessions, which list them.
type Origin struct {
	Project *project.Project
	// Warnings says why a skill at a path would be ill placed for a channel, or as shared.
	Warnings func(path, channel string, shared bool) []string
}

// List implements origin.Origin.
func (Origin) List() ([]model.RunSummary, error) { return nil, nil }

// Find implements origin.Origin.
func (Origin) Find(string) ([]model.RunRef, error) { return nil, nil }

// StateDir implements origin.Origin.
func (Origin) StateDir() string { return "" }

// WatchPaths implements origin.Origin.
func (Origin) WatchPaths() (paths []string, arriving bool) { return nil, false }

// Opener also takes a run whose binding cannot be read, so that it is never applied to the project by mistake.
func (o Origin) Opener() origin.Opener {
	return func(ref model.RunRef) (origin.Run, bool) {
		state := o.Project.StateOf(ref)
		b, err := state.Binding()
		base := origin.Base{Root: o.Project.Place.Current(b.Root), Name: b.Catalog, Surface: b.Surface}
		return boundRun{origin.Folder{Ref: ref, Own: state, Onto: base}, o, b, err}, err != nil || b.Root != ""
	}
}

// Bind copies the catalog's base into a run's state, and returns the binding to it.
func (o Origin) Bind(ctx context.Context, ref model.RunRef, layout promote.Layout) (run.Binding, error) {
	catalog, err := forge.New(o.Project.Settings.Catalog, o.Project.Env)
	if err != nil {
		return run.Binding{}, err
	}
	base, err := store.Resolve(o.Project.StateOf(ref).Path(run.BaseFolder))
	if err = cmp.Or(err, store.MakeDir(base)); err != nil {
		return run.Binding{}, err
	}
	warnings, err := catalog.Checkout(ctx, base)
	if err != nil {
		return run.Binding{}, fmt.Errorf("cannot draft for the catalog %s: %w", catalog, err)
	}
	return run.Binding{Root: base, Surface: layout.Surface(), Catalog: catalog.String(), Warnings: warnings}, nil
}

// open returns the catalog that a run is bound for, if the settings still name it.
func (o Origin) open(b run.Binding) (forge.Catalog, error) {
	catalog, err := forge.New(o.Project.Settings.Catalog, o.Project.Env)
	if err == nil && (catalog == nil || catalog.String() != b.Catalog) {
		err = model.Refuse("this run is bound for %s, which is no longer the catalog in the settings; set it back, or draft again", b.Catalog)
	}
	return catalog, err
}

// Refresh asks what has become of a request, and records it.
func (o Origin) Refresh(ctx context.Context, state run.State, r run.Request) error {
	const mayReopen = 30 * 24 * time.Hour
	b, err := state.Binding()
	was := r.Request.State
	if err != nil || was == forge.StateMerged || was == forge.StateClosed && time.Since(r.Request.OpenedAt) > mayReopen {
		return err
	}
	catalog, err := o.open(b)
	if err != nil {
		return err
	}
	if r.Request, err = catalog.State(ctx, r.Request); err != nil || r.Request.State == was {
		return err
	}
	return state.SaveRequest(r)
}
