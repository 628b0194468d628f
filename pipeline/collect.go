package pipeline

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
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
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// CollectRequest names a run and its sources.
type CollectRequest struct {
	// Run is the run's id. If it is empty, a fresh one is made.
	Run string
	// Logs are searched for further sources. The first is the session transcript.
	Logs []string
	// Each of these takes the place of a source of the same label that the logs tell of.
	Artifacts, Rooms, Suites []NamedPath
}

// NamedPath is a source, and the name by which it is cited.
type NamedPath struct{ Name, Path string }

// Collect writes a run's evidence manifest, and returns it with secrets masked.
// It makes the run if there is none, and leaves the proposals of one that there is.
func (w *Workspace) Collect(r CollectRequest) (model.RunRef, model.Manifest, error) {
	ref, err := w.placeRun(r.Run)
	if err != nil {
		return model.RunRef{}, model.Manifest{}, err
	}
	candidates, err := w.candidates(ref, r)
	if err != nil {
		return model.RunRef{}, model.Manifest{}, err
	}
	reach := w.reachOf(ref)
	var named []string
	for _, c := range candidates {
		if c.Named && !reach.Covers(c.Path) {
			named = append(named, c.Path)
		}
	}
	manifest := collect.Manifest(ref.ID, time.Now(), candidates, reach.Covers)
	if err := w.saveManifest(ref, &manifest, named); err != nil {
		return model.RunRef{}, model.Manifest{}, err
	}
	return ref, maskedManifest(manifest), nil
}

// placeRun returns the run of that id, or where it would be made. An empty id gets a fresh one.
func (w *Workspace) placeRun(id string) (model.RunRef, error) {
	refs, err := w.refs()
	if err != nil {
		return model.RunRef{}, err
	}
	exists := func() bool { return slices.ContainsFunc(refs, func(ref model.RunRef) bool { return ref.ID == id }) }
	if exists() {
		return w.Find(id)
	}
	for id == "" || exists() {
		var random [4]byte
		rand.Read(random[:])
		id = hex.EncodeToString(random[:])
	}
	session := w.sessions[0]
	if session.Only != "" {
		return model.RunRef{}, fmt.Errorf("--session names the one run %s; to collect another, pass it %s", session.Only, session.Dir)
	}
	w.place.Claim()
	return session.Ref(id), runs.CheckID(id)
}

// candidates returns every source that the run should have.
func (w *Workspace) candidates(ref model.RunRef, r CollectRequest) ([]collect.Candidate, error) {
	var pathErr error
	absolute := func(path string) string {
		abs, err := filepath.Abs(w.env.Expand(path)) // no shell expands the ~ of NAME=~/file
		if path == "" {
			err = errors.New("the path of a source is empty")
		}
		pathErr = cmp.Or(pathErr, err)
		return abs
	}

	var logs []string
	for _, log := range r.Logs {
		logs = append(logs, absolute(log))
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
		if log, found := collect.LogOfRun(ref.ID, w.sessionDirs()); found {
			logs = []string{log}
		} else if len(named) == 0 {
			return nil, fmt.Errorf("no Orphus session in %s started a run %s; name the evidence, as with --log FILE", strings.Join(w.sessionDirs(), " or "), ref.ID)
		}
	}
	found := slices.DeleteFunc(collect.FromLogs(ref.ID, logs), func(c collect.Candidate) bool {
		return slices.ContainsFunc(named, func(n collect.Candidate) bool { return n.Kind == c.Kind && n.Label == c.Label })
	})
	return append(found, named...), nil
}

// sessionDirs returns the folders that hold the folders of runs, and beside them Orphus's logs.
func (w *Workspace) sessionDirs() []string {
	dirs := w.RunDirs()
	for i, dir := range dirs {
		dirs[i] = filepath.Dir(dir)
	}
	return dirs
}

// collectedFile, in a run's state folder, lets retention find the run whichever session directory it is in.
const collectedFile = "collected.json"

type collectedRun struct {
	Version int          `json:"version"`
	Run     model.RunRef `json:"run"`
}

// saveManifest adds the review history to the manifest, and writes both.
// It holds the root's lock, so that no apply falls between the check and the write.
func (w *Workspace) saveManifest(ref model.RunRef, manifest *model.Manifest, named []string) error {
	site := w.site(ref)
	writer, err := site.Lock()
	if err != nil {
		return err
	}
	defer writer.Close()
	if err := checkReplaceable(ref, writer.Status); err != nil {
		return err
	}

	note := store.Compact(collectedRun{store.Version, ref})
	if err := writeBelow(site.State, collectedFile, note, store.Private()); err != nil {
		return err
	}
	if err := evidence.Open(site.State, named...); err != nil {
		return err
	}
	if err := w.addHistory(ref, manifest); err != nil {
		return err
	}
	if _, err := os.Stat(ref.Dir); err != nil {
		return runs.Create(ref, *manifest, nil)
	}
	return writeBelow(ref.Dir, runs.ManifestFile, store.Indented(manifest), store.Attrs{})
}

// writeBelow writes a file, and the folders above it. No link in dir leads the write out of dir.
func writeBelow(dir, name, text string, attrs store.Attrs) error {
	if err := store.MakeDir(filepath.Join(dir, filepath.Dir(name))); err != nil {
		return err
	}
	disk, err := store.OpenDisk(dir)
	if err != nil {
		return err
	}
	if err := errors.Join(store.Replace(disk, name, text, attrs), disk.Close()); err != nil {
		return fmt.Errorf("cannot write %s: %w", filepath.Join(dir, name), store.Cause(err))
	}
	return nil
}
