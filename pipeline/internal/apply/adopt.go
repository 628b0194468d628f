package apply

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// adopt builds a record from another tool's manifest. That tool kept the bytes before but not the bytes after, so we
// apply the proposals to the snapshots again: only then can we tell its change from a later edit.
func (p *planner) adopt(proposals []Proposal) error {
	content, err := p.to.readRunFile(manifestFile)
	if err != nil {
		return err
	}
	var m manifest
	if err := store.ParseJSON(content.Text, &m); err != nil {
		return model.Refuse("%s cannot be read: %v", manifestFile, err)
	}
	if m.Root != "" && !p.to.isRoot(m.Root) {
		return model.Refuse("run %s was applied to %s, not to this project; pass that as --root", p.to.Run.ID, m.Root)
	}

	p.begin(m.AppliedAt)
	p.record.Adopted = true
	var names []string
	byTarget := map[string][]entry{}
	for _, e := range m.Entries {
		name, err := store.Within(p.to.Root, e.TargetPath)
		if err != nil {
			return model.Refuse("the manifest names %s: %v", e.TargetPath, err)
		}
		if err := p.to.checkSurface(name); err != nil {
			return err
		}
		if byTarget[name] == nil {
			names = append(names, name)
		}
		byTarget[name] = append(byTarget[name], e)
	}
	aimedAt := map[string][]Proposal{}
	for _, proposal := range proposals {
		if name, err := store.Within(p.to.Root, proposal.TargetPath); err == nil {
			aimedAt[name] = append(aimedAt[name], proposal)
		}
	}
	for _, name := range names {
		f, err := p.adoptFile(name, byTarget[name], aimedAt[name])
		if err != nil {
			return err
		}
		p.record.Files = append(p.record.Files, f)
		for _, part := range f.Parts {
			p.record.Live = append(p.record.Live, part.Proposal)
		}
	}
	slices.Sort(p.record.Live)
	return nil
}

func (p *planner) adoptFile(name string, entries []entry, proposals []Proposal) (File, error) {
	current, err := p.current(File{Path: name})
	if err != nil {
		return File{}, err
	}
	f := File{Path: name}
	var base, from model.Content
	var results []model.Content
	for i, e := range entries {
		snapshot, err := p.snapshot(e)
		if err != nil {
			return f, err
		}
		if i == 0 {
			base, f.Base = snapshot, p.keep(snapshot)
		}
		if snapshot != from {
			from, results = snapshot, nil
		}
		at, result := explain(e, base, snapshot, current, proposals)
		if at < 0 {
			return f, model.Refuse("no proposal of the run accounts for the snapshot of %s, so its change cannot be told from later edits", name)
		}
		f.Parts = append(f.Parts, Part{Proposal: proposals[at].Index, Source: proposals[at].Hash, Justification: proposals[at].Justification})
		results, proposals = append(results, result), proposals[at+1:]
	}

	after, err := patch.Combine(from, results...)
	if err != nil {
		return f, model.Refuse("the manifest lists rival changes to %s: %v", name, err)
	}
	for i := range f.Parts {
		f.Parts[i].Result = p.keep(after)
	}
	// The manifest does not say which folders were made. Those that end up empty go with the file.
	at, _ := p.to.placeOf(name) // current has found it
	for dir := path.Dir(at.name); f.Base == "" && dir != "."; dir = path.Dir(dir) {
		f.NewDirs = slices.Insert(f.NewDirs, 0, dir)
	}
	return f, nil
}

func (p *planner) snapshot(e entry) (model.Content, error) {
	if !e.Existed {
		return model.Content{}, nil
	}
	if e.SnapshotFile != filepath.Base(e.SnapshotFile) {
		return model.Content{}, model.Refuse("the manifest names no snapshot in its own folder for %s", e.TargetPath)
	}
	snapshot, err := p.to.readRunFile(filepath.Join(snapshotDir, e.SnapshotFile))
	if err == nil && !snapshot.Exists {
		err = model.Refuse("the snapshot %s of %s is missing", e.SnapshotFile, e.TargetPath)
	}
	return snapshot, err
}

// explain finds the proposal behind an entry, and its result. Of those that fit the snapshot, it prefers one whose
// change is in the file now.
func explain(e entry, base, snapshot, current model.Content, proposals []Proposal) (int, model.Content) {
	best, bestResult := -1, model.Content{}
	for i, proposal := range proposals {
		if e.Proposal != nil && *e.Proposal != proposal.Index {
			continue
		}
		result, err := replay(proposal, base, snapshot)
		if err != nil {
			continue
		}
		if with, err := patch.Carry(snapshot, result, current); err == nil && with == current {
			return i, result
		}
		if best < 0 {
			best, bestResult = i, result
		}
	}
	return best, bestResult
}

// replay returns the snapshot with the proposal applied. Its diff was written against base, the file before the whole
// apply, and so may quote lines that an earlier proposal has changed.
func replay(proposal Proposal, base, snapshot model.Content) (model.Content, error) {
	result, err := patch.Apply(snapshot, proposal.TargetPath, proposal.Diff)
	if err == nil {
		return result.After, nil
	}
	if result, err = patch.Apply(base, proposal.TargetPath, proposal.Diff); err != nil {
		return model.Content{}, err
	}
	return patch.Carry(base, result.After, snapshot)
}
