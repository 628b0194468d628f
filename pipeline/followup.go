package pipeline

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/evidence"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/verify"
)

// followUp is the run that takes over what a reviewer left for later.
type followUp struct {
	ref, origin model.RunRef
	proposals   []string
	findings    verify.Findings
	revisions   runs.Revisions
	destination destination
	// exists marks one that an earlier apply of the same run made.
	exists bool
}

var followUpSuffix = regexp.MustCompile(`-later\d*$`)

// planFollowUp returns nil if nothing was left for later.
func planFollowUp(j judged) (*followUp, error) {
	f := &followUp{origin: j.RunRef, findings: verify.Findings{}, destination: j.destination}
	var hashes []model.Hash
	for _, item := range j.Run.Chosen(model.Later) {
		if hasLostFinding(item) {
			return nil, refuse("proposal %d cannot be left for later, since a refutation of it may be lost; verify it again", item.Index)
		}
		content, err := store.Read(runs.ProposalPath(j.RunRef, item.File), store.MaxFile)
		if err != nil {
			return nil, refuse("proposal %d cannot be left for later: %v; reject it instead", item.Index, err)
		}
		for _, r := range j.revisions.Of(item.File, content.Hash()) {
			r.File, r.Carried = runs.ProposalName(len(f.proposals)), true
			f.revisions = append(f.revisions, r)
		}
		f.proposals, hashes = append(f.proposals, content.Text), append(hashes, content.Hash())
		if item.Verification.Outcome != "" {
			maps.Copy(f.findings, findingsOn(item, item.Verification))
		}
	}
	if len(f.proposals) == 0 {
		return nil, nil
	}

	session := runs.Session{Dir: filepath.Dir(j.Dir)}
	for n := 1; ; n++ {
		id := fmt.Sprintf("%.180s-later", followUpSuffix.ReplaceAllString(j.ID, ""))
		if n > 1 {
			id += fmt.Sprint(n)
		}
		f.ref = session.Ref(id)
		if _, err := os.Lstat(f.ref.Dir); errors.Is(err, fs.ErrNotExist) {
			return f, nil
		} else if err != nil {
			return nil, err
		}
		stored, _ := readProposals(f.ref) // an unreadable run is not ours
		f.exists = f.ref != f.origin && slices.EqualFunc(stored, hashes, func(s runs.Stored, h model.Hash) bool { return s.Hash == h })
		if f.exists {
			return f, nil
		}
	}
}

// create writes the follow-up run, with its origin's evidence, kept lines and findings, and returns a way to take it back.
func (f *followUp) create(w *Workspace) (discard func() error, err error) {
	keep := func() error { return nil }
	if f == nil {
		return keep, nil
	}
	if d := f.destination; d.Root != "" {
		d.Card = "" // which goes with the origin
		if d.Branch != "" {
			d.Branch += followUpSuffix.FindString(f.ref.ID)
		}
		if err := w.bind(f.ref, d); err != nil {
			return keep, err
		}
	}
	// The findings come first, so that no refuted proposal is ever there without its refutation.
	if err := errors.Join(f.findings.Save(w.site(f.ref).State), f.carryRevisions(w.site(f.ref).State)); err != nil || f.exists {
		return keep, err
	}
	if err := evidence.Open(w.stateOf(f.ref), w.reachOf(f.origin).Opened()...); err != nil {
		return keep, err
	}
	kept, err := store.Read(filepath.Join(w.site(f.origin).State, excerptsFile), store.NoLimit)
	if state := w.site(f.ref).State; err == nil && kept.Exists {
		err = errors.Join(store.MakeDir(state), store.WriteFile(filepath.Join(state, excerptsFile), kept.Text, store.Private()))
	}
	if err == nil {
		err = runs.Create(f.ref, runs.ReadEvidence(f.origin).Manifest, f.proposals)
	}
	return func() error { return os.RemoveAll(f.ref.Dir) }, err
}

// carryRevisions gives the follow-up run the revisions that it lacks. What a reviewer has done there since an earlier
// apply stays, unless the proposal was revised in its origin again.
func (f *followUp) carryRevisions(state string) error {
	there, err := runs.LoadRevisions(state)
	if err != nil {
		return err
	}
	var lacking runs.Revisions
	for n, text := range f.proposals {
		file, hash := runs.ProposalName(n), model.HashOf(text)
		own := f.revisions.Of(file, hash)
		if len(own) > 0 && !slices.ContainsFunc(there.Of(file, hash), func(r runs.Revision) bool { return r.At.Equal(own[len(own)-1].At) }) {
			lacking = append(lacking, own...)
		}
	}
	return lacking.Save(state)
}
