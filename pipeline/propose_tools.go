package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/llm"
	"github.com/refine-tui/refine-tui/pipeline/internal/propose"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// IsNoBackend reports whether err says that the settings choose no model. Its text says how to choose one.
func IsNoBackend(err error) bool { return errors.Is(err, llm.ErrNoBackend) }

func (w *Workspace) backend() (llm.Backend, error) {
	backend, err := llm.New(w.settings.Model, w.env)
	if IsNoBackend(err) {
		file := cmp.Or(w.Abbreviate(settings.File(w.config, w.env)), "a file that --config names")
		err = fmt.Errorf(`%w; in the settings (%s), under [model], set backend = "claude" or "codex" to use that program, `+
			`or "openai" with a name and, for another server, a base_url`, err, file)
	}
	return backend, err
}

// toolsFor returns read, search, find and ls over a manifest's sources, whose paths are absolute, and the surface.
func (w *Workspace) toolsFor(ref model.RunRef, manifest model.Manifest, reading func(string)) []llm.Tool {
	return propose.Tools(w.scopeOf(ref, manifest), reading)
}

func (w *Workspace) scopeOf(ref model.RunRef, manifest model.Manifest) propose.Scope {
	site := w.site(ref)
	private := func(path string) bool {
		isBase := site.ByRequest && strings.HasPrefix(path, site.Root+"/") // which is in our state
		return !isBase && w.isPrivate(path)
	}
	return propose.Scope{Manifest: manifest, Root: site.Root, OnSurface: w.treeOf(site, nil).OnSurface, Private: private, InReach: w.reachOf(ref).Covers}
}

// isPrivate reports whether a resolved path is of our settings or state, this root's turns and review history aside.
func (w *Workspace) isPrivate(path string) bool {
	below := func(dir string) bool { return dir != "" && strings.HasPrefix(path, dir+"/") }
	if below(w.turnsDir()) || below(w.state) && strings.HasPrefix(filepath.Base(path), "review-history") {
		return false
	}
	config, _ := w.env.Dir("XDG_CONFIG_HOME", ".config") // with no home there is none
	return below(filepath.Dir(filepath.Dir(w.state))) || below(config) ||
		slices.ContainsFunc([]string{w.config, w.policies, filepath.Join(config, "config.toml")}, func(file string) bool {
			resolved, err := store.Resolve(file)
			return file != "" && err == nil && resolved == path
		})
}
