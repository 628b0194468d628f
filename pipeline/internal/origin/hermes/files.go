package hermes

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const (
	recordFile   = "evidence/record.json"
	refusalsFile = "refusals.json"
	recordLabel  = "Hermes's record"
)

// Files are the files of a run, by their paths in its folder.
type Files map[string][]byte

// proposalFile names the record too, so that it changes whenever that does.
type proposalFile struct {
	model.Proposal
	Record model.Hash `json:"record"`
}

type refusals struct {
	Version  int                      `json:"version"`
	ByTarget map[string]model.Finding `json:"byTarget"`
}

// filesOf returns the run that a record makes against the skills as they are now.
func filesOf(ref model.RunRef, skills Skills, r Record) Files {
	hash, size := model.HashOf(r.Text), int64(len(r.Text))
	source := model.Source{Kind: "hermes-record", Label: recordLabel, Path: filepath.Join(ref.Dir, recordFile), Bytes: &size, SHA256: hash}
	manifest := model.Manifest{RunID: ref.ID, CreatedAt: r.createdAt(), Present: []model.Source{source}, Missing: []model.Source{}}
	files := Files{recordFile: []byte(r.Text), run.ManifestFile: []byte(store.Indented(manifest))}

	refused := refusals{store.Version, map[string]model.Finding{}}
	for i, w := range skills.replay(r) {
		p := model.Proposal{TargetPath: w.Path, Diff: w.diff(), Justification: r.justification(), Evidence: []model.Citation{}}
		if r.fault == nil {
			p.Evidence = append(p.Evidence, model.Citation{Source: recordLabel, Locator: r.heading()})
		}
		if w.refusal.Rule != "" {
			refused.ByTarget[w.Path] = w.refusal
		}
		files[proposalName(i)] = []byte(store.Indented(proposalFile{p, hash}))
	}
	files[refusalsFile] = []byte(store.Indented(refused))
	return files
}

func proposalName(n int) string { return filepath.Join(run.ProposalsDir, run.ProposalName(n)) }

func (w *write) diff() string {
	if w.refusal.Rule != "" {
		return w.wanted
	}
	diff := patch.Unified(w.Change)
	if !utf8.ValidString(diff) { // JSON would alter it
		w.refuse(model.DiffDoesNotApply, "%s is not UTF-8 text", w.Path)
		return ""
	}
	return diff
}

// refusalsOf returns why the record behind a run has no result, for each target that it has none for.
func refusalsOf(ref model.RunRef) map[string]model.Finding {
	var r refusals
	_, _ = store.Load(filepath.Join(ref.Dir, refusalsFile), &r) // it is made again before every judging
	return r.ByTarget
}

// recordOf returns the record that the run's folder was made from.
func recordOf(ref model.RunRef) Record {
	content, _ := store.Read(filepath.Join(ref.Dir, recordFile), store.MaxFile) // no text is a record that cannot be read
	return Parse(content.Text, time.Time{})
}

// Record returns the text of the record that the run was made from.
func (f Files) Record() string { return string(f[recordFile]) }

// Stale lists the files in the run's folder that must be written or removed for it to be this run.
func (f Files) Stale(ref model.RunRef) (names []string) {
	for name, text := range f {
		if content, _ := store.Read(filepath.Join(ref.Dir, name), store.NoLimit); content != model.Present(string(text)) {
			names = append(names, name)
		}
	}
	proposals, _ := run.ProposalFiles(ref) // judging the run says why they cannot be listed
	for _, file := range proposals {
		if name := filepath.Join(run.ProposalsDir, file); f[name] == nil {
			names = append(names, name)
		}
	}
	return names
}

// Write makes the run's folder hold this run.
func (f Files) Write(ref model.RunRef) (err error) {
	for _, name := range f.Stale(ref) {
		if text, wanted := f[name]; wanted {
			err = writeCopy(filepath.Join(ref.Dir, name), string(text))
		} else if err = os.Remove(filepath.Join(ref.Dir, name)); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// writeCopy replaces a file whole, but not durably: what a crash takes is made again from the record.
func writeCopy(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".*.tmp")
	if err != nil {
		return err
	}
	_, err = temp.WriteString(text)
	if err = errors.Join(err, temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	return nil
}
