package loader_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/loader"
	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// fixture is a folder that holds a channel's tree, named tree, and whatever a test puts beside it.
type fixture struct {
	*testing.T

	dir     string
	catalog settings.Catalog
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	dir, err := store.Resolve(t.TempDir())
	storetest.Must(t, err)
	return &fixture{T: t, dir: dir}
}

func (s *fixture) path(name string) string { return filepath.Join(s.dir, name) }

func (s *fixture) skill(dir, body string) {
	storetest.Write(s, s.path(dir+"/SKILL.md"), "---\nname: "+filepath.Base(dir)+"\ndescription: Use it.\n---\n\n"+body)
}

func (s *fixture) link(name, target string) {
	storetest.Must(s, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	storetest.Must(s, os.Symlink(target, s.path(name)))
}

func (s *fixture) git(dir string, commands ...string) {
	s.Helper()
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") != "true" {
		s.Skip("git is not installed")
	}
	for _, command := range commands {
		cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, strings.Fields(command)...)...)
		cmd.Dir, cmd.Env = s.path(dir), []string{"HOME=" + s.dir, "GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
		if out, err := cmd.CombinedOutput(); err != nil {
			s.Fatalf("git %s: %v\n%s", command, err, out)
		}
	}
}

func (s *fixture) load(p settings.Policy, shared ...string) loader.Set {
	variables := map[string]string{"HOME": s.path("home"), "TMPDIR": s.path("tmp")}
	channels, err := policy.Load(policy.Sources{
		Root: s.path("tree"), Env: func(name string) string { return variables[name] },
		Settings: settings.Settings{SharedSkills: shared, Channels: map[string]settings.Policy{policy.Default: p}},
	})
	storetest.Must(s, err)
	return loader.NewLoader(s.catalog, os.Getenv).Load(channels.All[0])
}

// want checks each skill, as "name=body" if it loads and otherwise as "name: reason".
func (s *fixture) want(set loader.Set, want ...string) {
	s.Helper()
	var got []string
	for _, skill := range set.Skills {
		got = append(got, skill.Name+"="+skill.Body)
	}
	for _, skill := range set.Refused {
		got = append(got, skill.Name+": "+strings.ReplaceAll(skill.Reason, s.dir, ""))
	}
	if !slices.Equal(got, want) {
		s.Errorf("got  %q\nwant %q", got, want)
	}
}

func skillsIn(folders ...string) settings.Policy { return settings.Policy{Skills: folders} }

func TestTheFirstSkillOfANameWins(t *testing.T) {
	s := newFixture(t)
	s.skill("tree/skills/a", "planted")
	s.skill("shared/a", "shared")
	s.skill("own/a", "own")
	s.skill("other/c", "another channel's")
	storetest.Write(t, s.path("own/b/SKILL.md"), "\ufeff---\r\nname: b\r\ndescription: B.\r\n---\r\nsaved on Windows")
	storetest.Write(t, s.path("own/broken/SKILL.md"), "---\nname: broken\n---\n")
	storetest.Write(t, s.path("own/README.md"), "no skill")
	s.link("own/loop", "loop")
	set := s.load(settings.Policy{Skills: []string{"../own", "../own/"}, AlwaysSkills: []string{"b"}}, "skills", "../shared")
	s.want(set, "a=shared", "b=saved on Windows",
		"a: refused: it is under the channel's writable root /tree", "a: shadowed by /shared/a/SKILL.md",
		"broken: broken at line 1: its frontmatter has no description", "loop: cannot be read: too many levels of symbolic links")
	if set.Skills[0].Always || !set.Skills[1].Always {
		t.Errorf("only b is always loaded: %+v", set.Skills)
	}
}

func TestEveryWritableRootRefuses(t *testing.T) {
	for _, root := range []string{"tree", "tree.worktrees", "tmp", "home/.npm", "home/.cache", "home/Library/Caches", "extra"} {
		s := newFixture(t)
		s.skill(root+"/skills/a", "")
		s.skill(root+"2/b", "beside it")
		s.link("to-extra", "extra")
		s.want(s.load(settings.Policy{AllowWrite: []string{"../to-extra"}, Skills: []string{s.path(root + "/skills"), s.path(root + "2")}}),
			"b=beside it", "a: refused: it is under the channel's writable root /"+root)
	}
}

