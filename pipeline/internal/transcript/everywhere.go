package transcript

import (
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// Everywhere returns a Finder of the logs of all projects, in each host's usual place.
func Everywhere(env settings.Env) *Finder {
	var places []host.Place
	for _, dir := range hosts.AllLogFolders(env) {
		places = append(places, host.Place{Path: dir})
	}
	return &Finder{places: func() []host.Place { return places }, heads: map[string]sniffed{}}
}

// StartedIn returns the folder that the first lines of a log name, or "".
func StartedIn(log string) string { return In(nil).sniff(log).Cwd }
