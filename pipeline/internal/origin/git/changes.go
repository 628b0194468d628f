package git

import (
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
)

// Changes is two sides, and the agent files in which they differ.
type Changes struct {
	gate.Comparison
	// Title says what is compared with what, and is masked.
	Title string
	Names []string
	// Submodules are the changed ones that are not among Names. They may hold agent files, but cannot be read.
	Submodules []string
	// Range is the one that was asked for, with its folders made absolute.
	Range Range
	// Offer is set for a pull request.
	Offer *forge.Offer

	author func(name string) string
}

// maxTitle is how many characters of a title, or of who made a change, are kept.
const maxTitle = 300

func newChanges(title string, before, after snapshot.Snapshot) *Changes {
	c := &Changes{Comparison: gate.Compare(before, after), Title: scrub.Cut(title, maxTitle)}
	c.Names, c.author = c.Changed(), func(string) string { return "" }
	for _, name := range slices.Concat(submodules(before), submodules(after)) {
		if before.Read(name) != after.Read(name) && !slices.Contains(c.Names, name) {
			c.Submodules = append(c.Submodules, name)
		}
	}
	slices.Sort(c.Submodules)
	c.Submodules = slices.Compact(c.Submodules)
	return c
}

// inGit is a snapshot whose names start at the top of a repository.
type inGit interface {
	snapshot.Snapshot
	Submodules() []string
}

func submodules(s snapshot.Snapshot) []string {
	if files, ok := s.(inGit); ok {
		return files.Submodules()
	}
	return nil
}

// below returns what git has in a folder, which is "" or ends in a slash, for a root that is not a repository's top.
func below(s snapshot.Snapshot, folder string) snapshot.Snapshot {
	if files, ok := s.(inGit); ok && folder != "" {
		return subfolder{files, folder}
	}
	return s
}

type subfolder struct {
	whole  inGit
	folder string
}

func (s subfolder) Names() []string                { return s.inside(s.whole.Names()) }
func (s subfolder) Submodules() []string           { return s.inside(s.whole.Submodules()) }
func (s subfolder) Read(name string) snapshot.File { return s.whole.Read(s.folder + name) }

func (s subfolder) inside(all []string) (names []string) {
	for _, name := range all {
		if rest, ok := strings.CutPrefix(name, s.folder); ok {
			names = append(names, rest)
		}
	}
	return names
}
