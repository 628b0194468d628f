// Package standing finds standing instructions: the files that a host puts into prompts without being asked.
package standing

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// These names count in any folder and letter case.
var (
	prompts, ruleFolders = hosts.Prompts(), hosts.RuleFolders()
	places               = slices.Concat(prompts, ruleFolders)
)

// MaxHops is how far Claude Code follows imports of imports.
const MaxHops = 4

// File is a place whose text is standing instructions.
type File struct {
	// Path is absolute, with links resolved. It may lie outside the root, and need not exist yet.
	Path string
	// Folder marks a folder of rules, in which a new file would count too.
	Folder bool
	// Via is the absolute path of the file that imports it, or else the name that a host finds it under.
	Via      string
	Imported bool
}

// Holds reports whether the file at the resolved path is f, or lies in it.
func (f File) Holds(path string) bool {
	return strings.EqualFold(path, f.Path) || f.Folder && strings.HasPrefix(path, f.Path+"/")
}

// Named reports whether a path holds standing instructions by its name alone.
func Named(path string) bool { return endsIn(path, prompts) || IsRule(path) }

// IsRule reports whether a path lies in a folder of rules.
func IsRule(path string) bool {
	path = "/" + strings.ToLower(path)
	return slices.ContainsFunc(ruleFolders, func(folder string) bool { return strings.Contains(path, "/"+folder+"/") })
}

func endsIn(path string, names []string) bool {
	path = "/" + strings.ToLower(path)
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(path, "/"+strings.ToLower(name)) })
}

// Files returns, in order of path, the standing instructions of an agent that works in the resolved folder root:
// those in it, above it and in the user's own folder, whatever they are links to, and whatever they import with @.
func Files(root string, getenv func(string) string) []File { return new(Finder).Files(root, getenv) }

// Files is like the function of that name, and lists again only the folders that have changed.
func (f *Finder) Files(root string, getenv func(string) string) []File {
	s := search{home: getenv("HOME"), found: map[string]File{}}
	for _, name := range f.below(root) {
		s.add(name)
	}
	s.add(filepath.Join(root, "MEMORY.md"))
	for dir := root; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		for _, name := range namesIn(dir) {
			s.add(name)
		}
	}
	for _, own := range hosts.PersonalPrompts(getenv) {
		s.add(own)
	}
	for range MaxHops {
		s.followImports()
	}
	return slices.SortedFunc(maps.Values(s.found), func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
}

type search struct {
	home  string
	found map[string]File
	// unread are the files whose imports have yet to be followed, by the names that they were found under.
	unread []string
}

func namesIn(dir string) (paths []string) {
	for _, name := range places {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// add records what a host finds under name, if there is such a name, and all that a folder of that name holds.
func (s *search) add(name string) {
	if _, err := os.Lstat(name); err != nil {
		return
	}
	info, err := os.Stat(name)
	folder := err == nil && info.IsDir() || err != nil && filepath.Ext(name) == ""
	if !s.record(name, File{Via: name, Folder: folder}) || !folder {
		return
	}
	entries, _ := os.ReadDir(name) // a host cannot read it either
	for _, e := range entries {
		s.add(filepath.Join(name, e.Name()))
	}
}

// record notes f at the place that name leads to, and reports whether that is news.
func (s *search) record(name string, f File) bool {
	f.Path = store.Destination(name)
	if _, known := s.found[f.Path]; known {
		return false
	}
	s.found[f.Path] = f
	s.unread = append(s.unread, name)
	return true
}

// followImports goes one hop further.
func (s *search) followImports() {
	importers := s.unread
	s.unread = nil
	for _, importer := range importers {
		content, _ := store.Read(importer, store.MaxFile) // what cannot be read imports nothing
		for _, name := range Imports(content.Text) {
			// Hosts differ on whether the import of a linked file starts at the link.
			for _, from := range []string{store.Destination(importer), importer} {
				path := s.expand(name)
				if !filepath.IsAbs(path) {
					path = filepath.Join(filepath.Dir(from), path)
				}
				if mayBeFile(path) {
					s.record(path, File{Via: importer, Imported: true})
				}
			}
		}
	}
}

func (s *search) expand(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && s.home != "" {
		return filepath.Join(s.home, rest)
	}
	return path
}

// mayBeFile tells a file, even one that is yet to be written, from a mention such as @alice or @types/node.
func mayBeFile(path string) bool {
	if info, err := os.Stat(path); err == nil {
		return info.Mode().IsRegular()
	}
	return len(filepath.Ext(path)) > 1
}
