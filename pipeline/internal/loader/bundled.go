package loader

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Files returns the other files in the folder of a skill that loads, by their paths from there.
// In a repository they are the merged ones. Links are named and not followed.
func (s Skill) Files() []string {
	var files []string
	var walk func(name string)
	walk = func(name string) {
		inside := s.file.namesIn(filepath.Join(s.file.own, name))
		if inside == nil && name != "" && name != "SKILL.md" {
			files = append(files, name)
		}
		for _, child := range inside {
			if !strings.HasPrefix(child, ".") && child != "node_modules" {
				walk(filepath.Join(name, child))
			}
		}
	}
	walk("")
	slices.Sort(files)
	return files
}

// namesIn returns what a folder holds, as it is where f comes from. For anything but a folder it returns nil.
func (f *file) namesIn(path string) []string {
	if f.repo != nil {
		return f.repo.children[path]
	}
	if info, err := os.Lstat(path); err != nil || !info.IsDir() {
		return nil
	}
	entries, _ := os.ReadDir(path) // an agent could not read the rest either
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
	}
	return names
}
