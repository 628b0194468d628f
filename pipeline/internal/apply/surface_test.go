package apply_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// These changes never met the gate, so only apply's own statement of the surface stands in their way.
func TestApplyKeepsToTheSurface(t *testing.T) {
	for path, allowed := range map[string]bool{
		"skills/a/SKILL.md": true, "packages/p/skills/a/SKILL.md": true, "packages/subagents/agents/a.md": true,
		".pi/agents/a.md": true, ".claude/commands/a.md": true, "plugins/p/agents/a.md": true, ".hermes/skills/a.md": true,
		"skills/notes/memory.md": true, "docs/extra/a.md": true,

		"README.md": false, "docs/a.md": false, "skills/a/run.sh": false, ".claude/settings.md": false, "src/skills/a.md": false,
		"skills/CLAUDE.md": false, "skills/a/agents.md": false, "docs/extra/GEMINI.md": false, "skills/a/MEMORY.md": false,
		"packages/subagents/agents/Retrospective.md": false, "skills/.git/a.md": false,
		".github/workflows/a.md": false, ".cursor/rules/a.md": false, ".gemini/agents/a.md": false,
		"skills/../README.md": false, "skills/../../outside.md": false,
	} {
		t.Run(path, func(t *testing.T) {
			destination := newFixture(t, t.TempDir())
			destination.Surface = []string{"docs/extra"}
			before := storetest.Scan(t, filepath.Dir(destination.Root))
			err := applying(model.Change{Path: path, After: model.Present("text\n")}).on(destination)
			if allowed {
				storetest.Must(t, err)
				storetest.WantText(t, filepath.Join(destination.Root, path), "text\n")
				return
			}
			storetest.WantError(t, err, path)
			storetest.WantTree(t, filepath.Dir(destination.Root), before)
		})
	}
}

// The gate's surface comes from the hosts' records. What it passes there, apply must be willing to write.
func TestApplyWritesInEveryFolderThatAHostOpens(t *testing.T) {
	braces := regexp.MustCompile(`^(.*)\{(.*?)\}(.*)$`)
	for globs := slices.Concat(hosts.Surface(), hosts.PersonalSurface()); len(globs) > 0; globs = globs[1:] {
		if m := braces.FindStringSubmatch(globs[0]); m != nil {
			for choice := range strings.SplitSeq(m[2], ",") {
				globs = append(globs, m[1]+choice+m[3])
			}
			continue
		}
		path := strings.ReplaceAll(globs[0], "*", "any") + "/a/SKILL.md"
		destination := newFixture(t, t.TempDir())
		homes := hosts.Homes(func(name string) string { return map[string]string{"HOME": filepath.Dir(destination.Root)}[name] })
		destination.Homes = func() store.Homes { return homes }
		storetest.Must(t, applying(model.Change{Path: path, After: model.Present("text\n")}).on(destination))
	}
}

func TestApplyDoesNotFollowALinkMadeAfterJudging(t *testing.T) {
	destination := newFixture(t, t.TempDir())
	storetest.Write(t, filepath.Join(destination.Root, "docs/a.md"), "a\n")
	storetest.Must(t, os.Symlink("docs", filepath.Join(destination.Root, "skills")))
	storetest.WantError(t, applying(edit("skills/a.md", "a\n", "b\n")).on(destination), "no longer leads to the same place")
	storetest.WantText(t, filepath.Join(destination.Root, "docs/a.md"), "a\n")
}

// A rollback could not read such a file again.
func TestApplyRefusesAResultOverTheLimit(t *testing.T) {
	destination := newFixture(t, t.TempDir())
	huge := model.Change{Path: "skills/a.md", After: model.Present(strings.Repeat("x", store.MaxFile+1))}
	storetest.WantError(t, applying(huge).on(destination), "over the limit of 8 MiB")
}
