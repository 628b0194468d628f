package disk

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/loader"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Origin implements origin.Origin. Its runs are numbered. The last is whatever waits now, and each of the others
// stays as it was when it was confirmed.
type Origin struct {
	*Baselines
	// logs lists the project's logs that were written since a time.
	logs func(since time.Time) []string
	// authors has an author by the name and the hash of each change that has been looked into.
	authors sync.Map
}

// New returns the changes on disk of a project.
func New(p *project.Project, logs func(since time.Time) []string) *Origin {
	return &Origin{Baselines: NewBaselines(p), logs: logs}
}

func (o *Origin) runsDir() string { return filepath.Join(o.project.State, "disk", "runs") }

// refs lists the runs in order.
func (o *Origin) refs() (refs []model.RunRef) {
	for confirmed := true; confirmed; {
		id := fmt.Sprint("disk-", len(refs)+1)
		ref := model.RunRef{ID: id, Dir: filepath.Join(o.runsDir(), id)}
		refs, confirmed = append(refs, ref), o.isConfirmed(ref)
	}
	return refs
}

func (o *Origin) isConfirmed(ref model.RunRef) bool {
	records, _ := o.project.StateOf(ref).ApplyRecords() // the run's status reports it
	return len(records) > 0
}

// Waiting returns the run of whatever waits now, which may be nothing.
func (o *Origin) Waiting() model.RunRef {
	refs := o.refs()
	return refs[len(refs)-1]
}

// List implements origin.Origin. It lists the last run even if that is empty, since only opening it tells.
func (o *Origin) List() (listed []model.RunSummary, err error) {
	for _, ref := range o.refs() {
		listed = append(listed, model.RunSummary{RunRef: ref, Kind: model.OnDisk})
	}
	return listed, nil
}

// Find implements origin.Origin.
func (o *Origin) Find(id string) ([]model.RunRef, error) {
	return slices.DeleteFunc(o.refs(), func(ref model.RunRef) bool { return ref.ID != id }), nil
}

// Opener implements origin.Origin.
func (o *Origin) Opener() origin.Opener {
	base := origin.Base{Root: o.project.Root, Surface: o.project.Settings.Surface, IsProject: true}
	return func(ref model.RunRef) (origin.Run, bool) {
		if !strings.HasPrefix(ref.ID, "disk-") || filepath.Dir(ref.Dir) != o.runsDir() {
			return nil, false
		}
		r := &Run{Folder: origin.Folder{Ref: ref, Own: o.project.StateOf(ref), Onto: base}, origin: o}
		r.content = sync.OnceValues(r.read)
		return r, true
	}
}

// StateDir implements origin.Origin.
func (*Origin) StateDir() string { return "" }

// Tidy implements origin.Origin. What a kill has kept from being recorded as reviewed simply waits again.
func (*Origin) Tidy(origin.Ledger) error { return nil }

// WatchPaths implements origin.Origin.
func (o *Origin) WatchPaths() (paths []string, arriving bool) {
	p, at := o.project, o.places()
	var dirs []string
	for _, name := range hosts.Places() {
		if dir := o.path(name); dir != "" && !strings.Contains(name, "*") {
			dirs = append(dirs, dir)
		}
	}
	// Most of what is written at the top of the root is no agent file.
	paths = slices.DeleteFunc(loader.Paths(p.Root, nil, dirs), func(path string) bool { return path == p.Root })
	paths = append(paths, filepath.Join(at.project(), ledgerFile), filepath.Join(at.personal, ledgerFile))
	paths = append(paths, hosts.PluginRecords(p.Env)...)
	if top := git.WorkTree(p.Root); top != "" {
		own := filepath.Clean(git.DirsOf(top).Own)
		paths = append(paths, filepath.Join(own, "HEAD"), filepath.Join(own, "logs", "HEAD"))
	}
	if followed := o.followed.Load(); followed != nil {
		for _, name := range *followed {
			if !strings.Contains(name, host.PluginCache) {
				paths = append(paths, o.path(name))
			}
		}
	}
	return paths, false
}
