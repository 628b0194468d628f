package loader

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
)

// trail is where a path ends, and the links on the way. Whoever can write any of them chooses what is read.
type trail struct {
	end   string
	links []string
}

func (t trail) places() []string { return append([]string{t.end}, t.links...) }

// readLink returns the target of the link at path, whose folder is resolved.
type readLink func(path string) (target string, isLink bool)

func diskLink(path string) (string, bool) {
	target, err := os.Readlink(path)
	return target, err == nil
}

// follow resolves an absolute path, which need not exist.
func follow(path string, link readLink) trail { return trail{end: "/"}.then(path, link) }

// then continues the trail by a relative path. Unlike filepath.EvalSymlinks it keeps the links, which may be in a commit.
func (t trail) then(path string, link readLink) trail {
	const mostLinks = 40 // as the kernel, which then refuses to read what is left of a loop
	for name := range strings.SplitSeq(path, "/") {
		next := filepath.Join(t.end, name)
		if next == t.end {
			continue
		}
		target, isLink := link(next)
		if !isLink || len(t.links) == mostLinks {
			t.end = next
			continue
		}
		if t.links = append(slices.Clip(t.links), next); filepath.IsAbs(target) {
			t.end = "/"
		}
		t = t.then(target, link)
	}
	return t
}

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
	if f.repo == nil && hasWritableTwin(f.end) {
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
		case inRoot(f.end):
			return root, "it is under"
		case slices.ContainsFunc(f.links, inRoot):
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
