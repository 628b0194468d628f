package apply

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Apply's own statement of the surface. It shares nothing with the gate's, so one careless edit cannot open both.
var (
	writable = regexp.MustCompile(`^(skills|packages/[^/]+/skills|packages/subagents/agents|\.(orphus|atomic|pi)/(skills|agents)|` +
		`(\.claude|plugins/[^/]+)/(skills|agents|commands)|\.(agents|codex|gemini|hermes|opencode|github|cursor)/skills)/`)
	markdown  = regexp.MustCompile(`(?i)\.md$`)
	forbidden = regexp.MustCompile(`(?i)(^|/)(\.git/|(claude(\.local)?|agents(\.override)?|gemini|(?-i:MEMORY)|skills/memory|agents/retrospective)\.md$)|` +
		`^memory\.md$|^packages/coding-agent/src/core/(system-prompt|prompt-templates|agent-session-prompt)`)
)

func (d Destination) checkSurface(name string) error {
	added := slices.ContainsFunc(d.Surface, func(dir string) bool { return doublestar.MatchUnvalidated(dir+"/**", name) })
	if (writable.MatchString(name) && d.IsProject || added) && markdown.MatchString(name) && !forbidden.MatchString(name) {
		return nil
	}
	return model.Refuse("%s is off the surface, and will not be written", name)
}

// checkPlace makes sure that name is still the file that was judged: no link has come between it and the root.
func (d Destination) checkPlace(name string) error {
	if resolved, err := store.Within(d.Root, name); err != nil || resolved != name {
		return model.Refuse("%s no longer leads to the same place; put the folder or file back where a link now is", name)
	}
	return nil
}

// attrsFor checks that the file at name can be replaced, and returns what its replacement must keep.
func (d Destination) attrsFor(name string, ifNew store.Attrs) (store.Attrs, error) {
	dir := filepath.Dir(name)
	if missing := missingDirs(d.Root, name); len(missing) > 0 {
		dir = filepath.Dir(missing[0])
	}
	if info, err := os.Stat(filepath.Join(d.Root, dir)); err == nil && info.Mode()&0o222 == 0 {
		return store.Attrs{}, model.Refuse("the folder %s is read-only; make it writable (chmod u+w) and try again", dir)
	}

	info, err := os.Lstat(filepath.Join(d.Root, name))
	if err != nil {
		return ifNew, nil //nolint:nilerr // a file that is not there has nothing to keep
	}
	if info.Mode()&0o222 == 0 {
		return store.Attrs{}, model.Refuse("%s is read-only; make it writable (chmod u+w) and try again", name)
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Nlink > 1 {
		return store.Attrs{}, model.Refuse("%s has %d hard links, which replacing it would part; make it a copy or a symbolic link", name, stat.Nlink)
	}
	attrs, err := store.AttrsOf(filepath.Join(d.Root, name))
	if err != nil {
		return attrs, model.Refuse("%s cannot be replaced: %v", name, store.Cause(err))
	}
	return attrs, nil
}

// missingDirs returns the folders above name that do not exist below root, outermost first.
func missingDirs(root, name string) []string {
	var missing []string
	for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(root, dir)); err == nil {
			break
		}
		missing = append(missing, dir)
	}
	slices.Reverse(missing)
	return missing
}
