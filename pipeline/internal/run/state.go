package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// MaxNote is how many characters of a reason or a justification are kept.
const MaxNote = 4000

// State is a run's folder in our own state. Unlike the run's own folder, no agent writes it, so it can be trusted.
type State string

// File is the name of a file in a State.
type File string

// All that a State holds, besides an apply's records and blobs.
const (
	DecisionsFile     File = "decisions.jsonl"
	RevisionsFile     File = "revisions.jsonl"
	DismissalsFile    File = "dismissals.jsonl"
	VerificationsFile File = "verifications.jsonl"
	RefusalsFile      File = "refusals.jsonl"
	OpenedFile        File = "opened.jsonl"
	ExcerptsFile      File = "excerpts.json"
	HistoryFile       File = "review-history.md"
	CollectedFile     File = "collected.json"
	RefiningFile      File = "refining.json"
	BindingFile       File = "destination.json"
	RequestFile       File = "request.json"
	BaseFolder        File = "base"
	ChangesFile       File = "changes.json"
	HermesFile        File = "hermes.json"
	BranchFile        File = "branch.json"
	PullFile          File = "pull.json"
	LessonFile        File = "lesson.json"
	fromSkillsFile    File = "from-skills.json"
	ReportFile        File = "report.md"
	// PendingFile is the record of a write that is not finished.
	PendingFile File = "pending.json"
)

// StatesIn lists the state folders in dir.
func StatesIn(dir string) (states []State) {
	for _, path := range store.Entries(dir) {
		states = append(states, State(path))
	}
	return states
}

// Path returns where a file is.
func (s State) Path(name File) string { return filepath.Join(string(s), string(name)) }

// Has reports whether there may be such a file.
func (s State) Has(name File) bool { return !store.IsAbsent(s.Path(name)) }

// Load reads a JSON file into v, and reports whether there was one.
func (s State) Load(name File, v any) (bool, error) { return store.Load(s.Path(name), v) }

// Write replaces a file, durably.
func (s State) Write(name File, text string) error {
	return store.WriteBelow(string(s), string(name), text, store.Private())
}

// Save is Write for a record.
func (s State) Save(name File, v any) error { return s.Write(name, store.Compact(v)) }

// IsApplyRecord reports whether the file is the record of a write, finished or not.
func (f File) IsApplyRecord() bool { return strings.HasPrefix(string(f), "apply-") || f == PendingFile }

// ApplyRecords lists the records of writes, oldest first, which puts a pending one last.
func (s State) ApplyRecords() (names []File, err error) {
	entries, err := os.ReadDir(string(s))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, e := range entries {
		if name := File(e.Name()); name.IsApplyRecord() {
			names = append(names, name)
		}
	}
	return names, err
}

// Applied returns the run, if a write of it has ever begun.
func (s State) Applied() (ref model.RunRef, found bool) {
	names, _ := s.ApplyRecords() // whoever reads the records reports what is wrong with them
	if len(names) == 0 {
		return ref, false
	}
	var record struct {
		Run model.RunRef `json:"run"`
	}
	found, err := s.Load(names[len(names)-1], &record)
	return record.Run, found && err == nil && record.Run.ID != ""
}

// collected lets retention find a run whichever session directory it is in.
type collected struct {
	Version int          `json:"version"`
	Run     model.RunRef `json:"run"`
}

// MarkCollected notes where the run is.
func (s State) MarkCollected(ref model.RunRef) error {
	return s.Save(CollectedFile, collected{store.Version, ref})
}

// Collected returns what MarkCollected noted, or the zero RunRef.
func (s State) Collected() (model.RunRef, error) {
	var c collected
	_, err := s.Load(CollectedFile, &c)
	return c.Run, err
}

// keptDiff is the masked change that a decision or a revision was about, kept for the history.
type keptDiff struct {
	Version int        `json:"version"`
	Diff    model.Diff `json:"diff"`
}

func diffFile(about model.Subject) File {
	return File(fmt.Sprintf("diffs/%.32s.json", model.HashOf(fmt.Sprint(about.Before, " ", about.After, " ", about.Path))))
}

// KeepDiff keeps a masked change.
func (s State) KeepDiff(about model.Subject, diff model.Diff) error {
	return s.Save(diffFile(about), keptDiff{store.Version, diff})
}

// Diff returns the change that was kept. It has no hunks if there is none.
func (s State) Diff(about model.Subject) (model.Diff, error) {
	kept := keptDiff{Diff: model.Diff{Path: about.Path}}
	_, err := s.Load(diffFile(about), &kept)
	return kept.Diff, err
}
