// Package roots says which state folder belongs to a root, also after the root has been moved.
//
// A state folder is named after the path at which its root was first seen, and keeps that name for good, because runs
// and their evidence refer to it. Its claim says which folder on disk it belongs to.
package roots

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const claimFile = "root.json"

// Root is a project's folder and our state for it.
type Root struct {
	Path, State string
	// Former lists the paths that it had before it was moved.
	Former []string
}

// claim ties a state folder to a root. Path is empty if the folder has no claim.
type claim struct {
	Version    int      `json:"version"`
	Path       string   `json:"path"`
	Former     []string `json:"former,omitempty"`
	Folder     identity `json:"folder,omitzero"`
	Device     uint64   `json:"device"`
	Repository identity `json:"repository,omitzero"`

	state string
}

var unsafeInName = regexp.MustCompile(`[^\w.-]+`)

// FolderFor names a folder of ours after a resolved path: readably, and apart from every other path's.
func FolderFor(path string) string {
	return fmt.Sprintf("%.40s-%.16s", unsafeInName.ReplaceAllString(filepath.Base(path), "_"), model.HashOf(path))
}

// AppliedHere reports whether the applies in a state folder are found in the root, though they were made at another
// path, which it returns. claimed is that path if the folder has a claim, and else "".
type AppliedHere func(state, claimed string) (former string, found bool)

// Find returns the root at a resolved path, whose state is one of the folders in dir. It writes nothing.
func Find(dir, path string, appliedHere AppliedHere) Root {
	id, device := identify(path)
	named := claimIn(filepath.Join(dir, FolderFor(path)))
	if named.Path == path && named.Folder == id {
		return named.rootAt(path)
	}

	claims := claimsIn(dir)
	for _, c := range claims {
		// A snapshot of a file system has the identity of its original, which is then still in its place.
		if id.known() && c.Folder == id && (c.Path == path || !id.isAt(c.Path)) {
			return c.rootAt(path)
		}
	}
	for _, c := range claims {
		// A fresh clone or a restored backup takes over, unless the folder that was there has only stepped aside.
		if c.Path == path && !c.Folder.isIn(filepath.Dir(path)) || c.Path == "" && c.state == named.state {
			return c.rootAt(path)
		}
	}
	for _, c := range claims {
		// A move to another file system makes a new folder, so only what it holds can tell.
		if c.Path != "" && (c.Folder.known() && c.Device == device || !IsGone(c.Path)) {
			continue
		}
		if former, found := appliedHere(c.state, c.Path); found {
			c.Former = append(c.Former, former)
			return c.rootAt(path)
		}
	}
	if named.Path != "" { // the name is that of a root that has moved away
		return Root{Path: path, State: fmt.Sprintf("%s-%d", named.state, id.Born)}
	}
	return named.rootAt(path)
}

// IsGone reports whether a folder has left its place. One on a disk that is not mounted usually has no parent either.
func IsGone(path string) bool {
	_, err := os.Lstat(path)
	_, parentErr := os.Lstat(filepath.Dir(path))
	return os.IsNotExist(err) && parentErr == nil
}

func claimIn(state string) claim {
	var c claim
	if _, err := store.Load(filepath.Join(state, claimFile), &c); err != nil {
		c = claim{} // the folder is then known by its name, and the next write makes a new claim
	}
	c.state = state
	return c
}

func claimsIn(dir string) []claim {
	entries, _ := os.ReadDir(dir) // there is none before the first write
	claims := make([]claim, len(entries))
	for i, e := range entries {
		claims[i] = claimIn(filepath.Join(dir, e.Name()))
	}
	return claims
}

func (c claim) rootAt(path string) Root {
	former := slices.DeleteFunc(append(slices.Clone(c.Former), c.Path), func(p string) bool { return p == "" || p == path })
	slices.Sort(former)
	return Root{Path: path, State: c.state, Former: slices.Compact(former)}
}

// Claim notes in the state folder which root it belongs to. It is called before state is written, and leaves it to
// that write to report a folder that cannot be written.
func (r Root) Claim() {
	now := claim{Version: store.Version, Path: r.Path, Former: r.Former}
	now.Folder, now.Device = identify(r.Path)
	now.Repository, _ = identify(git.Shared(r.Path))
	if IsGone(r.Path) || store.Compact(now) == store.Compact(claimIn(r.State)) {
		return
	}
	if store.MakeDir(r.State) == nil {
		_ = store.WriteFile(filepath.Join(r.State, claimFile), store.Indented(now), store.Private())
	}
}

// FormerPaths returns the paths that a file in the root had before the root was moved.
func (r Root) FormerPaths(path string) (paths []string) {
	if rest, inside := below(r.Path, path); inside {
		for _, former := range r.Former {
			paths = append(paths, former+rest)
		}
	}
	return paths
}

// Current returns where a path that was stored before the root was moved leads today.
func (r Root) Current(path string) string {
	if _, inside := below(r.Path, path); inside {
		return path
	}
	for _, former := range r.Former {
		if rest, inside := below(former, path); inside {
			return r.Path + rest
		}
	}
	return path
}

func below(dir, path string) (rest string, inside bool) {
	rest, inside = strings.CutPrefix(path, dir)
	return rest, inside && (rest == "" || rest[0] == '/')
}
