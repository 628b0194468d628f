package pipeline

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/evidence"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// reachOf returns where a run's evidence may be read.
func (w *Workspace) reachOf(ref model.RunRef) evidence.Reach {
	folders := append(transcript.HostFolders(w.root, w.env), w.root, w.state, ref.Dir)
	if runsDir := filepath.Dir(ref.Dir); filepath.Base(runsDir) == "refine" {
		folders = append(folders, filepath.Dir(runsDir))
	}
	return evidence.LoadReach(w.stateOf(ref), w.env("HOME"), append(folders, w.sessionDirs()...)...)
}

// sourcesOf reads a run's manifest, and closes the sources that are out of its reach.
func (w *Workspace) sourcesOf(ref model.RunRef) runs.Evidence {
	sources, reach := runs.ReadEvidence(ref), w.reachOf(ref)
	for i, s := range sources.Present {
		_, err := os.Lstat(s.Path) // a citation of what is not there is refused, not warned of
		sources.Present[i].Closed = err == nil && !reach.Covers(s.Path)
	}
	return sources
}

// forModel returns a manifest in which the closed sources are missing.
func forModel(m model.Manifest) model.Manifest {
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

// OpenSource lets a closed source be read as a run's evidence, by the console and by a model.
func (w *Workspace) OpenSource(ref model.RunRef, source model.Source) error {
	return evidence.Open(w.stateOf(ref), source.Path)
}

// SourcePage returns some lines of a run's source from line first on, masked, and whether more follow.
func (w *Workspace) SourcePage(ref model.RunRef, source model.Source, first int) (lines []model.SourceLine, more bool, err error) {
	if !w.reachOf(ref).Covers(source.Path) {
		return nil, false, refuse("%s is outside the project and its logs, and has not been opened", source.Path)
	}
	if lines, more, err = evidence.Page(source.Path, first); err != nil {
		err = fmt.Errorf("%s cannot be read: %w", source.Path, store.Cause(err))
	}
	return lines, more, err
}
