package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/hermes"
	"github.com/refine-tui/refine-tui/pipeline/internal/promote"
	"github.com/refine-tui/refine-tui/pipeline/internal/roots"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// In a run's state folder: where the run is bound, and a catalog's base as it was when the run was made.
const (
	destinationFile = "destination.json"
	baseDir         = "base"
)

// destination is where a run's changes go. The zero destination is the workspace's root.
type destination struct {
	Version int `json:"version"`
	// Root is the resolved folder that takes the place of the workspace's, and Surface is all that may change in it.
	Root    string   `json:"root,omitempty"`
	Surface []string `json:"surface,omitempty"`
	// Catalog is set if Root is only a copy of a catalog's base. The changes then go to a request on Branch.
	Catalog string `json:"catalog,omitempty"`
	Branch  string `json:"branch,omitempty"`
	Channel string `json:"channel,omitempty"`
	Shared  bool   `json:"shared,omitempty"`
	// Card is the id of the card that the run is the draft of.
	Card string `json:"card,omitempty"`
	// Pruned is set once Root holds no more of the catalog than the skills that the run changes.
	Pruned bool `json:"pruned,omitempty"`
}

func (w *Workspace) stateOf(ref model.RunRef) string {
	if w.hermes.owns(ref) {
		return w.hermes.stateOf(ref.ID)
	}
	// A run inside the root has moved with it.
	dir := w.place.Current(ref.Dir)
	for _, former := range w.place.FormerPaths(dir) {
		if state := filepath.Join(w.state, "runs", roots.FolderFor(former)); !isAbsent(state) {
			return state
		}
	}
	return filepath.Join(w.state, "runs", roots.FolderFor(dir))
}

func (w *Workspace) destinationOf(ref model.RunRef) (d destination, err error) {
	if w.hermes.owns(ref) {
		return destination{Root: w.hermes.root, Surface: []string{"[!.]*"}}, w.hermes.fault
	}
	return w.destinationIn(w.stateOf(ref))
}

func (w *Workspace) destinationIn(state string) (d destination, err error) {
	_, err = store.Load(filepath.Join(state, destinationFile), &d)
	d.Root = w.place.Current(d.Root)
	return d, err
}

func (w *Workspace) bind(ref model.RunRef, d destination) error { return d.save(w.stateOf(ref)) }

func (d destination) save(state string) error {
	d.Version = store.Version
	return writeBelow(state, destinationFile, store.Compact(d), store.Private())
}

func (w *Workspace) site(ref model.RunRef) apply.Site {
	ref.Dir = w.place.Current(ref.Dir)
	d, err := w.destinationOf(ref)
	site := apply.Site{
		Root: cmp.Or(d.Root, w.root), Run: ref, State: w.stateOf(ref), Fault: err,
		ExtraSurface: w.settings.Surface, OnlyExtra: d.Root != "", ByRequest: d.Catalog != "",
		FromHermes: w.hermes.owns(ref), OpenDisk: store.OpenDisk,
	}
	site.FormerRoots = w.place.FormerPaths(site.Root)
	if site.OnlyExtra {
		site.ExtraSurface = d.Surface
	}
	return site
}

// treeOf returns a site's root as the gate sees it, together with the user's personal agents and skills.
func (w *Workspace) treeOf(site apply.Site, earlier map[string]model.Content) *gate.Tree {
	newTree := gate.NewTree
	if site.OnlyExtra {
		newTree = gate.NewSkillsTree
	}
	tree := newTree(site.Root, site.ExtraSurface, earlier)
	tree.Getenv = w.env
	if site.FromHermes {
		tree.Refusals = hermes.Refusals(site.Run)
		tree.Caveat = model.Finding{Rule: recordOnly, Detail: "Hermes's record cites nothing else"}
	}
	return tree
}

// HasCatalog reports whether the settings name a catalog.
func (w *Workspace) HasCatalog() bool {
	return w.settings.Catalog.Repo != "" || w.settings.Catalog.Dir != ""
}

// inCatalog returns the destination of a run that is bound for the catalog, whose base it copies into the run's state.
func (w *Workspace) inCatalog(ctx context.Context, ref model.RunRef, layout promote.Layout) (destination, error) {
	catalog, err := forge.New(w.settings.Catalog, w.env)
	if err != nil {
		return destination{}, err
	}
	_ = w.pruneCopies() // the next draft or request tries again
	base, err := store.Resolve(filepath.Join(w.stateOf(ref), baseDir))
	if err = cmp.Or(err, store.MakeDir(base)); err != nil {
		return destination{}, err
	}
	if _, err := catalog.Checkout(ctx, base); err != nil {
		return destination{}, fmt.Errorf("cannot read the catalog %s: %w", catalog, err)
	}
	return destination{Root: base, Surface: layout.Surface(), Catalog: catalog.String()}, nil
}

// newRun has fill make a run under a fresh id, and leaves nothing of it if that fails.
func (w *Workspace) newRun(fill func(model.RunRef) error) (model.RunRef, error) {
	ref, err := w.placeRun("")
	if err != nil {
		return model.RunRef{}, err
	}
	if err := fill(ref); err != nil {
		return model.RunRef{}, errors.Join(err, os.RemoveAll(ref.Dir), os.RemoveAll(w.stateOf(ref)))
	}
	return ref, nil
}
