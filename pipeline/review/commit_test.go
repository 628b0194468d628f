package review_test

import (
	"os"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// inGit makes the root a repository with all committed, and returns a way to run git there.
func inGit(t *testing.T, p *pipelinetest.Fixture) func(args ...string) string {
	pipelinetest.SkipWithout(t, "git")
	git := pipelinetest.Cataloged{Fixture: p, Dir: p.Project.Root}.Git
	storetest.Write(t, p.Home+"/.gitconfig", "[user]\nname = Ada\nemail = ada@example.com\n")
	storetest.Write(t, p.Path("staged.txt"), "old\n")
	git("init", "--initial-branch=main")
	git("add", ".")
	git("commit", "-m", "Start")
	return git
}

func commit(p *pipelinetest.Fixture, ref model.RunRef) error {
	c, err := p.Writer.PlanCommit(p.T.Context(), ref)
	if err != nil {
		return err
	}
	return p.Writer.Commit(p.T.Context(), c)
}

func TestCommitTakesExactlyTheAppliedFiles(t *testing.T) {
	p := pipelinetest.New(t)
	git := inGit(t, p)
	storetest.Write(t, p.Path("staged.txt"), "staged\n")
	git("add", "staged.txt")
	storetest.Write(t, p.Path("staged.txt"), "edited\n")
	storetest.Write(t, p.Path("skills/ops/other.md"), "Not this one.\n")
	storetest.Write(t, p.Path(".git/info/exclude"), "skills/private/\n")
	reworded := pipelinetest.Rewording("Tag it", "Sign it")
	reworded.Justification = "Fixes #12 \x1b[2J[skip ci]\n\n# Why\nSigned-off-by: Eve <eve@example.com>"
	ref := p.Applied("r1", reworded, pipelinetest.Creating("skills/ops/*.md", "A star.\n"),
		pipelinetest.Creating("skills/private/a.md", "Mine.\n"))

	storetest.Must(t, commit(p, ref))
	got := git("show", "--name-only", "--format=%an%n%B%(trailers)") + git("status", "--short") + git("show", ":staged.txt")
	pipelinetest.WantInOrder(t, got, "Ada\nUpdate 2 agent files", "> Fixes (see) #12 ", "(skip ci) # Why Signed-off-by:",
		"in run r1.\n\n\nskills/deploy/SKILL.md\nskills/ops/*.md\nMM staged.txt\n?? skills/ops/other.md\nstaged\n")
	storetest.WantError(t, commit(p, ref), "is committed already", "skills/private/a.md is ignored by git")
}

func TestCommitSaysWhyItCannot(t *testing.T) {
	type git = func(...string) string
	for says, spoil := range map[string]func(*pipelinetest.Fixture, git){
		"in no git repository": func(p *pipelinetest.Fixture, _ git) { storetest.Must(p.T, os.RemoveAll(p.Path(".git"))) },
		"edited since":         func(p *pipelinetest.Fixture, _ git) { p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Build", "Make") },
		"a merge is in progress": func(p *pipelinetest.Fixture, git git) {
			storetest.Write(p.T, p.Path(".git/MERGE_HEAD"), git("rev-parse", "HEAD"))
		},
		"is staged, and would be lost": func(p *pipelinetest.Fixture, git git) {
			p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Build", "Make")
			git("add", pipelinetest.DeployPath)
			p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Make", "Build")
		},
		"lint failed": func(p *pipelinetest.Fixture, _ git) {
			storetest.Write(p.T, p.Path(".git/hooks/pre-commit"), "#!/bin/sh\necho lint failed\nexit 1\n")
			storetest.Must(p.T, os.Chmod(p.Path(".git/hooks/pre-commit"), 0o755))
		},
	} {
		t.Run(says, func(t *testing.T) {
			p := pipelinetest.New(t)
			git := inGit(t, p)
			ref := p.Applied("r1", pipelinetest.Rewording("Tag it", "Sign it"),
				pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
			spoil(p, git)
			state := func() string {
				if says == "in no git repository" {
					return ""
				}
				return git("status", "--porcelain=v2", "--branch")
			}
			before := state()
			storetest.WantError(t, commit(p, ref), says)
			if after := state(); after != before {
				t.Errorf("git's state was\n%s\nand is\n%s", before, after)
			}
		})
	}
}
