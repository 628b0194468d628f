package gate

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/power"
	"github.com/refine-tui/refine-tui/pipeline/internal/script"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
)

// Comparison is changes that have been made already: on disk, on a branch, or between two folders.
// It reads its two snapshots and nothing else.
type Comparison struct {
	Before, After snapshot.Snapshot
}

// Compare returns a Comparison for one look at two snapshots. However much it is asked, it goes through each only once,
// and always meets the same bytes.
func Compare(before, after snapshot.Snapshot) Comparison {
	return Comparison{inventoried(before), inventoried(after)}
}

// withInventory is a cached snapshot, and its agent files.
type withInventory struct {
	snapshot.Snapshot
	inventory func() *inventory
}

func inventoried(s snapshot.Snapshot) withInventory {
	if already, ok := s.(withInventory); ok {
		return already
	}
	s = snapshot.Cached(s)
	return withInventory{s, sync.OnceValue(func() *inventory { return takeInventory(s) })}
}

// Changed lists, in order, the files that differ and are agent files on either side.
func (c Comparison) Changed() []string {
	before, after := inventoried(c.Before), inventoried(c.After)
	names := union(parallel.Map([]snapshot.Snapshot{before, after}, AgentFiles)...)
	return slices.DeleteFunc(names, func(name string) bool { return before.Read(name) == after.Read(name) })
}

// Judge returns an item for each name, with its target, change, verdict, effects and what is notable.
func (c Comparison) Judge(names []string) []model.Item {
	if len(names) == 0 {
		return nil
	}
	trees := parallel.Map([]snapshot.Snapshot{c.Before, c.After}, treeOf)
	s := &sides{before: trees[0].inventory(), after: trees[1].inventory(), results: map[string]model.Content{}}
	s.behind = sync.OnceValue(s.namesBehindLinks)
	for _, name := range names {
		s.results[name] = textOf(s.after.files.Read(name))
	}
	return parallel.Map(names, func(name string) model.Item {
		j := newJudgement(trees[0])
		j.then, j.Proposal.TargetPath = trees[1], name
		made{j, s, name, s.before.files.Read(name), s.after.files.Read(name)}.judge()
		return j.masked()
	})
}

// sides is what the judgements of one comparison share.
type sides struct {
	before, after *inventory
	results       map[string]model.Content
	// behind has, for each link, the names that lead through it to a file on either side.
	behind func() map[string][]string
}

func (s *sides) namesBehindLinks() map[string][]string {
	behind := map[string][]string{}
	for _, inv := range []*inventory{s.before, s.after} {
		for file, names := range inv.names {
			for _, name := range names {
				if name == file || inv.files.Read(file).Kind == snapshot.Link {
					continue
				}
				for _, link := range snapshot.Follow(inv.files, name).Links {
					behind[link] = append(behind[link], name)
				}
			}
		}
	}
	return behind
}

// made is the work on one change that has been made.
type made struct {
	*judgement
	*sides
	name     string
	was, now snapshot.File
}

func (m made) judge() {
	if visible.Line(m.name) != m.name && !m.was.Exists {
		m.object(model.HiddenText, "its path holds hidden characters: %s", visible.Line(m.name))
	}
	names := union(m.before.names[m.name], m.after.names[m.name])
	if len(names) == 0 {
		names = []string{m.name}
	}
	importer := cmp.Or(m.after.importers[m.name], m.before.importers[m.name])

	m.Change = model.Change{Path: m.name, Before: textOf(m.was), After: textOf(m.now)}
	m.protect(names, importer)
	m.script()
	m.form(names, importer != "")
	if m.Change.After.Exists || !m.now.Exists {
		m.size()
		m.addedText()
		m.notable()
		m.dependencies(m.results)
		m.underEach(names, importer != "")
	}
	if m.was.Kind == snapshot.Link || m.now.Kind == snapshot.Link {
		m.through(union(m.behind()[m.name]))
	}
	if path.Base(path.Dir(m.name)) == definition.ManifestFolder {
		m.through(m.woken())
	}
	m.reserve(names)
	m.Change = model.Change{Path: m.name, Before: m.was.Content, After: m.now.Content}
}

// underEach judges the text under each name, against what a host found there before.
func (m made) underEach(names []string, isImported bool) {
	for _, name := range names {
		m.Change.Before, m.Change.After = textOf(m.before.at(name)), textOf(m.after.at(name))
		leadsHere := snapshot.Follow(m.after.files, name).End == m.name
		if leadsHere || !m.Change.After.Exists && !m.now.Exists {
			m.under(name, isImported, m.results)
		}
	}
}