func TestLinksAndInnerRootsAreChecked(t *testing.T) {
	s := newFixture(t)
	s.skill("tree/dir", "")
	s.skill("tree/file", "")
	s.skill("safe/hop", "")
	s.skill("safe/fine", "linked")
	s.skill("own/holds", "")
	s.link("own/dir", "../tree/dir")
	s.link("own/file/SKILL.md", s.path("tree/file/SKILL.md"))
	s.link("own/fine", "../safe/fine")
	s.link("own/hop", "../tree/hop")
	s.link("tree/hop", "../safe/hop")
	s.want(s.load(settings.Policy{Skills: []string{"../own"}, AllowWrite: []string{"../own/holds/scripts"}}), "fine=linked",
		"dir: refused: it is under the channel's writable root /tree",
		"file: refused: it is under the channel's writable root /tree",
		"holds: refused: its folder holds the channel's writable root /own/holds/scripts",
		"hop: refused: a link to it is under the channel's writable root /tree")
}

func TestAHardLinkIsRefused(t *testing.T) {
	s := newFixture(t)
	s.skill("own/twin", "")
	s.skill("tree/other", "")
	storetest.Must(t, os.Link(s.path("own/twin/SKILL.md"), s.path("tree/notes.md")))
	s.want(s.load(skillsIn("../own")),
		"twin: refused: it has another name (a hard link), which may be under a writable root; put a copy in its place")
}

func TestAnUnsetVariableIsNotSafe(t *testing.T) {
	s := newFixture(t)
	s.skill("own/a", "text")
	s.want(s.load(skillsIn("${NOPE}"+s.path("own"))), "${NOPE}"+s.path("own")+": unchecked: $NOPE is not set")
	s.want(s.load(settings.Policy{Skills: []string{"../own"}, AllowWrite: []string{"$NOPE/x"}}),
		"a: the channel may be able to write it, as allow_write “$NOPE/x” is unchecked: $NOPE is not set")
	s.want(s.load(settings.Policy{Skills: []string{s.path("own")}, Cwd: "$NOPE"}),
		"a: the channel may be able to write it, as cwd “$NOPE” is unchecked: $NOPE is not set")
}

func TestMemoryMeetsTheSameCheck(t *testing.T) {
	s := newFixture(t)
	s.skill("dev/skills/a", "")
	storetest.Write(t, s.path("dev/MEMORY.md"), strings.Repeat("é", 9000))
	if got := s.load(skillsIn("../dev/skills")).Memory; got != strings.Repeat("é", 8000) {
		t.Errorf("got %d bytes of memory", len(got))
	}
	set := s.load(settings.Policy{Skills: []string{"../dev/skills"}, AllowWrite: []string{"../dev/MEMORY.md"}})
	if set.Memory != "" || !strings.Contains(cmp.Or(set.Problems...), "MEMORY.md does not load: refused") {
		t.Errorf("got %d bytes of memory, and the problems %q", len(set.Memory), set.Problems)
	}
}

func TestOnlyMergedContentLoads(t *testing.T) {
	s := newFixture(t)
	s.skill("cat/skills/a", "merged")
	s.skill("cat/skills/gone", "merged")
	s.skill("cat/shared/linked", "merged")
	s.link("cat/skills/linked", "../shared/linked")
	storetest.Write(t, s.path("cat/MEMORY.md"), "merged")
	s.git("cat", "init -b main", "add .", "commit -m one", "switch -c side", "rm -r skills/gone")
	s.skill("cat/skills/side", "side")
	s.git("cat", "add .", "commit -m two", "replace main side")
	s.skill("cat/skills/a", "edited")
	s.skill("cat/shared/linked", "edited")
	s.skill("cat/skills/nested", "")
	s.git("cat/skills/nested", "init -b main", "add .", "commit -m own")
	storetest.Write(t, s.path("cat/MEMORY.md"), "edited")

	set := s.load(skillsIn("../cat/skills"))
	s.want(set, "a=merged", "gone=merged", "linked=merged", "nested: not merged into main", "side: not merged into main")
	if text, err := loader.NewLoader(s.catalog, os.Getenv).MergedText(set.Skills[2].Path); set.Memory != "merged" || !strings.HasSuffix(text, "merged") {
		t.Errorf("got the memory %q and the text %q (%v)", set.Memory, text, err)
	}
	s.link("plain/a", "../cat/skills/a")
	s.want(s.load(skillsIn("../plain")), "a=merged")

	s.catalog = settings.Catalog{Dir: s.path("cat"), Base: "side"}
	s.want(s.load(skillsIn("../cat/skills")), "a=merged", "linked=merged", "side=side", "nested: not merged into side")
	s.catalog.Base = "trunk"
	s.want(s.load(skillsIn("../plain")), "a: cannot tell what is merged in /cat: it has no branch trunk; name the base branch in catalog.base")
}

