package gate

import (
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// proposer is the name of the agent that writes proposals.
const proposer = "retrospective"

func matchesAny(globs []string, suffix, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob+suffix, name) })
}

// OnSurface reports whether the resolved path name is a Markdown file in a folder of the surface.
func (t *Tree) OnSurface(name string) bool {
	inGit := slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
	return !inGit && matchesAny(t.surface, "/**/*.[mM][dD]", name)
}

// target judges the proposal's path. It returns it with links resolved, if it is a place in the root.
func (j *judgement) target() (string, bool) {
	asked := j.Proposal.TargetPath
	j.protected(path.Clean(asked))
	if visible.Line(asked) != asked {
		j.object(model.HiddenText, "the target's path holds hidden characters: %s", visible.Line(asked))
	}
	if strings.ContainsAny(asked, "\\\x00") {
		j.object(model.OutsideSurface, "%s is not a plain path: write it from the root, with forward slashes", asked)
		return "", false
	}
	target, err := store.Within(j.tree.root, asked)
	if err != nil {
		j.object(model.OutsideSurface, "%s is off the surface: %v", asked, err)
		return "", false
	}

	j.protected(target)
	j.instructions(target)
	if !j.tree.OnSurface(target) {
		if target != path.Clean(asked) {
			asked += " leads to " + target + ", which"
		}
		j.object(model.OutsideSurface, "%s is off the surface: proposals may change only Markdown files in skill, agent and command folders", asked)
	}
	return target, true
}

// instructions refuses a file that standing instructions import, or that one of their names leads to.
func (j *judgement) instructions(target string) {
	if j.tree.Hasty || standing.Named(target) {
		return
	}
	for _, f := range j.tree.instructions() {
		via, how := j.tree.relative(f.Via), "leads to"
		if f.Imported {
			how = "imports"
		}
		if via != target && f.Holds(j.tree.absolute(target)) {
			j.object(model.BasePrompt, "%s %s %s, and no proposal may change standing instructions", via, how, target)
			return
		}
	}
}

// replaceable refuses a target whose other hard links would keep the old text.
func (j *judgement) replaceable(target string) {
	info, err := os.Stat(j.tree.absolute(target))
	if _, applied := j.tree.applied[target]; err != nil || applied {
		return
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Nlink > 1 {
		j.object(model.DiffDoesNotApply, "%s has %d hard links, which replacing it would part; make it a copy or a symbolic link",
			target, stat.Nlink)
	}
}

func (j *judgement) protected(name string) {
	lower := strings.ToLower(name)
	if standing.Named(name) || matchesAny(hosts.BasePrompts(), "", lower) || path.Base(name) == "MEMORY.md" {
		j.object(model.BasePrompt, "%s holds standing instructions, which no proposal may change", name)
	}
	if strings.HasSuffix("/"+lower, "/agents/"+proposer+".md") {
		j.object(model.SelfModification, "%s is the agent that writes proposals", name)
	}
}
