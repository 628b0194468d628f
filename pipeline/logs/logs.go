// Package logs reads what agents did, from any host's logs, and records the turns that it is given.
package logs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/claude"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/logcache"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/index"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// ToolCalls is the host of a turn that is one call of our own tools.
const ToolCalls = "mcp"

// Service is the logs of a project.
type Service struct {
	project *project.Project
	cache   *logcache.Cache
	keepers []Keeper
}

// New returns the logs of a project.
func New(p *project.Project) *Service { return &Service{project: p, cache: logcache.New(p.IndexDir())} }

type (
	// Index is some logs that are being indexed and followed. It is safe for concurrent use, and masks what it returns.
	Index = index.Index
	// Progress says how far an Index has come.
	Progress = index.Progress
	// Selection is the turns of an Index that matched a query at one moment.
	Selection = index.Selection
	// Stamp changes when some logs do.
	Stamp = watch.Stamp
)

// Open returns at once. Until ctx ends it indexes the logs at paths, which may be folders, and follows their changes.
// With no paths it finds the root's logs.
func (s *Service) Open(ctx context.Context, paths []string) *Index {
	return index.Open(ctx, s.Finder(paths))
}

// Finder returns a finder of the logs at paths, or with none of the root's.
func (s *Service) Finder(paths []string) *transcript.Finder {
	if len(paths) == 0 {
		return transcript.OfRoot(s.project.Root, s.project.Env, s.project.SessionDirs()[0], s.project.TurnsDir())
	}
	return transcript.In(paths)
}

// Files lists what Finder finds.
func (s *Service) Files(named []string) ([]string, error) {
	return pathsOf(s.cache.Find(s.Finder(named)))
}

// FilesEverywhere lists the root's logs together with those of all other projects.
func (s *Service) FilesEverywhere() ([]string, error) {
	return pathsOf(s.cache.Find(s.Finder(nil).Everywhere(s.project.Env)))
}

func pathsOf(found transcript.Found) (files []string, err error) {
	for _, f := range found.Files {
		files = append(files, f.Path)
	}
	return files, errors.Join(found.Problems...)
}

// ClockSlack allows for a log that is stamped by a coarser clock than ours, or written a little before the call.
const ClockSlack = time.Minute

// Since returns the root's logs that were written at or after a time. Unless tree is "", those of that folder count too:
// an agent in a linked work tree leaves its cards with the root, but its host keeps the log apart.
func (s *Service) Since(since time.Time, tree string) (paths []string) {
	files := s.Finder(nil).Find().Files
	if tree != "" && !host.Holds(s.project.Root, tree) {
		files = append(transcript.OfRoot(tree, s.project.Env).Find().Files, files...)
	}
	for _, f := range files {
		if f.Modified.Add(ClockSlack).After(since) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// Latest returns the root's latest log. It prefers a host's transcript to our captured turns, which repeat it in short.
func (s *Service) Latest() (string, error) {
	found := s.Finder(nil).Find()
	if len(found.Files) == 0 {
		return "", fmt.Errorf("found no agent log of %s in %s; name one, as in refine-tui refine LOG", s.project.Root, strings.Join(found.Looked, ", "))
	}
	if transcripts := slices.DeleteFunc(slices.Clone(found.Files), func(f transcript.File) bool { return f.Captured }); len(transcripts) > 0 {
		found.Files = transcripts
	}
	latest := slices.MaxFunc(found.Files, func(a, b transcript.File) int { return a.Modified.Compare(b.Modified) })
	return claude.SessionOf(latest.Path), nil
}

// Describe names the places that were looked in, each with the host that logs there. It leaves out the absent ones of
// a host that the user does not have, and our own.
func (s *Service) Describe(looked []string) (places []string) {
	p := s.project
	for _, dir := range looked {
		name, isExpected := hosts.LoggingIn(dir, p.Root, p.Env)
		if isExpected || !store.IsAbsent(dir) {
			places = append(places, strings.TrimPrefix(name+": "+p.Abbreviate(dir), ": "))
		}
	}
	return places
}

// Stamp changes with the root's logs.
func (s *Service) Stamp() Stamp { return watch.StampOf(s.Since(time.Time{}, "")...) }

// EachOutline yields the turns of some logs without their text, and returns what could not be read.
func (s *Service) EachOutline(ctx context.Context, paths []string, yield func(*model.Turn)) []error {
	return s.cache.EachOutline(ctx, paths, yield)
}
