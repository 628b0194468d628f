package apply_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func owning(change model.Change, executable *bool) write {
	return func(w *apply.Writer) (*apply.Plan, error) {
		return w.PlanOwn("own-edit", "", []apply.Proposal{{Change: change, Executable: executable}})
	}
}

func TestPersonalAndProjectFilesAreWrittenAllOrNone(t *testing.T) {
	inProject := edit("skills/a.md", "a\n", "b\n")
	destination := newFixture(t, t.TempDir(), inProject)
	dir := filepath.Dir(destination.Root)
	personal := filepath.Join(dir, "moved/skills/p/SKILL.md")
	storetest.Write(t, personal, "p\n")
	all := applying(inProject, edit("~/.claude/skills/p/SKILL.md", "p\n", "q\n"),
		model.Change{Path: "~/.agents/skills/n/SKILL.md", After: model.Present("n\n")})
	untouched := func() {
		t.Helper()
		storetest.WantText(t, filepath.Join(destination.Root, "skills/a.md"), "a\n")
		storetest.WantText(t, personal, "p\n")
		if !store.IsAbsent(filepath.Join(dir, ".agents")) {
			t.Error("~/.agents was left behind")
		}
	}

	failing := destination
	failing.OpenDisk = (&disks{fault: func(_ int, s step) error {
		if strings.HasSuffix(s.to, "n/SKILL.md") {
			return errors.New("disk full")
		}
		return nil
	}}).open
	storetest.WantError(t, all.on(failing), "cannot write ~/.agents/skills/n/SKILL.md")
	untouched()

	storetest.Must(t, all.on(destination))
	storetest.WantText(t, personal, "q\n")
	storetest.WantText(t, filepath.Join(dir, ".agents/skills/n/SKILL.md"), "n\n")

	moved := destination
	moved.Homes = func() store.Homes { return store.Homes{"~/.claude": filepath.Join(dir, "other")} }
	storetest.WantError(t, rollingBack(apply.WholeRun).on(moved), "CLAUDE_CONFIG_DIR")
	storetest.Must(t, rollingBack(apply.WholeRun).on(destination))
	untouched()
}

func TestAPersonMayWriteMoreThanAProposal(t *testing.T) {
	for path, want := range map[string]struct{ proposal, own bool }{
		"~/.claude/agents/a.md": {true, true}, "CLAUDE.md": {own: true}, "scripts/hook.sh": {own: true},
		"~/.claude/CLAUDE.md": {own: true}, "~/.claude/settings.json": {own: true}, "~/.claude/skills/a/run.sh": {own: true},
		".git/config": {}, "sub/.GIT": {}, "ours/config.toml": {}, "../outside.md": {}, "~/.bashrc": {},
		"~/.claude/../x.md": {}, "~/.claude/skills/../../x.md": {}, "~/.claude/.credentials.json": {},
		"~/.claude/plugins/cache/p/skills/a/SKILL.md": {},
	} {
		change := model.Change{Path: path, After: model.Present("text\n")}
		asProposal, asOwn := applying(change).on(newFixture(t, t.TempDir())), owning(change, nil).on(newFixture(t, t.TempDir()))
		if (asProposal == nil) != want.proposal || (asOwn == nil) != want.own {
			t.Errorf("%s: as a proposal: %v; in a person's name: %v", path, asProposal, asOwn)
		}
	}
}

func TestAChangeOfModeIsWrittenAndUndone(t *testing.T) {
	change := edit("run.sh", "ls\n", "ls\n")
	destination := newFixture(t, t.TempDir(), change)
	path := filepath.Join(destination.Root, "run.sh")
	storetest.Must(t, os.Chmod(path, 0o640))
	for i, move := range []write{owning(change, new(true)), rollingBack(apply.WholeRun), restoring()} {
		storetest.Must(t, move.on(destination))
		info, err := os.Stat(path)
		storetest.Must(t, err)
		if want := []os.FileMode{0o750, 0o640, 0o750}[i]; info.Mode() != want {
			t.Errorf("after move %d the mode is %v, want %v", i, info.Mode(), want)
		}
	}
}
