package refine

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/llm"
	"github.com/refine-tui/refine-tui/pipeline/internal/propose"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// IsNoBackend reports whether err says that the settings choose no model. Its text says how to choose one.
func IsNoBackend(err error) bool { return errors.Is(err, llm.ErrNoBackend) }

// Backend returns the model that the settings choose.
func (s *Service) Backend() (llm.Backend, error) {
	backend, err := llm.New(s.project.Settings.Model, s.project.Env)
	if IsNoBackend(err) {
		file := s.project.SettingsFile()
		err = fmt.Errorf(`%w; in the settings (%s), under [model], set backend = "claude" or "codex" to use that program, `+
			`or "openai" with a name and, for another server, a base_url`, err, file)
	}
	return backend, err
}

// Tools returns read, search, find and ls over a run's open sources and the agent files.
func (s *Service) Tools(ref model.RunRef, reading func(string)) []llm.Tool {
	return propose.Tools(s.scopeOf(ref, s.evidence.ForModel(ref)), reading)
}

func (s *Service) scopeOf(ref model.RunRef, manifest model.Manifest) propose.Scope {
	base, onSurface := s.runs.BaseOf(ref)
	private := func(path string) bool {
		isBase := base.Name != "" && strings.HasPrefix(path, base.Root+"/") // which is in our state
		return !isBase && s.isPrivate(path)
	}
	beyond := func() map[string]string {
		if !base.IsProject || base.Name != "" {
			return nil
		}
		return s.agentFilesBeyond(base.Root, onSurface)
	}
	return propose.Scope{
		Manifest: manifest, Root: base.Root, OnSurface: onSurface, Beyond: sync.OnceValue(beyond),
		Private: private, InReach: s.evidence.Reach(ref).Covers,
	}
}

// agentFilesBeyond returns the path of each reserved or personal agent file that a proposal could aim at, by its name.
func (s *Service) agentFilesBeyond(root string, onSurface func(string) bool) map[string]string {
	env, files := s.project.Env, map[string]string{}
	for _, name := range gate.AgentFiles(withoutLinks{snapshot.Folder(root)}) {
		if resolved, err := store.Within(root, name); err == nil && resolved == name && !onSurface(name) {
			files[name] = filepath.Join(root, name)
		}
	}
	homes := hosts.Homes(env)
	for _, name := range gate.AgentFiles(snapshot.Personal(env)) {
		isInstalled := strings.Contains(name, "/plugins/") // which nobody edits
		if resolved, path, err := homes.Within(name); err == nil && resolved == name && !isInstalled {
			files[name] = path
		}
	}
	maps.DeleteFunc(files, func(_, path string) bool { return hosts.IsLogin(env, path) })
	return files
}

// withoutLinks hides a snapshot's links, so that one which an agent has planted opens no other file to a model.
type withoutLinks struct{ snapshot.Snapshot }

func (w withoutLinks) Read(name string) snapshot.File {
	if file := w.Snapshot.Read(name); file.Kind != snapshot.Link {
		return file
	}
	return snapshot.File{}
}

// isPrivate reports whether a resolved path is of our settings or state, this root's turns and review history aside.
func (s *Service) isPrivate(path string) bool {
	below := func(dir string) bool { return dir != "" && strings.HasPrefix(path, dir+"/") }
	if below(s.project.TurnsDir()) || below(s.project.State) && strings.HasPrefix(filepath.Base(path), "review-history") {
		return false
	}
	config, _ := s.project.Env.Dir("XDG_CONFIG_HOME", ".config") // with no home there is none
	return below(s.project.StateHome()) || below(config) ||
		slices.ContainsFunc([]string{s.project.Config, s.project.Policies, filepath.Join(config, "config.toml")}, func(file string) bool {
			resolved, err := store.Resolve(file)
			return file != "" && err == nil && resolved == path
		})
}
