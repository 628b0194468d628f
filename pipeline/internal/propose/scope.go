// Package propose is the retrospective: what a model is told, the four tools that it reads with, and the check of its answer.
package propose

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// Scope is all that a model may read.
type Scope struct {
	// Manifest has absolute paths, and Root is resolved.
	Manifest model.Manifest
	Root     string
	// OnSurface judges a resolved path from the root.
	OnSurface func(name string) bool
	// Beyond returns the agent files that are reserved or personal: the resolved path of each, by its name.
	Beyond func() map[string]string
	// Private marks a resolved absolute path that stays closed even if the manifest, which agents can write, lists it.
	Private func(path string) bool
	// InReach is asked again as a source is opened, since a link may have taken its place.
	InReach func(path string) bool
}

// file is a source, or an agent file, whose name is then its Label.
type file struct {
	model.Source
	onSurface bool
}

var errOutOfScope = errors.New("it is neither a source of the manifest nor an agent file; ls shows what there is")

// lookUp takes a source's label or path, as the model was shown it, or a path on the surface.
func (s Scope) lookUp(name string) (file, error) {
	isNamed := func(source model.Source) bool {
		return name == source.Label || name == source.Path || name == scrub.Mask(source.Label)
	}
	for _, source := range s.Manifest.Present {
		if isNamed(source) {
			return file{Source: source}, nil
		}
	}
	for _, source := range s.Manifest.Missing {
		if isNamed(source) {
			return file{}, fmt.Errorf("it is missing: %s", source.Reason)
		}
	}
	return s.surfaceFile(s.fromRoot(name))
}

func (s Scope) fromRoot(name string) string { return strings.TrimPrefix(name, s.Root+"/") }

// surfaceFile gives one error for all that is off the surface, so that nothing is learnt of what is there.
func (s Scope) surfaceFile(name string) (file, error) {
	resolved, err := store.Within(s.Root, name)
	path := filepath.Join(s.Root, resolved)
	if err != nil || !s.OnSurface(resolved) || definition.IsPersonal(resolved) {
		path = s.Beyond()[resolved]
	}
	if path == "" || s.Private(path) {
		return file{}, errOutOfScope
	}
	return file{model.Source{Label: resolved, Path: path}, true}, nil
}

// each visits the sources and then the agent files, until visit returns false. It follows no link: what a link may lead to
// is on the surface under its own name.
func (s Scope) each(ctx context.Context, visit func(file) bool) error {
	for _, source := range s.Manifest.Present {
		if !visit(file{Source: source}) {
			return nil
		}
	}
	beyond := s.Beyond()
	for _, name := range slices.Sorted(maps.Keys(beyond)) {
		if !s.Private(beyond[name]) && !visit(file{model.Source{Label: name, Path: beyond[name]}, true}) {
			return nil
		}
	}
	return filepath.WalkDir(s.Root, func(path string, entry fs.DirEntry, err error) error {
		name := s.fromRoot(path)
		switch {
		case err != nil: // a folder that cannot be listed offers nothing
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() && s.OnSurface(name) && !s.Private(path):
			if !visit(file{model.Source{Label: name, Path: path}, true}) {
				return fs.SkipAll
			}
		}
		return ctx.Err()
	})
}

// open returns the text of a regular file, as far as it was collected.
func (s Scope) open(f file) (*transcript.Stream, error) {
	path, err := filepath.EvalSymlinks(f.Path)
	if err != nil {
		return nil, store.Cause(err)
	}
	regular, info, err := store.Open(path)
	if err != nil {
		return nil, store.Cause(err)
	}
	defer regular.Close()
	if s.Private(path) {
		return nil, errors.New("it is one of refine-tui's own files, which are not evidence")
	}
	if !f.onSurface && !s.InReach(path) {
		return nil, errOutOfScope
	}
	text, err := transcript.Open(path)
	if err != nil {
		return nil, store.Cause(err)
	}
	size := info.Size()
	if f.Bytes != nil {
		size = min(size, *f.Bytes)
	}
	// The offsets of a decoded text are not the file's, so it is read whole or not at all.
	if !text.Plain && size != info.Size() || !os.SameFile(info, text.Info) {
		return nil, errors.Join(errors.New("it has changed since it was collected"), text.Close())
	}
	if text.Plain {
		text.Reader = io.LimitReader(text.Reader, size)
	}
	return text, nil
}
