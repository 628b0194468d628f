package transcript

import (
	"slices"

	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// Everywhere returns a Finder of the same logs, and of those of all other projects.
func (f *Finder) Everywhere(env settings.Env) *Finder {
	places := f.places()
	for _, dir := range hosts.AllLogFolders(env) {
		// A shared folder is walked once, for all that it holds.
		places = slices.DeleteFunc(places, func(p host.Place) bool { return host.Holds(dir, p.Path) })
		places = append(places, host.Place{Path: dir})
	}
	return &Finder{root: f.root, places: func() []host.Place { return places }, heads: f.heads}
}
