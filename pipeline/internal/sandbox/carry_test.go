package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestCarriedWritesEqualThoseOfAPlainShell(t *testing.T) {
	files := strings.Fields("a/b/c a/d e/f g h i/j k/l m")
	for i := range files {
		files[i] = "tree/" + files[i]
	}
	s := newFixture(t, files...)
	s.outside("cp -a . ../plain")
	for _, script := range []string{
		"rm -r a && mkdir -p a/b && echo new > a/b/n", "mv e moved && mv g moved/g", "rm h && mkdir h && touch h/x", "rm -r i && echo file > i",
		"chmod 750 k && chmod +x k/l", "ln -sf k/l m && ln main.go hard", "mkdir -p ro/in && touch ro/in/x && chmod 555 ro/in ro",
		`touch $'odd\xff' && mkfifo pipe && rm pipe`, "chmod -R u+w ro && rm -r ro/in", "rm -r k && ln -s moved k", "echo new >> moved/f; false",
	} {
		if r := s.runUntil(t.Context(), script); r.Discarded != "" {
			t.Errorf("%s: %+v", script, r)
		}
		s.outside("cd ../plain; " + script + " || true")
		storetest.WantTree(t, s.tree, storetest.Scan(t, s.home+"/plain"))
	}
	s.want(true, "touch -d 2001-01-01 main.go")
	s.outside(`test "$(date -r main.go +%Y)" = 2001 && test -z "$(ls ~/state/pending)"`)
}

func TestOneGuardedWriteDropsThemAll(t *testing.T) {
	s := newFixture(t, "tree/packages/a/keep", "tree/docs/rules.md", "tree/kit/.claude-plugin/plugin.json")
	s.outside("ln -s docs/rules.md CLAUDE.md")
	before := storetest.Scan(t, s.tree)
	for named, script := range map[string]string{
		"packages/a/skills":        "mkdir packages/a/skills",
		"packages/b":               "ln -s $TMPDIR packages/b",
		"docs/MEMORY.md":           "ln -s later docs/MEMORY.md",
		"locked/claude.md":         "mkdir locked && echo new > locked/claude.md && chmod 100 locked",
		".git/config":              "git init -q",
		"docs/.git":                "echo gitdir: $TMPDIR > docs/.git",
		"CLAUDE.md":                "rm CLAUDE.md && echo new > CLAUDE.md",
		"kit/bin":                  "mkdir kit/bin",
		".env":                     "touch .env",
		"tree.worktrees/x/skills":  "mkdir -p ../tree.worktrees/x/skills/new",
		"tree.worktrees/CLAUDE.md": "echo new > ../tree.worktrees/CLAUDE.md",
	} {
		if r := s.want(false, "echo new > main.go; "+script); !strings.Contains(r.Discarded, named) {
			t.Errorf("%s: %+v", script, r)
		}
		storetest.WantTree(t, s.tree, before)
	}
}

func TestGitsEverydayWorkOnGuardedFilesIsKept(t *testing.T) {
	s := newFixture(t, "tree/CLAUDE.md")
	s.outside("git init -q && " + commit + " && echo mine > CLAUDE.md")
	s.want(true, "git stash && git stash pop")
	s.outside("grep mine CLAUDE.md && " + commit)
	s.want(true, "git checkout -b fix --track main && git worktree add ../tree.worktrees/w")
	s.want(true, "git worktree remove ../tree.worktrees/w")
	s.outside("git config branch.fix.merge && test ! -e ../tree.worktrees/w")
}

func TestWhatAPersonDoesMeanwhileIsNeverLost(t *testing.T) {
	for _, c := range []struct {
		command, person string
		kept            bool
	}{
		{"echo new > main.go", "echo mine > docs/CLAUDE.md; git init -q vendor/lib; echo mine > AGENTS.md", true},
		{"mkdir out && touch out/a", "mkdir out && echo mine > out/b", true},
		{": <> main.go", "true", true},
		{"echo new > main.go", "echo mine > saved && mv saved main.go", false},
		{"echo new > main.go", "rm main.go", false},
		{"rm main.go", "echo mine >> main.go", false},
		{"rm -r docs", "echo mine > docs/new", false},
		{"echo new > docs/new", "echo mine > docs/new", false},
		{"echo new > docs/keep", "mv docs moved && ln -s moved docs", false},
	} {
		t.Run("", func(t *testing.T) {
			s := newFixture(t, "tree/docs/keep")
			before := storetest.Scan(t, s.tree)
			finish := s.start("wait", "touch also; "+c.command, "true")
			storetest.WantTree(t, s.tree, before)
			s.outside("cp -a . ../plain; " + c.person + "; cd ../plain; " + c.person)
			if r := finish(); (r.Discarded == "") != c.kept {
				t.Errorf("the result is %+v", r)
			}
			if c.kept {
				s.outside("cd ../plain; touch also; " + strings.Replace(c.command, "mkdir", "mkdir -p", 1))
			}
			storetest.WantTree(t, s.tree, storetest.Scan(t, s.home+"/plain"))
		})
	}
}