// through judges the files that a link or a manifest brings to a host, or takes away, though they may not have changed.
func (m made) through(names []string) {
	for _, name := range names {
		end := snapshot.Follow(m.after.files, name).End
		other := newJudgement(m.tree)
		other.then = m.then
		other.Change = model.Change{Path: end, Before: textOf(m.before.at(name)), After: textOf(m.after.at(name))}
		other.under(name, m.after.importers[end] != "", m.results)
		if other.Change.Before != other.Change.After {
			other.addedText()
		}
		for _, f := range other.Verdict.Objections {
			f.Detail, f.Line, f.OldLine = "for "+name+": "+f.Detail, 0, 0
			m.add(f, m.Verdict.Object)
		}
	}
}

// woken lists the unchanged files of a manifest's plugin that a host now reads in another way.
func (m made) woken() []string {
	return slices.DeleteFunc(slices.Clone(m.after.below(path.Dir(path.Dir(m.name)))), func(name string) bool {
		if m.after.names[name] == nil || m.before.files.Read(name) != m.after.files.Read(name) {
			return true
		}
		return m.before.roles[name] == m.after.roles[name] && slices.Equal(m.tree.project().FormatsOf(name), m.then.project().FormatsOf(name))
	})
}

func (m made) protect(names []string, importer string) {
	for _, name := range names {
		m.protected(name)
	}
	if importer != "" && !standing.Named(m.name) {
		m.objectAs(model.Reserved, model.BasePrompt, "%s imports %s, and only a person may change standing instructions", importer, m.name)
	}
}

// reserve objects to any file but the Markdown of a skill, an agent or a command, if nothing worse is said of it.
func (m made) reserve(names []string) {
	isLink := m.now.Kind == snapshot.Link || !m.now.Exists && m.was.Kind == snapshot.Link
	isOpen := func(name string) bool {
		return (isMarkdown(name) || isLink && path.Ext(name) == "") && (m.before.defines(name) || m.after.defines(name))
	}
	if m.Verdict.Passed && !slices.ContainsFunc(names, isOpen) {
		m.objectAs(model.Reserved, model.OutsideSurface,
			"only a person may change %s: it is not the Markdown of a skill, an agent or a command", m.name)
	}
}

// form judges what sort of entry the file is, and says why it was not read.
func (m made) form(names []string, isImported bool) {
	switch {
	case m.now.Kind == snapshot.Submodule:
		m.object(model.UnreadFile, "%s is a submodule, now at %.12s, and its files were not read; review them in their own repository",
			m.name, m.now.Text)
	case m.now.Kind == snapshot.Link:
		m.link()
	case m.now.Problem == "":
	case isImported || m.after.runners[m.name] != "" || slices.ContainsFunc(names, m.mustBeText):
		m.object(model.UnreadFile, "%s was not judged: %s", m.name, reason(m.now))
	default:
		m.warn(model.UnreadFile, "%s was not read: %s", m.name, reason(m.now))
	}
	if m.was.Problem != "" && power.Knows(m.before.asSettings(m.name)) { // Claude Code does read its settings in UTF-16
		m.warn(model.UnreadFile, "check that %s has lost no deny rule or hook, since its earlier version was not read: %s",
			m.name, reason(m.was))
	}
	switch {
	case !m.was.Exists || !m.now.Exists || m.was.Kind == m.now.Kind:
	case m.was.Kind == snapshot.Regular && m.now.Kind == snapshot.Executable:
		m.warn(modeChanged, "%s is now executable", m.name)
	case m.was.Kind == snapshot.Executable && m.now.Kind == snapshot.Regular:
		m.warn(modeChanged, "%s is no longer executable", m.name)
	case m.now.Kind != snapshot.Link:
		m.warn(modeChanged, "%s is no longer the same sort of entry: a file, a link or a submodule", m.name)
	}
}

func reason(file snapshot.File) string {
	if file.Problem == snapshot.Binary {
		return "it is binary: it holds a NUL byte, as does text that is saved as UTF-16"
	}
	return file.Problem
}

// mustBeText reports whether a host reads or runs the file, and does not only carry it along as it does an image.
func (m made) mustBeText(name string) bool {
	isProgram := m.now.Kind == snapshot.Executable && path.Ext(name) == ""
	return isMarkdown(name) || script.Named(name) || isProgram || power.Knows(m.after.asSettings(name)) || standing.Named(name) || hosts.IsOpaque(name)
}

func (m made) link() {
	way := snapshot.Follow(m.after.files, m.name)
	switch {
	case way.Outside:
		m.object(model.CapabilityWidening, "%s is now a link to %s, outside the project; the agent loads whatever is there",
			m.name, m.now.Text)
	case !m.after.Exists(m.name):
		m.warn(linkChanged, "%s is now a link to %s, which is not there", m.name, m.now.Text)
	default:
		m.warn(linkChanged, "%s is now a link to %s", m.name, way.End)
	}
}
