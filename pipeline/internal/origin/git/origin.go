package git

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Origin implements origin.Origin. It lists only the run that this process was asked to open: a branch that was looked
// at once must not wait in Review for ever. The same request finds the same run, with its decisions.
type Origin struct {
	project *project.Project
	asked   atomic.Pointer[model.RunRef]
	pulls   watch.Memo[loadedPull]
}

// New returns the origin of a project's branches.
func New(p *project.Project) *Origin { return &Origin{project: p} }

// record says what a run compares: a range, or if that has a number a pull request.
type record struct {
	Version   int        `json:"version"`
	CreatedAt time.Time  `json:"createdAt"`
	Range     Range      `json:"range,omitzero"`
	Pull      forge.Pull `json:"pull,omitzero"`
}

// OpenRange returns the run of a range. It makes none if no agent file has changed.
func (o *Origin) OpenRange(ctx context.Context, r Range) (model.RunRef, *Changes, error) {
	changes, err := Compare(ctx, o.project.Root, o.project.Env, r)
	if err != nil || len(changes.Names) == 0 {
		return model.RunRef{}, changes, err
	}
	name := cmp.Or(forge.Slug(filepath.Base(r.Head)), "work")
	ref := o.ref(fmt.Sprintf("%.20s-%.6s", name, model.HashOf(store.Compact(changes.Range))))
	return ref, changes, o.keep(ref, record{Range: changes.Range})
}

// OpenPull is OpenRange for a pull request, given by its number or its address.
func (o *Origin) OpenPull(ctx context.Context, typed string) (model.RunRef, *Changes, error) {
	c, remotes := cloneAt(o.project.Root, o.project.Env), map[string]string{}
	if c.top != "" {
		remotes = git.DirsOf(c.top).RemoteAddresses()
	}
	pull, err := forge.FindPull(typed, remotes, o.project.Env)
	if err != nil {
		return model.RunRef{}, nil, err
	}
	kept, err := fetch(ctx, pull, c, o.project.Env)
	if err != nil {
		return model.RunRef{}, nil, err
	}
	pull, changes := kept.Offer.Pull, changesOf(kept.Offer, kept.blob)
	if len(changes.Names) == 0 {
		return model.RunRef{}, changes, nil
	}
	ref := o.ref(fmt.Sprintf("pr-%d-%.4s", pull.Number, model.HashOf(pull.Host+"/"+pull.Repo)))
	if err := o.keep(ref, record{Pull: pull}); err != nil {
		return ref, nil, err
	}
	return ref, changes, run.State(ref.Dir).Save(run.PullFile, kept)
}

func (o *Origin) keep(ref model.RunRef, r record) error {
	o.project.Place.Claim()
	o.asked.Store(&ref)
	r.Version, r.CreatedAt = store.Version, time.Now().UTC()
	return run.State(ref.Dir).Save(run.BranchFile, r)
}

// ref names a run, whose state is all the folder that it has.
func (o *Origin) ref(id string) model.RunRef {
	return model.RunRef{ID: id, Dir: filepath.Join(o.StateDir(), id)}
}

// StateDir implements origin.Origin.
func (o *Origin) StateDir() string { return filepath.Join(o.project.State, "branches") }

// List implements origin.Origin.
func (o *Origin) List() ([]model.RunSummary, error) {
	if ref := o.asked.Load(); ref != nil {
		return []model.RunSummary{{RunRef: *ref}}, nil
	}
	return nil, nil
}

// Find implements origin.Origin.
func (o *Origin) Find(id string) ([]model.RunRef, error) {
	if ref := o.ref(id); !store.IsAbsent(ref.Dir) {
		return []model.RunRef{ref}, nil
	}
	return nil, nil
}

// Opener implements origin.Origin.
func (o *Origin) Opener() origin.Opener {
	return func(ref model.RunRef) (origin.Run, bool) {
		if ref != o.ref(ref.ID) {
			return nil, false
		}
		onto := origin.Base{Root: o.project.Root}
		changes := sync.OnceValues(func() (*Changes, error) { return o.Changes(ref) })
		return branchRun{origin.Folder{Ref: ref, Own: run.State(ref.Dir), Onto: onto}, changes}, true
	}
}

// Changes returns what a run compares, as it is now.
func (o *Origin) Changes(ref model.RunRef) (*Changes, error) {
	r, err := recordOf(ref)
	if err != nil {
		return nil, err
	}
	if r.Pull.Number == 0 {
		return Compare(context.Background(), o.project.Root, o.project.Env, r.Range)
	}
	state := run.State(ref.Dir)
	loaded := o.pulls.Get(ref.ID, watch.StampOf(state.Path(run.PullFile)), func() loadedPull {
		var kept keptPull
		if found, err := state.Load(run.PullFile, &kept); !found || err != nil {
			return loadedPull{err: fmt.Errorf("our copy of %s cannot be read; run refine-tui review --pr again", r.Pull)}
		}
		return loadedPull{changes: changesOf(kept.Offer, kept.blob)}
	})
	return loaded.changes, loaded.err
}

type loadedPull struct {
	changes *Changes
	err     error
}

func recordOf(ref model.RunRef) (r record, err error) {
	found, err := run.State(ref.Dir).Load(run.BranchFile, &r)
	if err == nil && !found {
		err = fmt.Errorf("it is not known what run %s compares; open it again with refine-tui review", ref.ID)
	}
	return r, err
}

// WatchPaths returns what changes when a branch moves.
func (o *Origin) WatchPaths() (paths []string, arriving bool) {
	if o.asked.Load() == nil {
		return nil, false
	}
	top := git.WorkTree(o.project.Root)
	if top == "" {
		return nil, false
	}
	dirs := git.DirsOf(top)
	return []string{dirs.Own + "/index", dirs.Own + "/HEAD", dirs.Own + "/FETCH_HEAD", filepath.Join(dirs.Common, git.Heads)}, false
}

// Tidy implements origin.Origin.
func (*Origin) Tidy(origin.Ledger) error { return nil }
