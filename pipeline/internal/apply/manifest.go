package apply

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// The files in a run's folder by which Orphus knows of an apply.
const (
	snapshotDir  = "snapshots"
	manifestFile = run.ApplyManifestFile
)

// manifest is Orphus's apply manifest. ApplyID, Root and an entry's Proposal are our additions.
type manifest struct {
	RunID     string    `json:"runId"`
	AppliedAt time.Time `json:"appliedAt"`
	Entries   []entry   `json:"entries"`
	ApplyID   string    `json:"applyId,omitempty"`
	Root      string    `json:"root,omitempty"`
}

type entry struct {
	TargetPath   string `json:"targetPath"`
	Existed      bool   `json:"existed"`
	SnapshotFile string `json:"snapshotFile,omitempty"`
	Proposal     *int   `json:"proposal,omitempty"`

	base model.Hash
}

// proposals returns those that the manifest names, in order.
func (m manifest) proposals() []int {
	var named []int
	for _, e := range m.Entries {
		if e.Proposal != nil {
			named = append(named, *e.Proposal)
		}
	}
	slices.Sort(named)
	return named
}

// entries returns an entry for each proposal of the apply, live or not, in order.
// Each snapshot is the file before the whole apply, so restoring them last to first is right.
func (r *Record) entries() []entry {
	var entries []entry
	for _, f := range r.Files {
		for _, part := range f.Parts {
			entries = append(entries, entry{TargetPath: f.Path, Existed: f.Base != "", Proposal: &part.Proposal, base: f.Base})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return *a.Proposal - *b.Proposal })
	for i := range entries {
		if entries[i].Existed {
			entries[i].SnapshotFile = fmt.Sprintf("%03d.snapshot", i)
		}
	}
	return entries
}

func (r *Record) manifest(live []int) manifest {
	entries := slices.DeleteFunc(r.entries(), func(e entry) bool { return !holds(live, *e.Proposal) })
	return manifest{r.Run.ID, r.AppliedAt, entries, r.ID, r.Root}
}

func (d Destination) readRunFile(name string) (model.Content, error) {
	if resolved, err := store.Within(d.Run.Dir, name); err != nil || resolved != name {
		return model.Content{}, model.Refuse("%s is not a plain file in the run's folder", name)
	}
	content, err := store.Read(filepath.Join(d.Run.Dir, name), store.MaxFile)
	if err != nil {
		return content, model.Refuse("%s cannot be read: %v", name, store.Cause(err))
	}
	return content, nil
}

// checkManifest says how the manifest in the run's folder differs from what we wrote, or "". A different one may tell
// of a write that we do not know. With no manifest, nothing there claims anything.
func (p *planner) checkManifest(interrupted bool) string {
	content, err := p.to.readRunFile(manifestFile)
	if err != nil {
		return err.Error()
	}
	if !content.Exists || interrupted && p.record.Adopted {
		return ""
	}
	var found manifest
	err = store.ParseJSON(content.Text, &found)
	live := p.record.Live
	if interrupted { // the manifest may be that of any move since the last that finished
		live = found.proposals()
	}
	expected := p.record.manifest(live)
	if err != nil || store.Compact(found) != store.Compact(expected) {
		return manifestFile + " is not the one that the apply wrote"
	}
	return ""
}
