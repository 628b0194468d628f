package deadpath

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// spanned is a span of code that is one file's path.
var spanned = regexp.MustCompile("`((?:[\\w.@-]+/)*[\\w.@-]*\\w\\.[A-Za-z]+)`")

// Extensions by which one file goes in different projects, and which people therefore mix up.
var alike = [][]string{
	{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"},
	{".json", ".jsonc", ".json5", ".yaml", ".yml", ".toml", ".ini", ".cfg"},
	{".md", ".mdx", ".rst"},
}

// FindInStanding is Find for standing instructions. Those list files without saying to open them, so it also returns
// a file that is there under another extension.
func FindInStanding(text string, place Place) []model.Finding {
	found := Find(text, place)
	number, isFenced := 0, false
	for line := range strings.Lines(text) {
		number++
		isFenced = isFenced != strings.HasPrefix(strings.TrimSpace(line), "```")
		if isFenced || slices.ContainsFunc(found, func(f model.Finding) bool { return f.Line == number }) {
			continue
		}
		for _, m := range spanned.FindAllStringSubmatch(line, -1) {
			name := m[1]
			twin := place.twinOf(name)
			isProse := notYet.MatchString(spanned.ReplaceAllString(line, "_")) || aboutBuilding.MatchString(line)
			if twin != "" && !isProse && !strings.Contains(line, path.Base(twin)+"`") && !madeIn(text, mention{name: name}) {
				detail := fmt.Sprintf("there is no %s, but there is %s", name, twin)
				found = append(found, model.Finding{Rule: model.DeadPath, Line: number, Detail: detail})
			}
		}
	}
	return found
}

// aboutBuilding marks a line on which name.js may rightly stand for name.ts, or be made from it.
var aboutBuilding = regexp.MustCompile(`(?i)\b(?:import\w*|compil\w*|buil[dt]\w*|bundl\w*|emit\w*|extensions?|instead)\b`)

// twinOf returns the file that is there in the place of a missing one, under a like extension, or "".
func (p Place) twinOf(name string) string {
	has := func(name string) bool {
		return slices.ContainsFunc(p.folders(anywhere), func(dir string) bool { return p.Exists(filepath.Join(dir, name)) })
	}
	ext := path.Ext(name)
	for _, family := range alike {
		if !slices.Contains(family, ext) || has(name) {
			continue
		}
		for _, other := range family {
			if twin := strings.TrimSuffix(name, ext) + other; has(twin) {
				return twin
			}
		}
	}
	return ""
}
