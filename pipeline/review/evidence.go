package review

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/evidence"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Evidence says which of a run's sources may be read, and reads them.
type Evidence struct {
	project *project.Project
	runs    *Runs
}

// NewEvidence returns an Evidence.
func NewEvidence(runs *Runs) *Evidence { return &Evidence{runs.project, runs} }

// Reach returns where a run's evidence may be read.
func (e *Evidence) Reach(ref model.RunRef) evidence.Reach {
	folders := append(hosts.LogFolders(e.project.Root, e.project.Env), e.project.Root, e.project.State, ref.Dir)
	if runsDir := filepath.Dir(ref.Dir); filepath.Base(runsDir) == "refine" {
		folders = append(folders, filepath.Dir(runsDir))
	}
	return evidence.LoadReach(e.runs.StateOf(ref), e.project.Env("HOME"), append(folders, e.project.SessionDirs()...)...)
}

// Sources reads a run's manifest, and closes the sources that are out of its reach.
func (e *Evidence) Sources(ref model.RunRef) run.Evidence {
	sources, reach := run.ReadEvidence(ref), e.Reach(ref)
	for i, s := range sources.Present {
		_, err := os.Lstat(s.Path) // a citation of what is not there is refused, not warned of
		sources.Present[i].Closed = err == nil && !reach.Covers(s.Path)
	}
	return sources
}

// ForModel returns a run's manifest, in which the closed sources are missing.
func (e *Evidence) ForModel(ref model.RunRef) model.Manifest {
	m := e.Sources(ref).Manifest
	present := m.Present
	m.Present, m.Missing = nil, slices.Clone(m.Missing)
	for _, s := range present {
		if s.Closed {
			m.Missing = append(m.Missing, model.Source{Kind: s.Kind, Label: s.Label, Reason: "it is outside the project, and no person has opened it"})
		} else {
			m.Present = append(m.Present, s)
		}
	}
	return m
}

// Open lets a closed source be read as a run's evidence, by the console and by a model.
func (e *Evidence) Open(ref model.RunRef, source model.Source) error {
	return evidence.Open(e.runs.StateOf(ref), source.Path)
}

// Page returns some lines of a run's source from line first on, masked, and whether more follow.
func (e *Evidence) Page(ref model.RunRef, source model.Source, first int) (lines []model.SourceLine, more bool, err error) {
	if !e.Reach(ref).Covers(source.Path) {
		return nil, false, model.Refuse("%s is outside the project and its logs, and has not been opened", source.Path)
	}
	if lines, more, err = evidence.Page(source.Path, first); err != nil {
		err = fmt.Errorf("%s cannot be read: %w", source.Path, store.Cause(err))
	}
	return lines, more, err
}
