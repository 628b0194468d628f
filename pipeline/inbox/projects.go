package inbox

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/roots"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Projects lists this project, what is personal, and then every other that we have opened or that a host's logs name.
func (s *Service) Projects() []model.Project {
	forgotten, _ := store.LoadLines[forgetting](s.forgottenFile()) // at worst a project is named again
	projects := slices.DeleteFunc(s.unnamedProjects(), func(p model.Project) bool {
		return slices.Contains(forgotten, forgetting{store.Version, p.Root}) && store.IsAbsent(p.Root)
	})
	for i, p := range projects {
		projects[i].Name = cmp.Or(p.Name, scrub.Mask(s.own.Project.Abbreviate(p.Root)))
	}
	return projects
}

// forgetting is a line of the journal of the projects that a person no longer wants named.
type forgetting struct {
	Version int    `json:"version"`
	Root    string `json:"root"`
}

// Forget leaves a project out for as long as its folder is gone. Its history and its logs stay.
func (s *Service) Forget(p model.Project) error {
	return store.Append(s.forgottenFile(), forgetting{store.Version, p.Root})
}

func (s *Service) forgottenFile() string {
	return filepath.Join(s.own.Project.StateHome(), "inbox", "forgotten.jsonl")
}

func (s *Service) unnamedProjects() []model.Project {
	byRoot := map[string]model.Project{}
	for _, tree := range s.trees() {
		root := git.MainWorkTree(tree)
		if shared := git.Shared(tree); root == tree && shared != "" && git.DirsOf(tree).Own != git.DirsOf(tree).Common {
			root = firstTreeOf(shared, tree, byRoot) // a bare repository has no main work tree
		}
		p := byRoot[root]
		p.Root = root
		if tree != root {
			p.Worktrees = append(p.Worktrees, tree)
		}
		byRoot[root] = p
	}
	here := git.MainWorkTree(s.own.Project.Root)
	projects := []model.Project{byRoot[here], {Root: model.PersonalRoot, Name: "personal"}}
	delete(byRoot, here)
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		projects = append(projects, byRoot[root])
	}
	return projects
}

// firstTreeOf returns the listed project of a repository, or else tree.
func firstTreeOf(shared, tree string, listed map[string]model.Project) string {
	for _, other := range git.WorkTrees(shared) {
		if _, ok := listed[other]; ok {
			return other
		}
	}
	return tree
}

// trees lists the folders to look at, each once, and ours first.
func (s *Service) trees() []string {
	p := s.own.Project
	trees, former := []string{p.Root}, slices.Clone(p.Place.Former)
	for _, known := range roots.Known(filepath.Dir(p.State)) {
		if known.State != p.State && !slices.Contains(trees, known.Path) {
			trees = append(trees, known.Path)
		}
		former = append(former, known.Former...)
	}
	for _, folder := range s.own.Logs.Folders() { // in order, so a folder comes before those in it
		folder = store.Destination(folder)
		holds := func(dir string) bool { return host.Holds(dir, folder) && !s.holdsHome(dir) }
		top := git.WorkTree(folder)
		switch {
		case s.holdsHome(folder), store.IsAbsent(folder) && slices.ContainsFunc(former, holds):
		case top != "" && !s.holdsHome(top):
			if !slices.Contains(trees, top) {
				trees = append(trees, top)
			}
		case !slices.ContainsFunc(trees, holds):
			trees = append(trees, folder)
		}
	}
	return trees
}

// holdsHome reports whether a folder is the home folder, or above it. That holds every project, and is none itself.
func (s *Service) holdsHome(dir string) bool { return host.Holds(dir, s.home()) }
