package hermes

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const skillFile = "SKILL.md"

// Skills is Hermes's skills folder, searched at most once.
type Skills struct {
	root string
	// folders lists the folders of the skills that go by a name.
	folders func() map[string][]string
}

// SkillsAt returns the skills below the resolved folder root.
func SkillsAt(root string) Skills {
	return Skills{root, sync.OnceValue(func() map[string][]string {
		found := map[string][]string{}
		findSkills(root, ".", found)
		return found
	})}
}

// findSkills names each skill below dir as Hermes does: by its folder, with or without its category.
func findSkills(root, dir string, found map[string][]string) {
	const deepest = 4 // which also ends a circle of links

	entries, _ := os.ReadDir(filepath.Join(root, dir)) // Hermes cannot read it either
	for _, e := range entries {
		name, folder := e.Name(), path.Join(dir, e.Name())
		if e.Type().IsRegular() || name[0] == '.' || slices.Contains([]string{"node_modules", "venv", "site-packages", "__pycache__"}, name) {
			continue
		}
		if _, err := os.Stat(filepath.Join(root, folder, skillFile)); err == nil {
			found[name] = append(found[name], folder)
			if folder != name {
				found[folder] = []string{folder}
			}
		} else if strings.Count(folder, "/") < deepest {
			findSkills(root, folder, found)
		}
	}
}

// filesIn lists all that a folder holds but folders. It follows no link.
func (s Skills) filesIn(folder string) (names []string, err error) {
	err = filepath.WalkDir(filepath.Join(s.root, folder), func(file string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			names = append(names, strings.TrimPrefix(file, s.root+"/"))
		}
		return err
	})
	return names, err
}
