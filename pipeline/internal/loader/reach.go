package loader

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
)

// reach is where a channel can write.
type reach struct {
	channel policy.Channel
	roots   []string
}

func reachOf(c policy.Channel) reach { return reach{c, c.WritableRoots()} }

// refusal says why the channel could change what f holds, or returns "".
func (r reach) refusal(f *file) string {
	if root, how := r.rootOver(f); root != "" {
		return fmt.Sprintf("refused: %s the channel's writable root %s", how, root)
	}
	if f.repo == nil && hasWritableTwin(f.End) {
		return "refused: it has another name (a hard link), which may be under a writable root; put a copy in its place"
	}
	if unknown, ok := r.channel.UnknownRoot(); ok {
		return fmt.Sprintf("the channel may be able to write it, as %s", unknown)
	}
	return ""
}

func (r reach) rootOver(f *file) (root, how string) {
	for _, root := range r.roots {
		inRoot := func(path string) bool { return within(root, path) }
		switch {
		case inRoot(f.End):
			return root, "it is under"
		case slices.ContainsFunc(f.Links, inRoot):
			return root, "a link to it is under"
		case f.own != "" && within(f.own, root):
			return root, "its folder holds"
		case f.repo != nil && slices.ContainsFunc(f.repo.stores, func(dir string) bool { return inRoot(dir) || within(dir, root) }):
			return root, "its git directory overlaps"
		}
	}
	return "", ""
}

// hasWritableTwin reports whether a file could be written under another name. Nothing says where that name is.
func hasWritableTwin(path string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(path, &stat) == nil && stat.Mode&syscall.S_IFMT == syscall.S_IFREG && stat.Nlink > 1 && int(stat.Uid) == os.Getuid()
}

// within reports whether path is dir or below it. It ignores case, as some file systems do.
func within(dir, path string) bool {
	dir = strings.TrimSuffix(dir, "/")
	return len(path) >= len(dir) && strings.EqualFold(path[:len(dir)], dir) && (len(path) == len(dir) || path[len(dir)] == '/')
}
