package logs

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Folders lists, in order, the folders in which the sessions of any host and any project began. They may be gone.
func (s *Service) Folders() []string {
	var folders, logs []string
	for _, start := range hosts.Starts(s.project.Env) {
		if start.IsNote {
			note, _ := store.Read(start.Path, store.MaxFile) // it is then no project's
			folders = append(folders, strings.TrimSpace(note.Text))
		} else {
			logs = append(logs, start.Path)
		}
	}
	for _, head := range s.cache.Heads(logs) {
		folders = append(folders, head.Cwd)
	}
	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(folder string) bool { return !filepath.IsAbs(folder) })
}
