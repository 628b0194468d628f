package skills

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/loader"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
)

// Watch signals when the skills, or what is recorded of any run, may have changed, until ctx ends.
// It is apart from the watch on the runs because every decision is such a change, and Review need not look again for that.
func (l *Service) Watch(ctx context.Context) <-chan struct{} {
	return watch.Start(ctx, l.paths).Changes()
}

// Stamp changes when some files do.
type Stamp = watch.Stamp

// Stamp changes with the files in the skills' folders, the runs' records and the checks.
func (l *Service) Stamp() Stamp { return watch.StampOf(l.paths()...) }

func (l *Service) paths() []string {
	var dirs []string
	for _, name := range hosts.PersonalSurface() {
		if dir := hosts.PersonalPath(l.project.Env, name); dir != "" && !store.IsAbsent(filepath.Dir(dir)) {
			dirs = append(dirs, dir)
		}
	}
	channels, _ := l.channels.All() // List reports it
	for _, c := range channels {
		dirs = slices.Concat(dirs, c.SharedSkills, c.Skills)
	}
	return slices.Concat(loader.Paths(l.project.Root, l.project.Settings.Surface, dirs), l.runs.StatePaths(), l.checks.ChecksPaths())
}