func TestTheRemoteBranchCounts(t *testing.T) {
	s := newFixture(t)
	s.skill("hub/a", "merged")
	s.git("hub", "init -b main", "add .", "commit -m one")
	s.git(".", "clone hub cat")
	s.skill("cat/local", "")
	s.git("cat", "add .", "commit -m unpushed")
	s.skill("hub/b", "later")
	s.git("hub", "add .", "commit -m two")
	s.git("cat", "fetch")
	s.want(s.load(skillsIn("../cat")), "a=merged", "b=later", "local: not merged into origin/main")

	s.git("cat", "remote rename origin upstream")
	s.catalog = settings.Catalog{Dir: s.path("cat"), Base: "upstream/main"}
	s.want(s.load(skillsIn("../cat")), "a=merged", "b=later", "local: not merged into upstream/main")
}

func TestAWritableGitDirectoryRefuses(t *testing.T) {
	s := newFixture(t)
	s.skill("tree/a", "text")
	s.git("tree", "init -b main", "add .", "commit -m one", "worktree add ../linked")
	s.git(".", "clone --shared tree borrowed", "clone tree apart")
	for _, folder := range []string{"../linked", "../borrowed"} {
		s.want(s.load(skillsIn(folder)), "a: refused: its git directory overlaps the channel's writable root /tree")
	}
	s.want(s.load(skillsIn("../apart")), "a=text")
	s.want(s.load(settings.Policy{Skills: []string{"../apart"}, AllowWrite: []string{"../apart/.git/refs"}}),
		"a: refused: its git directory overlaps the channel's writable root /apart/.git/refs")
}

func TestNoFilterOrHookRuns(t *testing.T) {
	s := newFixture(t)
	s.skill("cat/a", "text")
	storetest.Write(t, s.path("cat/.gitattributes"), "* filter=mark diff=mark")
	storetest.Must(t, os.WriteFile(s.path("mark"), []byte("#!/bin/sh\n: >"+s.path("ran")), 0o755))
	s.git("cat", "init -b main", "add .", "commit -m one")
	for _, key := range []string{"filter.mark.smudge", "diff.mark.textconv", "core.fsmonitor", "core.pager"} {
		s.git("cat", "config "+key+" "+s.path("mark"))
	}
	s.want(s.load(skillsIn("../cat")), "a=text")
	if _, err := os.Stat(s.path("ran")); err == nil {
		t.Error("the repository's program ran")
	}
}

func TestPackedLooseAndDamagedObjects(t *testing.T) {
	s := newFixture(t)
	s.skill("repo/a", "packed")
	s.git("repo", "init --initial-branch=main", "add .", "commit -m a", "gc")
	s.skill("repo/b", "damaged")
	s.git("repo", "add .")
	damaged, err := filepath.Glob(s.path("repo/.git/objects/??/*"))
	storetest.Must(t, err)
	s.skill("repo/c", "loose")
	s.git("repo", "add .", "commit -m b")
	storetest.Must(t, os.Remove(damaged[0]))
	storetest.Write(t, damaged[0], "")
	s.want(s.load(skillsIn("../repo")), "a=packed", "c=loose", "b: cannot be read: the clone lacks its content")
}
