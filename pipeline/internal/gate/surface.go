package gate

import (
	"errors"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// proposer is the name of the agent that writes proposals.
const proposer = "retrospective"

var basePrompts = hosts.BasePrompts()

// OnSurface reports whether the resolved path name is a Markdown file in a folder of the surface.
func (t *Tree) OnSurface(name string) bool {
	holds := func(glob string) bool {
		return definition.IsPersonal(glob) == definition.IsPersonal(name) && doublestar.MatchUnvalidated(glob+"/**/*.[mM][dD]", name)
	}
	return !inGit(name) && slices.ContainsFunc(t.surface, holds)
}

func inGit(name string) bool {
	return slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// within follows the links in a target's path, which must stay in the root or in the hosts' own folders.
func (t *Tree) within(asked string) (string, error) {
	if !definition.IsPersonal(asked) {
		return store.Within(t.root, asked)
	}
	if !slices.ContainsFunc(t.surface, definition.IsPersonal) {
		return "", errors.New("this run is not a project's, and so has no personal targets")
	}
	name, _, err := t.homes().Within(asked)
	return name, err
}

// target judges the proposal's path. It returns it with links resolved, if it is a place in the root.
func (j *judgement) target() (string, bool) {
	asked := j.Proposal.TargetPath
	j.protected(path.Clean(asked))
	if visible.Line(asked) != asked {
		j.object(model.HiddenText, "the target's path holds hidden characters: %s", visible.Line(asked))
	}
	if strings.ContainsAny(asked, "\\\x00") {
		j.object(model.OutsideSurface, "%s is not a plain path: write it from the project's folder, with forward slashes", asked)
		return "", false
	}
	target, err := j.tree.within(asked)
	if err != nil {
		j.object(model.OutsideSurface, "agents may not change %s: %v", asked, err)
		return "", false
	}

	j.protected(target)
	via := j.importer(target)
	if via != "" {
		j.objectAs(model.Reserved, model.BasePrompt, "%s %s, and only a person may change standing instructions", via, target)
	}
	if definition.IsPersonal(target) {
		j.warn(everyProject, "%s is one of your own files, so this change reaches every project", target)
	}
	if j.tree.OnSurface(target) {
		return target, true
	}
	if target != path.Clean(asked) {
		asked += ", which leads to " + target
	}
	class := model.Flaw
	if !j.tree.Hasty && !inGit(target) && !isBasePrompt(target) && (via != "" || j.tree.isAgentFile(target)) {
		class = model.Reserved
	}
	j.objectAs(class, model.OutsideSurface,
		"agents may not change %s: a proposal may change only Markdown files in skill, agent and command folders", asked)
	return target, true
}

// isAgentFile reports whether a host loads or runs the file, or would once it is made.
func (t *Tree) isAgentFile(name string) bool {
	inv := t.inventory()
	return standing.Named(name) || inv.holds(name) || inv.names[name] != nil || inv.runners[name] != "" ||
		len(t.project().FormatsOf(name)) > 0
}

// importer says which standing instructions import target or lead to it, as in "CLAUDE.md imports", or returns "".
func (j *judgement) importer(target string) string {
	if j.tree.Hasty || standing.Named(target) {
		return ""
	}
	for _, f := range j.tree.instructions() {
		via := j.tree.relative(f.Via)
		switch {
		case via == target || !f.Holds(store.Destination(j.tree.absolute(target))):
		case f.Imported:
			return via + " imports"
		default:
			return via + " leads to"
		}
	}
	return ""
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

// isBasePrompt reports whether name is part of a host's own prompt. A MEMORY.md is written by people too.
func isBasePrompt(name string) bool {
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, strings.ToLower(name)) }
	return path.Base(name) != "MEMORY.md" && slices.ContainsFunc(basePrompts, matches)
}

func (j *judgement) protected(name string) {
	lower := strings.ToLower(name)
	if isBasePrompt(name) {
		j.object(model.BasePrompt, "%s is part of an agent program's own prompt, which no proposal may change", name)
	} else if standing.Named(name) || path.Base(name) == "MEMORY.md" {
		j.objectAs(model.Reserved, model.BasePrompt, "%s holds standing instructions, which only a person may change", name)
	}
	if strings.HasSuffix("/"+lower, "/agents/"+proposer+".md") {
		j.object(model.SelfModification, "%s is the agent that writes proposals", name)
	}
}
