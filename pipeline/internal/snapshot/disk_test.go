package snapshot

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func plant(t *testing.T, texts, links map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range texts {
		storetest.Write(t, filepath.Join(root, name), text)
	}
	for name, to := range links {
		storetest.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		storetest.Must(t, os.Symlink(to, filepath.Join(root, name)))
	}
	return root
}

func TestFolder(t *testing.T) {
	s := Folder(plant(t, map[string]string{
		"d/a.md": "A", "image": "\x00", "large": strings.Repeat("a", store.MaxFile+1), "node_modules/p/a.md": "",
		".claude/worktrees/w/.git": "", ".claude/worktrees/w/CLAUDE.md": "",
		".claude/skills/cloned/.git/HEAD": "", ".claude/skills/cloned/SKILL.md": "",
	}, map[string]string{"link": "d"}))

	if want := []string{".claude/skills/cloned/SKILL.md", "d/a.md", "image", "large", "link"}; !slices.Equal(s.Names(), want) {
		t.Errorf("it lists %q, want %q", s.Names(), want)
	}
	for name, want := range map[string]File{
		"d/a.md": FileOf(Regular, "A"), "link": FileOf(Link, "d"), "image": FileOf(Regular, "\x00"),
		"link/a.md": {}, "d": {}, "../a.md": {},
	} {
		if got := s.Read(name); got != want {
			t.Errorf("%s is %+v, want %+v", name, got, want)
		}
	}
	if problem := s.Read("large").Problem; !strings.Contains(problem, "8 MiB") {
		t.Errorf("the problem is %q, which does not name the limit", problem)
	}
}

func TestPersonal(t *testing.T) {
	home := plant(t, map[string]string{
		"dotfiles/claude.md": "Mine", ".agents/skills/a/SKILL.md": "A", ".claude/history.jsonl": "", ".claude/.credentials.json": "{}",
	}, map[string]string{".claude/CLAUDE.md": "../dotfiles/claude.md", ".claude/skills/a": "../../.agents/skills/a"})
	s := Personal(func(key string) string { return map[string]string{"HOME": home}[key] })

	if want := []string{"~/.agents/skills/a/SKILL.md", "~/.claude/CLAUDE.md", "~/.claude/skills/a"}; !slices.Equal(s.Names(), want) {
		t.Errorf("it lists %q, want %q", s.Names(), want)
	}
	if got := s.Read("~/.claude/CLAUDE.md"); got != FileOf(Regular, "Mine") {
		t.Errorf("a link to the dotfiles reads as %+v", got)
	}
	if way := Follow(s, "~/.claude/skills/a/SKILL.md"); way.End != "~/.agents/skills/a/SKILL.md" {
		t.Errorf("a link among the hosts' folders leads to %+v", way)
	}
	if s.Read("~/.claude/.credentials.json").Exists {
		t.Error("it read a login")
	}
}
