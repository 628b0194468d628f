package lessons

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// exists reports whether the project has a file or folder at a path.
func (in *instructions) exists(name string) bool {
	return filepath.IsLocal(name) && !store.IsAbsent(filepath.Join(in.root, name))
}

// meant returns the one file or folder of the project that a missing path most likely stands for, or "".
func (in *instructions) meant(missing string) string {
	if !filepath.IsLocal(missing) || definition.IsPersonal(missing) {
		return ""
	}
	name := path.Clean(missing)
	dir, base := path.Split(name)
	var beside, elsewhere []string
	for _, other := range in.pathsWith(stem(base)) {
		switch otherDir, otherBase := path.Split(other); {
		case otherDir == dir && stem(otherBase) == stem(base):
			beside = append(beside, other)
		case otherBase == base && (!isCommonName(base) || path.Base(otherDir) == path.Base(dir)):
			elsewhere = append(elsewhere, other)
		}
	}
	deeper := slices.DeleteFunc(slices.Clone(elsewhere), func(other string) bool { return !strings.HasSuffix(other, "/"+name) })
	for _, likely := range [][]string{beside, deeper, elsewhere} {
		if len(likely) == 1 {
			return likely[0] + missing[len(strings.TrimSuffix(missing, "/")):]
		} else if len(likely) > 1 {
			break
		}
	}
	return ""
}

// pathsWith lists the project's files and folders whose own names have this stem.
func (in *instructions) pathsWith(wanted string) (found []string) {
	for _, name := range in.files.Names() {
		if definition.IsPersonal(name) || !strings.Contains(strings.ToLower(name), wanted) {
			continue
		}
		for ; name != "."; name = path.Dir(name) {
			if stem(path.Base(name)) == wanted {
				found = append(found, name)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// stem is a name without what people misremember: its case, a dot before it, and its extension.
func stem(base string) string {
	base = strings.TrimPrefix(strings.ToLower(base), ".")
	return strings.TrimSuffix(base, path.Ext(base))
}

// isCommonName reports whether files of this name are told apart only by their folders.
func isCommonName(base string) bool {
	return slices.Contains([]string{"index", "main", "mod", "lib", "__init__", "readme", "skill", "types", "utils"}, stem(base))
}

// spellings returns the ways in which a file in dir may write a missing path, each with the right one written alike.
func (in *instructions) spellings(wrong, right, dir string) [][2]string {
	wrong, right = strings.TrimSuffix(wrong, "/"), strings.TrimSuffix(right, "/")
	forms := [][2]string{{wrong, right}}
	base := path.Base(wrong)
	isBase := func(name string) bool { return path.Base(name) == base }
	if below, ok := strings.CutPrefix(wrong, dir+"/"); ok {
		fromDir, err := filepath.Rel(dir, right)
		if err != nil || right == "" {
			fromDir = ""
		}
		return append(forms, [2]string{below, fromDir})
	}
	if base != wrong && right != "" && path.Dir(right) == path.Dir(wrong) && !slices.ContainsFunc(in.pathsWith(stem(base)), isBase) {
		forms = append(forms, [2]string{base, path.Base(right)})
	}
	return forms
}
