package refine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/evidence"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/orphus"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// Collector lists the evidence of a run.
type Collector struct {
	project  *project.Project
	runs     *review.Runs
	evidence *review.Evidence
	history  *review.History
}

// NewCollector returns a Collector.
func NewCollector(p *project.Project, runs *review.Runs, sources *review.Evidence, history *review.History) *Collector {
	return &Collector{p, runs, sources, history}
}

// CollectRequest names a run and its sources.
type CollectRequest struct {
	// Run is the run's id. If it is empty, a fresh one is made.
	Run string
	// Logs, or the logs in such a folder, are searched for further sources. The first is the session transcript.
	Logs []string
	// Each of these takes the place of a source of the same label that the logs tell of.
	Artifacts, Rooms, Suites []NamedPath
}

// NamedPath is a source, and the name by which it is cited.
type NamedPath struct{ Name, Path string }

// Collect writes a run's evidence manifest, and returns it with secrets masked.
// It makes the run if there is none, and leaves the proposals of one that there is.
func (c *Collector) Collect(r CollectRequest) (model.RunRef, model.Manifest, error) {
	ref, err := c.runs.Place(r.Run)
	if err != nil {
		return model.RunRef{}, model.Manifest{}, err
	}
	candidates, err := c.candidates(ref, r)
	if err != nil {
		return model.RunRef{}, model.Manifest{}, err
	}
	reach := c.evidence.Reach(ref)
	var named []string
	for _, source := range candidates {
		if source.Named && !reach.Covers(source.Path) {
			named = append(named, source.Path)
		}
	}
	manifest := collect.Manifest(ref.ID, time.Now(), candidates, reach.Covers)
	if err := c.saveManifest(ref, &manifest, named); err != nil {
		return model.RunRef{}, model.Manifest{}, err
	}
	return ref, review.MaskedManifest(manifest), nil
}

// candidates returns every source that the run should have.
func (c *Collector) candidates(ref model.RunRef, r CollectRequest) ([]collect.Candidate, error) {
	var pathErr error
	absolute := func(path string) string {
		abs, err := filepath.Abs(c.project.Env.Expand(path)) // no shell expands the ~ of NAME=~/file
		if path == "" {
			err = errors.New("the path of a source is empty")
		}
		pathErr = cmp.Or(pathErr, err)
		return abs
	}

	var logs []string
	for _, log := range r.Logs {
		found, err := logsAt(absolute(log))
		logs, pathErr = append(logs, found...), cmp.Or(pathErr, err)
	}
	var named []collect.Candidate
	for _, s := range r.Artifacts {
		named = append(named, collect.Candidate{Kind: collect.Artifact, Label: s.Name, Path: absolute(s.Path), Named: true})
	}
	for _, s := range r.Rooms {
		named = append(named, collect.Candidate{Kind: collect.Room, Label: collect.RoomLabel(s.Name), Path: absolute(s.Path), Named: true})
	}
	for _, s := range r.Suites {
		named = append(named, collect.Candidate{Kind: collect.Suite, Label: s.Name, Path: absolute(s.Path), Named: true})
	}
	if pathErr != nil {
		return nil, pathErr
	}

	if len(logs) == 0 {
		if log, found := orphus.LogOfRun(ref.ID, c.project.SessionDirs()); found {
			logs = []string{log}
		} else if len(named) == 0 {
			return nil, fmt.Errorf("no Orphus session in %s started a run %s; name the evidence, as with --log FILE", strings.Join(c.project.SessionDirs(), " or "), ref.ID)
		}
	}
	found := slices.DeleteFunc(collect.FromLogs(ref.ID, logs, hosts.SubagentsOf), func(told collect.Candidate) bool {
		return slices.ContainsFunc(named, func(n collect.Candidate) bool { return n.Kind == told.Kind && n.Label == told.Label })
	})
	return append(found, named...), nil
}

// logsAt returns the logs in a folder, or else the path itself, which the manifest may list as missing.
func logsAt(path string) (logs []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // the manifest gives the reason
	}
	found := transcript.In([]string{path}).Find()
	for _, file := range found.Files {
		logs = append(logs, file.Path)
	}
	if logs == nil {
		return nil, cmp.Or(errors.Join(found.Problems...), fmt.Errorf("the folder %s holds no agent's log", path))
	}
	return logs, errors.Join(found.Problems...)
}

// saveManifest adds the review history to the manifest, and writes both. It opens the files that a person named.
func (c *Collector) saveManifest(ref model.RunRef, manifest *model.Manifest, named []string) error {
	return c.runs.Replace(ref, func(state run.State) error {
		if err := errors.Join(state.MarkCollected(ref), evidence.Open(state, named...), c.history.AddSource(ref, manifest)); err != nil {
			return err
		}
		if _, err := os.Stat(ref.Dir); err != nil {
			return run.Create(ref, *manifest, nil)
		}
		return store.WriteBelow(ref.Dir, run.ManifestFile, store.Indented(manifest), store.Attrs{})
	})
}
