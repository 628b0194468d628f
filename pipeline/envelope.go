package pipeline

import (
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/pipeline/internal/shell"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// envelope returns the bounds of a channel's commands. Its channel may be FromRoot, which must never run one.
func (w *Workspace) envelope(channel string) (shell.Envelope, error) {
	c, err := w.channel(channel)
	if err != nil {
		return shell.Envelope{}, err
	}
	hidden := slices.Concat(c.Exclude, w.ownPlaces())
	for i, path := range hidden {
		if resolved, err := store.Resolve(path); err == nil {
			hidden[i] = resolved
		}
	}
	e := shell.Envelope{Channel: c, Writable: c.WritableRoots(), Hidden: hidden, Env: w.env}
	e.FindGuarded(w.root, w.settings.Surface)
	return e, nil
}

// ownPlaces lists our state, data and settings, and shmobster's.
func (w *Workspace) ownPlaces() []string {
	var places []string
	for _, base := range [][2]string{{"XDG_STATE_HOME", ".local/state"}, {"XDG_DATA_HOME", ".local/share"}, {"XDG_CONFIG_HOME", ".config"}} {
		if dir, err := w.env.Dir(base[0], base[1]); err == nil {
			places = append(places, dir)
		}
	}
	if w.config != "" {
		places = append(places, w.config)
	}
	dir := w.root
	if w.policies != "" {
		file := w.env.Expand(w.policies)
		dir, places = filepath.Dir(file), append(places, file)
	}
	for _, name := range []string{"shmobster-policies.json", "shmobster-config.json", "shmobster-state.json"} {
		places = append(places, filepath.Join(dir, name))
	}
	return places
}
