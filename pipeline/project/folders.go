package project

import (
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/roots"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// FindSessions sets Sessions: the session directory that is named, or for "" the usual ones.
func (p *Project) FindSessions(named string) error {
	dirs := []string{named}
	if named == "" {
		data, err := p.Env.Dir("XDG_DATA_HOME", ".local/share")
		if err != nil {
			return err
		}
		dirs = append([]string{filepath.Join(data, filepath.Base(p.State))}, hosts.Sessions(p.Root, p.Env)...)
		for _, former := range p.Place.Former {
			if roots.IsGone(former) { // or else Orphus keeps another project's sessions there
				dirs = append(dirs, hosts.Sessions(former, p.Env)...)
			}
		}
	}
	for _, dir := range dirs {
		s, err := run.SessionAt(dir)
		if err != nil {
			return err
		}
		if !slices.Contains(p.Sessions, s) {
			p.Sessions = append(p.Sessions, s)
		}
	}
	return nil
}

// RunDirs returns the folders in which runs are looked for. They need not exist.
func (p *Project) RunDirs() []string {
	dirs := make([]string, len(p.Sessions))
	for i, s := range p.Sessions {
		dirs[i] = s.Dir
	}
	return dirs
}

// SessionDirs returns the folders that hold the folders of runs, and beside them Orphus's logs.
func (p *Project) SessionDirs() []string {
	dirs := p.RunDirs()
	for i, dir := range dirs {
		dirs[i] = filepath.Dir(dir)
	}
	return dirs
}

// Refs lists the runs in the sessions.
func (p *Project) Refs() (refs []model.RunRef, err error) {
	for _, s := range p.Sessions {
		listed, err := s.List()
		if err != nil {
			return nil, err
		}
		refs = append(refs, listed...)
	}
	return refs, nil
}

// StateHome is our state folder for all projects.
func (p *Project) StateHome() string { return filepath.Dir(filepath.Dir(p.State)) }

// RunStates is the folder that holds the state of each of the sessions' runs.
func (p *Project) RunStates() string { return filepath.Join(p.State, "runs") }

// StateOf returns the state of a run in one of the sessions.
func (p *Project) StateOf(ref model.RunRef) run.State {
	dir := p.Place.Current(ref.Dir) // a run inside the root has moved with it
	for _, former := range p.Place.FormerPaths(dir) {
		if state := filepath.Join(p.RunStates(), roots.FolderFor(former)); !store.IsAbsent(state) {
			return run.State(state)
		}
	}
	return run.State(filepath.Join(p.RunStates(), roots.FolderFor(dir)))
}

// TurnsDir holds the captured turns, as <channel>/<day>.jsonl.
func (p *Project) TurnsDir() string { return filepath.Join(p.State, "turns") }

// IndexDir holds the indexes of logs. It is "" if there is no place for a cache.
func (p *Project) IndexDir() string {
	cache, err := p.Env.Dir("XDG_CACHE_HOME", ".cache")
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "logs")
}

// Caches lists our cache folder, and the usual one too, since a host may start us without the variable that moves it.
func (p *Project) Caches() (dirs []string) {
	for _, variable := range []string{"XDG_CACHE_HOME", ""} {
		if dir, err := p.Env.Dir(variable, ".cache"); err == nil {
			dirs = append(dirs, dir)
		}
	}
	return slices.Compact(dirs)
}

// OwnPlaces lists our cache, state, data and settings, and shmobster's.
func (p *Project) OwnPlaces() []string {
	places := p.Caches()
	for _, base := range [][2]string{{"XDG_STATE_HOME", ".local/state"}, {"XDG_DATA_HOME", ".local/share"}, {"XDG_CONFIG_HOME", ".config"}} {
		if dir, err := p.Env.Dir(base[0], base[1]); err == nil {
			places = append(places, dir)
		}
	}
	if p.Config != "" {
		places = append(places, p.Config)
	}
	dir := p.Root
	if p.Policies != "" {
		file := p.Env.Expand(p.Policies)
		dir = filepath.Dir(file)
		places = append(places, file)
	}
	for _, name := range []string{"shmobster-policies.json", "shmobster-config.json", "shmobster-state.json"} {
		places = append(places, filepath.Join(dir, name))
	}
	return places
}
