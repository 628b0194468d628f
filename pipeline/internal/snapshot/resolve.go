package snapshot

import (
	"path"
	"strings"
)

// Way is where a name leads.
type Way struct {
	// End need not exist.
	End string
	// Outside is set if the way leaves the root, or ~. It is followed no further.
	Outside bool
	// Links are the links that it passes, and any submodule that it enters.
	Links []string
}

// IsWay reports whether the entry stands for files that are elsewhere.
func (f File) IsWay() bool { return f.Kind == Link || f.Kind == Submodule }

// Follow follows the snapshot's links in name.
func Follow(s Snapshot, name string) Way {
	const maxLinks = 40 // where the kernel gives up too
	if path.IsAbs(name) {
		return Way{End: name, Outside: true}
	}
	way := Way{End: "."}
	for rest := strings.Split(name, "/"); len(rest) > 0; {
		if rest[0] == ".." && (way.End == "." || way.End == "~") {
			return Way{path.Join(way.End, path.Join(rest...)), true, way.Links}
		}
		next := path.Join(way.End, rest[0])
		rest = rest[1:]
		entry := s.Read(next)
		if entry.IsWay() {
			way.Links = append(way.Links, next)
		}
		switch {
		case entry.Kind != Link || len(way.Links) > maxLinks:
			way.End = next
		case path.IsAbs(entry.Text):
			return Way{path.Join(entry.Text, path.Join(rest...)), true, way.Links}
		default:
			rest = append(strings.Split(entry.Text, "/"), rest...)
		}
	}
	return way
}
