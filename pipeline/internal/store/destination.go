package store

import (
	"os"
	"path/filepath"
	"strings"
)

// Destination returns where an absolute path leads, or would lead once the target of a dangling link is made.
func Destination(path string) string {
	const maxLinks = 40 // where the kernel gives up too
	done, rest := "/", strings.Split(path, "/")
	for links := 0; len(rest) > 0; {
		next := filepath.Join(done, rest[0])
		rest = rest[1:]
		to, err := os.Readlink(next)
		if err != nil || links == maxLinks {
			done = next
			continue
		}
		links++
		if filepath.IsAbs(to) {
			done = "/"
		}
		rest = append(strings.Split(to, "/"), rest...)
	}
	return done
}
