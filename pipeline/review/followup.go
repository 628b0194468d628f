package review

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
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/verify"
)

// followUp is the run that takes over what a reviewer left for later.
type followUp struct {
	ref, origin model.RunRef
	proposals   []string
	findings    verify.Findings
	revisions   run.Revisions
	// exists marks one that an earlier apply of the same run made.
	exists bool
}

var followUpSuffix = regexp.MustCompile(`-later\d*$`)

// planFollowUp returns nil if nothing was left for later.
func planFollowUp(j model.Run, revisions run.Revisions) (*followUp, error) {
	f := &followUp{origin: j.RunRef, findings: verify.Findings{}}
	var hashes []model.Hash
	for _, item := range j.Chosen(model.Later) {
		if verify.IsLost(item) {
			return nil, model.Refuse("proposal %d cannot be left for later, since a refutation of it may be lost; verify it again", item.Index)
		}
		content, err := store.Read(run.ProposalPath(j.RunRef, item.File), store.MaxFile)
		if err != nil {
			return nil, model.Refuse("proposal %d cannot be left for later: %v; reject it instead", item.Index, err)
		}
		for _, r := range revisions.Of(item.File, content.Hash()) {
			r.File, r.Carried = run.ProposalName(len(f.proposals)), true
			f.revisions = append(f.revisions, r)
		}
		f.proposals = append(f.proposals, content.Text)
		hashes = append(hashes, content.Hash())
		if item.Verification.Outcome != "" {
			maps.Copy(f.findings, verify.On(item, item.Verification))
		}
	}
	if len(f.proposals) == 0 {
		return nil, nil
	}

	beside := run.Session{Dir: filepath.Dir(j.Dir)}
	for n := 1; ; n++ {
		id := fmt.Sprintf("%.180s-later", followUpSuffix.ReplaceAllString(j.ID, ""))
		if n > 1 {
			id += fmt.Sprint(n)
		}
		f.ref = beside.Ref(id)
		if _, err := os.Lstat(f.ref.Dir); errors.Is(err, fs.ErrNotExist) {
			return f, nil
		} else if err != nil {
			return nil, err
		}
		stored, _ := run.ReadProposals(f.ref) // an unreadable run is not ours
		f.exists = f.ref != f.origin && slices.EqualFunc(stored, hashes, func(s run.Stored, h model.Hash) bool { return s.Hash == h })
		if f.exists {
			return f, nil
		}
	}
}

// createFollowUp writes the run, if there is one, and returns a way to take it back.
func (w *Writer) createFollowUp(f *followUp) (discard func() error, err error) {
	keep := func() error { return nil }
	if f == nil {
		return keep, nil
	}
	from, to := w.runs.StateOf(f.origin), w.runs.StateOf(f.ref)
	// The findings come first, so that no refuted proposal is ever there without its refutation.
	if err := errors.Join(f.carryBinding(from, to), f.findings.Save(to), f.carryRevisions(to)); err != nil || f.exists {
		return keep, err
	}
	for _, name := range []run.File{run.OpenedFile, run.ExcerptsFile} {
		kept, err := store.Read(from.Path(name), store.NoLimit)
		if err == nil && kept.Exists {
			err = to.Write(name, kept.Text)
		}
		if err != nil {
			return keep, err
		}
	}
	discard = func() error { return os.RemoveAll(f.ref.Dir) }
	return discard, run.Create(f.ref, run.ReadEvidence(f.origin).Manifest, f.proposals)
}

// carryBinding sends the follow-up run where its origin goes, on a branch of its own. The card stays with the origin.
func (f *followUp) carryBinding(from, to run.State) error {
	b, err := from.Binding()
	if err != nil || b.Root == "" {
		return err
	}
	b.Card, b.Branch = "", b.Branch+followUpSuffix.FindString(f.ref.ID)
	return to.Bind(b)
}

// carryRevisions gives the follow-up run the revisions that it lacks. What a reviewer has done there since an earlier
// apply stays, unless the proposal was revised in its origin again.
func (f *followUp) carryRevisions(state run.State) error {
	there, err := state.Revisions()
	if err != nil {
		return err
	}
	var lacking run.Revisions
	for n, text := range f.proposals {
		file, hash := run.ProposalName(n), model.HashOf(text)
		own := f.revisions.Of(file, hash)
		if len(own) > 0 && !slices.ContainsFunc(there.Of(file, hash), func(r run.Revision) bool { return r.At.Equal(own[len(own)-1].At) }) {
			lacking = append(lacking, own...)
		}
	}
	return state.Revise(lacking...)
}
