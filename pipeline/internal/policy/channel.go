// Package policy reads channels, and says where each may write.
package policy

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Default is the channel that is meant when none is named.
const Default = model.DefaultChannel

// Channel is a named policy. Its paths are absolute, and may still lead through links.
type Channel struct {
	ID, Name string
	// Tree is "" if it is Unchecked.
	Tree                           string
	AllowWrite, AllowRead, Exclude []string
	// SharedSkills lists the folders that every channel loads, which come before the channel's own Skills.
	SharedSkills, Skills []string
	// AlwaysSkills names the skills whose whole text is in every prompt.
	AlwaysSkills              []string
	AllowDomains, GitHubRepos []string
	AWSProfile                string
	Unattended                bool
	// RunShell says that the channel's agents are offered run_shell. Only our settings can turn it on.
	RunShell bool
	// Unchecked lists the paths that could not be expanded. They are in none of the lists above.
	Unchecked []Unchecked
	// FromRoot marks a channel from a file that was only found in the root. Agents can write there,
	// so it is for display: it must never grant a command or give an agent a skill.
	FromRoot bool
	// Unlisted marks a channel that nothing names, and that has shmobster's default_policy.
	Unlisted bool

	// scratch lists the temporary and cache folders, which every channel may write.
	scratch []string
}

// Is reports whether both are the same channel.
func (c Channel) Is(other Channel) bool { return c.ID == other.ID }

// Unchecked is a path of a policy whose place is unknown.
type Unchecked struct{ Key, Path, Cause string }

func (u Unchecked) String() string {
	return fmt.Sprintf("%s “%s” is unchecked: %s", u.Key, u.Path, u.Cause)
}

// WritableRoots returns the folders below which the channel's commands may write, with links resolved.
// It is the one source of both the loader's check and the sandbox. See also UnknownRoot.
func (c Channel) WritableRoots() []string {
	var trees, roots []string
	if c.Tree != "" {
		trees = []string{c.Tree, c.Tree + ".worktrees", resolve(c.Tree) + ".worktrees"}
	}
	for _, dir := range slices.Concat(trees, c.AllowWrite, c.scratch) {
		dir = resolve(dir)
		if !slices.Contains(roots, dir) {
			roots = append(roots, dir)
		}
	}
	return roots
}

// UnknownRoot returns a writable root that WritableRoots lacks. While there is one, no folder is known to be safe.
func (c Channel) UnknownRoot() (Unchecked, bool) {
	for _, u := range c.Unchecked {
		if u.Key == "cwd" || u.Key == "allow_write" {
			return u, true
		}
	}
	return Unchecked{}, false
}

// resolve follows the links in dir. One that cannot be followed holds nothing, and stands for itself.
func resolve(dir string) string {
	if resolved, err := store.Resolve(dir); err == nil {
		return resolved
	}
	return dir
}

// origin is what the policies of one file have in common.
type origin struct {
	env settings.Env
	// dir is where a relative cwd starts, and cwd is that of a policy without one.
	dir, cwd string
	shared   []sharedFolder
	fromRoot bool
}

// sharedFolder is a folder that every channel loads, and where it starts if it is relative.
type sharedFolder struct{ dir, path string }

func (o origin) channel(id, name string, p settings.Policy) Channel {
	c := Channel{
		ID: id, Name: cmp.Or(name, id), AlwaysSkills: p.AlwaysSkills, AllowDomains: p.AllowDomains, GitHubRepos: p.GitHubRepos,
		AWSProfile: p.AWSProfile, Unattended: p.Unattended, RunShell: p.RunShell, FromRoot: o.fromRoot, scratch: scratchFolders(o.env),
	}
	places := func(key, dir string, paths ...string) (found []string) {
		for _, path := range paths {
			if place, err := expand(path, dir, o.env); err != nil {
				c.Unchecked = append(c.Unchecked, Unchecked{key, path, err.Error()})
			} else {
				found = append(found, place)
			}
		}
		return found
	}
	c.Tree = cmp.Or(places("cwd", o.dir, cmp.Or(p.Cwd, o.cwd))...)
	c.AllowWrite = places("allow_write", c.Tree, p.AllowWrite...)
	c.AllowRead = places("allow_read", c.Tree, p.AllowRead...)
	c.Exclude = places("exclude", c.Tree, p.Exclude...)
	for _, folder := range o.shared {
		c.SharedSkills = append(c.SharedSkills, places("skills", folder.dir, folder.path)...)
	}
	c.Skills = places("skills", c.Tree, p.Skills...)
	return c
}

func scratchFolders(env settings.Env) []string {
	folders := []string{cmp.Or(env("TMPDIR"), "/tmp"), "/private/tmp", "/dev"}
	if home := env("HOME"); home != "" {
		folders = append(folders, filepath.Join(home, ".npm"), filepath.Join(home, ".cache"), filepath.Join(home, "Library/Caches"))
	}
	return folders
}

// expand replaces ~ and the variables in path, and starts it at dir if it is relative.
func expand(path, dir string, env settings.Env) (string, error) {
	if path == "~" || strings.HasPrefix(path, "~/") {
		path = "${HOME}" + path[1:]
	}
	var unset string
	path = os.Expand(path, func(name string) string {
		if env(name) == "" {
			unset = cmp.Or(unset, name)
		}
		return env(name)
	})
	path = env.Expand(path)
	switch {
	case unset != "":
		return "", fmt.Errorf("$%s is not set", unset)
	case strings.HasPrefix(path, "~"):
		return "", errors.New("another user's ~ is not expanded")
	case filepath.IsAbs(path):
		return filepath.Clean(path), nil
	case dir == "":
		return "", errors.New("it starts at a cwd that is unchecked")
	}
	return filepath.Join(dir, path), nil
}
