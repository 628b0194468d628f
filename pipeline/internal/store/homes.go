package store

import (
	"errors"
	"path/filepath"
	"strings"
)

// Homes maps the usual name of each host's own folder, such as ~/.claude, to the resolved path at which a user has it.
type Homes map[string]string

// Split returns the folder that holds the personal file at name, and the file's path from there.
func (h Homes) Split(name string) (dir, rest string, found bool) {
	longest := ""
	for usual := range h {
		if strings.HasPrefix(name, usual+"/") && len(usual) > len(longest) {
			longest = usual
		}
	}
	return h[longest], strings.TrimPrefix(name, longest+"/"), longest != ""
}

// Within follows the links in a personal name, which must end in one of the homes. It returns the name and the path
// of the file that they lead to.
func (h Homes) Within(name string) (resolved, path string, err error) {
	dir, rest, found := h.Split(name)
	if !found || !filepath.IsLocal(rest) {
		return "", "", errors.New("it is in no host's own folder, such as ~/.claude")
	}
	if path, err = Resolve(filepath.Join(dir, rest)); err != nil {
		return "", "", Cause(err)
	}
	for usual, home := range h {
		rest, inside := strings.CutPrefix(path, home+"/")
		if candidate := usual + "/" + rest; inside && resolved != name && (candidate == name || candidate > resolved) {
			resolved = candidate
		}
	}
	if resolved == "" {
		return "", "", errors.New("a link leads it out of your agents' own folders")
	}
	return resolved, path, nil
}
