// Package project is the root that proposals change, with the user's settings and our folders for it.
package project

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/roots"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Options says which project to open. An empty field takes its default.
type Options struct {
	Root, Session, Config string
	// Policies is a shmobster policy file, whose channels are used beside those of the settings.
	Policies string
	// AgentDir is the folder in which the agent that started us works. It decides the root, unless that is named.
	AgentDir string
	// Getenv reads the environment. It defaults to os.Getenv.
	Getenv func(name string) string
}

// Env returns the environment that the options give.
func (o Options) Env() settings.Env {
	if o.Getenv == nil {
		return os.Getenv
	}
	return o.Getenv
}

// Project is a root, the sessions whose runs change it, and our state for it.
type Project struct {
	// Root and State are resolved. Place ties them together, and knows where the root was before.
	Root, State string
	Place       roots.Root
	// Tree is where commands run by default: Root, or the linked work tree of it in which the agent works.
	Tree     string
	Sessions []run.Session
	Settings settings.Settings
	Env      settings.Env
	// Who is the user's login name.
	Who string
	// Session, Config and Policies are what the options named, or "".
	Session, Config, Policies string
	// ReadOnly keeps even caches from being written.
	ReadOnly bool
}

// Find returns the project that the options name. It writes nothing.
func Find(o Options, s settings.Settings, appliedIn func(root string) roots.AppliedHere) (p *Project, err error) {
	p = &Project{Settings: s, Env: o.Env(), Session: o.Session, Config: o.Config, Policies: o.Policies}
	if p.Root, p.Tree, err = o.findTrees(); err != nil {
		return nil, err
	}
	state, err := p.Env.Dir("XDG_STATE_HOME", ".local/state")
	if err != nil {
		return nil, err
	}
	p.Place = roots.Find(filepath.Join(state, "roots"), p.Root, appliedIn(p.Root))
	p.State = p.Place.State
	if u, err := user.Current(); err == nil {
		p.Who = u.Username
	}
	p.Who = cmp.Or(p.Who, fmt.Sprint("uid ", os.Getuid()))
	return p, nil
}

// findTrees returns the root, and the tree in which the agent works. Hosts make and remove linked work trees at will,
// so what an agent leaves for a person goes to the main one.
func (o Options) findTrees() (root, tree string, err error) {
	if o.Root != "" || o.AgentDir == "" {
		root, err = FindRoot(o.Root)
		return root, root, err
	}
	// Claude Code names the folder that it started in, which a cd into another repository does not change.
	tree, err = FindRoot(WorkTreeOf(cmp.Or(o.Env()("CLAUDE_PROJECT_DIR"), o.AgentDir)))
	if err != nil {
		return "", "", err
	}
	return git.MainWorkTree(tree), tree, nil
}

// FindRoot resolves the root that was named, or finds the enclosing git work tree, or takes the current folder.
func FindRoot(named string) (string, error) {
	root, err := store.Resolve(cmp.Or(named, "."))
	if info, statErr := os.Stat(root); err != nil || statErr != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder; pass --root the folder of a project", cmp.Or(named, "."))
	}
	if named == "" {
		return WorkTreeOf(root), nil
	}
	return root, nil
}

// WorkTreeOf returns the git work tree that holds dir, or else dir.
func WorkTreeOf(dir string) string {
	resolved, _ := store.Resolve(dir) // FindRoot says what is wrong with it
	return cmp.Or(git.WorkTree(resolved), dir)
}

// Reloaded returns the project with its settings as they are now.
func (p *Project) Reloaded() (*Project, error) {
	now := *p
	var err error
	now.Settings, err = settings.Load(p.Config, p.Env)
	return &now, err
}

// Worktrees returns the other work trees of the root's repository, for reading their history.
func (p *Project) Worktrees() (others []*Project) {
	for _, place := range p.Place.Worktrees() {
		other := *p
		other.Root, other.State, other.Place, other.Sessions = place.Path, place.State, place, nil
		others = append(others, &other)
	}
	return others
}

// Abbreviate writes the home folder in path as ~.
func (p *Project) Abbreviate(path string) string {
	if rest, ok := strings.CutPrefix(path, p.Env("HOME")+"/"); ok && p.Env("HOME") != "" {
		return "~/" + rest
	}
	return path
}

// SettingsFile says to a person where the settings are.
func (p *Project) SettingsFile() string {
	return cmp.Or(p.Abbreviate(settings.File(p.Config, p.Env)), "a file that --config names")
}

// HasCatalog reports whether the settings name a catalog.
func (p *Project) HasCatalog() bool {
	return p.Settings.Catalog.Repo != "" || p.Settings.Catalog.Dir != ""
}

// HasLocalCatalog reports whether there is a catalog whose requests can be refreshed without the network.
func (p *Project) HasLocalCatalog() bool { return p.HasCatalog() && p.Settings.Catalog.Repo == "" }

// TrustedUsers are those of the settings, or else the owner of the state folder.
func (p *Project) TrustedUsers() []string {
	if len(p.Settings.TrustedUsers) > 0 {
		return p.Settings.TrustedUsers
	}
	info, err := os.Stat(p.State)
	if err != nil {
		return []string{p.Who} // who will own it
	}
	owner, ok := info.Sys().(*syscall.Stat_t)
	if !ok || int(owner.Uid) == os.Getuid() {
		return []string{p.Who}
	}
	if u, err := user.LookupId(fmt.Sprint(owner.Uid)); err == nil {
		return []string{u.Username}
	}
	return []string{fmt.Sprint("uid ", owner.Uid)}
}

// IsTrusted reports whether the user is among TrustedUsers.
func (p *Project) IsTrusted() bool { return slices.Contains(p.TrustedUsers(), p.Who) }
