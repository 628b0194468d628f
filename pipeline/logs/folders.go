package logs

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
)

const startsFile = "starts.json"

// knownStarts is a cache. Where a session began never changes, so a log that has named it is not opened again.
type knownStarts struct {
	Version int `json:"version"`
	// Logs lists the logs by the folder that they name. Silent has the stamps of those that have named none so far.
	Logs   map[string][]string    `json:"logs"`
	Silent map[string]watch.Stamp `json:"silent"`
}

// Folders lists, in order, the folders in which the sessions of any host and any project began. They may be gone.
func (s *Service) Folders() []string {
	var before knownStarts
	dir := s.project.IndexDir()
	if dir != "" {
		if _, err := store.Load(filepath.Join(dir, startsFile), &before); err != nil {
			before = knownStarts{}
		}
	}
	now, isNew := before.updated(hosts.Starts(s.project.Env))
	if isNew && dir != "" && !s.project.ReadOnly {
		_ = store.WriteBelow(dir, startsFile, store.Compact(now), store.Private()) // the next run reads the logs again
	}
	return slices.Sorted(maps.Keys(now.Logs))
}

// updated returns what some files say, and reports whether it has learnt something.
func (k knownStarts) updated(starts []hosts.Start) (now knownStarts, isNew bool) {
	folderOf := map[string]string{}
	for folder, logs := range k.Logs {
		for _, log := range logs {
			folderOf[log] = folder
		}
	}
	type named struct {
		folder string
		stamp  watch.Stamp
	}
	read := parallel.Map(starts, func(start hosts.Start) named {
		if start.IsNote {
			note, _ := store.Read(start.Path, store.MaxFile) // it is then no project's
			return named{folder: strings.TrimSpace(note.Text)}
		}
		if folder, ok := folderOf[start.Path]; ok {
			return named{folder: folder}
		}
		stamp := watch.StampOf(start.Path)
		if stamp == k.Silent[start.Path] {
			return named{stamp: stamp}
		}
		return named{transcript.StartedIn(start.Path), stamp}
	})

	now = knownStarts{store.Version, map[string][]string{}, map[string]watch.Stamp{}}
	for i, n := range read {
		path := starts[i].Path
		if filepath.IsAbs(n.folder) {
			now.Logs[n.folder] = append(now.Logs[n.folder], path)
			isNew = isNew || folderOf[path] != n.folder
		} else {
			now.Silent[path] = n.stamp
			isNew = isNew || k.Silent[path] != n.stamp
		}
	}
	return now, isNew
}