func TestATreeInTheTemporaryFolderShowsNothingOfTheSandbox(t *testing.T) {
	s := newFixture(t)
	s.Writable = append(s.Writable, s.home)
	s.want(true, "touch made ../beside")
	s.want(false, "mkdir ../tree.worktrees && touch ../tree.worktrees/CLAUDE.md")
	s.outside("test -e made -a -e ../beside -a ! -e ../tree.worktrees")
}

// staged returns a journal that replaces a, removes b and creates c, with all that is new set aside.
func staged(t *testing.T) (tree string, f Folder, j *journal) {
	t.Helper()
	tree, f = t.TempDir(), Folder(t.TempDir())
	dir := f.pending() + "/id"
	for path, text := range map[string]string{tree + "/a": "old", tree + "/b/in": "old", dir + "/a": "new", dir + "/c/in": "new"} {
		storetest.Write(t, path, text)
	}
	j = &journal{file: claimOf(dir).journal(), Swaps: []swap{
		{Path: tree + "/a", Old: scan(tree + "/a"), source: dir + "/a"},
		{Path: tree + "/b", Old: scan(tree + "/b")},
		{Path: tree + "/c", source: dir + "/c"},
	}}
	storetest.Must(t, j.stage("mv"))
	return tree, f, j
}

func wantFiles(t *testing.T, tree, a string, names ...string) {
	t.Helper()
	storetest.WantText(t, tree+"/a", a)
	got, _ := filepath.Glob(tree + "/*")
	if want := strings.Join(names, " "); strings.ReplaceAll(strings.Join(got, " "), tree+"/", "") != want {
		t.Errorf("the tree has %q, want %s", got, want)
	}
}

func TestAKillWhileCarryingOverEndsWholeOrNotAtAll(t *testing.T) {
	for done := range 4 {
		tree, f, j := staged(t)
		for _, s := range j.Swaps[:done] {
			storetest.Must(t, s.finish())
		}
		if notes, err := f.Recover(); err != nil || len(notes) != 1 {
			t.Errorf("recovery says %q, %v", notes, err)
		}
		wantFiles(t, tree, "new", "a", "c")
	}

	tree, f, j := staged(t)
	storetest.Must(t, j.save(false))
	_, err := f.Recover()
	storetest.Must(t, err)
	wantFiles(t, tree, "old", "a", "b")

	tree, f, _ = staged(t)
	storetest.Write(t, tree+"/a", "mine")
	if notes, _ := f.Recover(); !strings.Contains(fmt.Sprint(notes), "/a was changed") {
		t.Errorf("recovery says %q", notes)
	}
	wantFiles(t, tree, "mine", "a", "c")
}

func TestASaveWhileCarryingOverUndoesIt(t *testing.T) {
	tree, _, j := staged(t)
	storetest.Must(t, j.Swaps[0].finish())
	storetest.Write(t, tree+"/b/in", "mine")
	storetest.Must(t, j.Swaps[1].flip()) // as if the save came just after the look
	storetest.WantError(t, j.Swaps[1].finish(), "changed by someone else")
	storetest.Must(t, j.undo())
	j.tidy()
	wantFiles(t, tree, "old", "a", "b")
	storetest.WantText(t, tree+"/b/in", "mine")
}

func TestTheFirstReleasesPlaceholdersGoAndNothingElse(t *testing.T) {
	tree, f := t.TempDir(), Folder(t.TempDir())
	storetest.Must(t, os.Mkdir(tree+"/AGENTS.md", 0o755))
	for name, text := range map[string]string{"a": "mine", "CLAUDE.md": "", "skills/mine": "", "commondir": ".\n"} {
		storetest.Write(t, filepath.Join(tree, name), text)
	}
	list := map[string]any{"version": 1, "placeholders": []string{tree + "/AGENTS.md", tree + "/CLAUDE.md", tree + "/skills", tree + "/commondir"}}
	storetest.Write(t, string(f)+"/lease.json", store.Compact(list))
	storetest.Write(t, string(f)+"/damaged.json", "{")
	_, err := f.Recover()
	storetest.Must(t, err)
	wantFiles(t, tree, "mine", "CLAUDE.md", "a", "skills")
}
