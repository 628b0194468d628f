package standing

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestImports(t *testing.T) {
	for markdown, want := range map[string]string{
		"@a.md":                                "a.md",
		"\ufeff@a.md\r\n@b.md\r\n":             "a.md b.md",
		"See @docs/a_b_c.md#top, and @~/b.md.": "docs/a_b_c.md ~/b.md",
		"- **@a.md**\n\n> @../b.md":            "a.md ../b.md",
		`@two\ words.md`:                       "two words.md",
		"<!-- @a.md --> @b.md":                 "b.md",
		"`@a.md` and ` @b.md`":                 "",
		"```\n@a.md\n```\n\n    @b.md":         "",
		"Write to me@example.org.":             "",
	} {
		if got := strings.Join(Imports(markdown), " "); got != want {
			t.Errorf("%q imports %q, want %q", markdown, got, want)
		}
	}
}

func TestFiles(t *testing.T) {
	type files = map[string]string
	for _, c := range []struct {
		name         string
		texts, links files
		want         string
	}{
		{"mentions", files{"CLAUDE.md": "Ask @alice about @types/node."}, nil, "CLAUDE.md"},
		{"a file to come", files{"AGENTS.md": "@a.md"}, nil, "AGENTS.md a.md"},
		{"in a subfolder", files{"d/claude.md": "@../a.md"}, nil, "a.md d/claude.md"},
		{"a circle", files{"CLAUDE.md": "@a", "a": "@CLAUDE.md"}, nil, "CLAUDE.md a"},
		{"four hops", files{"CLAUDE.md": "@1", "1": "@2", "2": "@3", "3": "@4", "4": "@5", "5": ""}, nil, "1 2 3 4 CLAUDE.md"},
		{"above the root", files{"../CLAUDE.md": "@root/a.md"}, nil, "a.md"},
		{"the user's own", files{"../home/.claude/rules/r.md": "@~/../root/a.md"}, nil, "a.md"},
		{"a package's", files{"node_modules/p/CLAUDE.md": "@../../a.md"}, nil, ""},
		{"a link", files{"d/a.md": "@b.md"}, files{"CLAUDE.md": "d/a.md"}, "b.md d/a.md d/b.md"},
		{"a link to a file to come", nil, files{"CLAUDE.md": "a.md"}, "a.md"},
		{"a linked rule", nil, files{".claude/rules/d/r.md": "../../../a.md"}, ".claude/rules/ .claude/rules/d/ a.md"},
		{"linked rules", files{"d/r.md": ""}, files{".claude/rules": "../d", "d/loop": "."}, "d/ d/r.md"},
		{"a linked .claude", files{"d/rules/r.md": ""}, files{".claude": "d"}, "d/rules/ d/rules/r.md"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir, err := filepath.EvalSymlinks(t.TempDir())
			storetest.Must(t, err)
			root := filepath.Join(dir, "root")
			for name, text := range c.texts {
				storetest.Write(t, filepath.Join(root, name), text)
			}
			for name, to := range c.links {
				storetest.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
				storetest.Must(t, os.Symlink(to, filepath.Join(root, name)))
			}
			env := files{"HOME": filepath.Join(dir, "home")}
			var got []string
			for _, f := range Files(root, func(key string) string { return env[key] }) {
				if f.Folder {
					f.Path += "/"
				}
				if name, inRoot := strings.CutPrefix(f.Path, root+"/"); inRoot {
					got = append(got, name)
				}
			}
			if !slices.Equal(got, strings.Fields(c.want)) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAFinderSeesWhatIsAddedLater(t *testing.T) {
	root, earlier := t.TempDir(), time.Now().Add(-time.Hour)
	storetest.Write(t, filepath.Join(root, "d/a.md"), "")
	storetest.Must(t, os.Chtimes(filepath.Join(root, "d"), earlier, earlier))
	var finder Finder
	if found := finder.below(root); len(found) > 0 {
		t.Fatalf("found %q", found)
	}
	storetest.Write(t, filepath.Join(root, "d/CLAUDE.md"), "")
	if found := finder.below(root); len(found) != 1 {
		t.Errorf("found %q, want the new file", found)
	}
}
