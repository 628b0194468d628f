// Package guard says which paths no command may change: those that an agent's host, or git, loads or runs.
// The ruling and the sandbox both ask it.
package guard

import (
	"path/filepath"
	"slices"
	"strings"
)

// Scope says where guarded paths are looked for. Its paths are absolute, with links resolved unless it says otherwise.
type Scope struct {
	// Trees are where the patterns start, as is each folder in Worktrees. The channel's own tree comes first.
	Trees, Worktrees []string
	// Writable holds those, and the temporary and cache folders, which are not searched.
	Writable []string
	// Surface adds patterns to the hosts' own.
	Surface []string
	// Hidden is not searched. It may lead through links, which are then guarded.
	Hidden []string
	Getenv func(string) string
}

// Set is what is guarded at one moment.
type Set struct {
	Scope

	// Places has each guarded path that was found or is led to, and whether it exists. No folder in them is a link.
	Places map[string]bool
	// Links has the target of each link on the way to one.
	Links map[string]string

	// starts has the patterns that start at a folder: a tree, a plugin, or git's own.
	starts   map[string]patterns
	patterns patterns
}

// Under reports whether path is one of the folders, or below one.
func Under(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(dir string) bool {
		rest, ok := strings.CutPrefix(path, dir)
		return ok && (rest == "" || rest[0] == '/' || dir == "/")
	})
}

// Holds reports whether a path is guarded, whether or not it exists.
func (s Set) Holds(path string) bool {
	whole, _ := s.match(path)
	if twin, ok := s.Twin(path); ok && !whole {
		whole, _ = s.match(twin)
	}
	return whole || s.Links[path] != ""
}

// Above reports whether a path is on the way to a guarded one, so that a link put there would choose what is loaded.
func (s Set) Above(path string) bool {
	if _, partly := s.match(path); partly || slices.Contains(s.Worktrees, filepath.Dir(path)) {
		return true
	}
	for place := range s.Places {
		if Under(place, path) {
			return true
		}
	}
	return false
}

func (s Set) match(path string) (whole, partly bool) {
	inTree := s.InTree(path)
	for dir := path; dir != "/" && dir != "."; {
		if _, ok := s.Places[dir]; ok {
			return true, false
		}
		dir = filepath.Dir(dir)
		ps := s.starts[dir]
		isWorktree := slices.Contains(s.Worktrees, filepath.Dir(dir))
		if ps == nil && (isWorktree || !inTree && slices.Contains(s.Writable, dir)) {
			ps = s.patterns
		}
		if ps == nil {
			continue
		}
		ends, goesOn := ps.match(strings.TrimPrefix(path[len(dir):], "/"))
		if ends {
			return true, false
		}
		partly = partly || goesOn
	}
	return false, partly
}

// packageFolders are rewritten whole by package managers, with whatever agent files the packages' authors ship.
var packageFolders = []string{"node_modules", "site-packages"}

// AbovePackages returns the part of a path that lies above any folder of installed packages.
func AbovePackages(path string) string {
	for _, name := range packageFolders {
		path, _, _ = strings.Cut(path, "/"+name+"/")
	}
	return path
}

// InTree tells the trees and their worktrees from the temporary and cache folders.
func (s Scope) InTree(path string) bool {
	return Under(path, s.Trees...) || Under(path, s.Worktrees...)
}

// Twin returns what a path in a worktree is called in the channel's tree.
func (s Scope) Twin(path string) (string, bool) {
	for _, dir := range s.Worktrees {
		if below, ok := strings.CutPrefix(path, dir+"/"); ok {
			_, name, inside := strings.Cut(below, "/")
			return filepath.Join(s.Trees[0], name), inside
		}
	}
	return "", false
}
