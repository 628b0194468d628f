package snapshot

import (
	"path"
	"strings"
)

// Resolve returns the name that name leads to once the snapshot's links are followed. It need not exist.
// A way out of the root, or out of ~, ends there and is not inside.
func Resolve(s Snapshot, name string) (resolved string, inside bool) {
	const maxLinks = 40 // where the kernel gives up too
	if path.IsAbs(name) {
		return name, false
	}
	done, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		if rest[0] == ".." && (done == "." || done == "~") {
			return done + "/" + path.Join(rest...), false
		}
		next := path.Join(done, rest[0])
		rest = rest[1:]
		link := s.Read(next)
		if link.Kind != Link || links == maxLinks {
			done = next
			continue
		}
		if links++; path.IsAbs(link.Text) {
			return path.Join(link.Text, path.Join(rest...)), false
		}
		rest = append(strings.Split(link.Text, "/"), rest...)
	}
	return done, true
}
