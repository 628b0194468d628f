package gate

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/deadpath"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
)

// dependencies warns of what the result needs and lacks, and of what needs something that the change takes away.
// The results of all the run's proposals that pass are in planned.
func (j *judgement) dependencies(planned map[string]model.Content) {
	c := j.Change
	if c.Before == c.After {
		return
	}
	if !c.After.Exists {
		j.linksToDeleted(planned)
	}
	project := j.tree.project()
	if c.After.Exists {
		project = j.then.project()
	}
	formats := project.FormatsOf(c.Path)
	if len(formats) == 0 {
		return
	}
	was, now := project.Read(formats[0], c.Path, c.Before), project.Read(formats[0], c.Path, c.After)
	if now.Exists && !now.IsNotes() {
		j.deadPaths(planned)
	}
	if lost := namesBeyond(was, now); len(lost) > 0 && was.Format.Kind != definition.Agent {
		j.preloads(lost, planned)
	}
}

// deadPaths warns of the missing files that the re-check would find after the apply, and not before it.
func (j *judgement) deadPaths(planned map[string]model.Content) {
	place := deadpath.Place{Folders: []string{path.Dir(j.Change.Path)}, Trees: []string{"."}}
	if plugin := j.then.project().PluginOf(j.Change.Path); plugin != "" {
		place.Plugins = []string{plugin}
	}
	place.Exists = func(file string) bool {
		if content, changes := planned[file]; changes {
			return content.Exists
		}
		// A snapshot knows nothing of what lies around it.
		if j.then.around.Exists(file) || j.then.root == "" && !definition.IsPersonal(file) && j.then.around.Outside(file) {
			return true
		}
		for name, content := range planned {
			if content.Exists && strings.HasPrefix(name, file+"/") {
				return true
			}
		}
		return false
	}
	dead := deadpath.Find(j.Change.After.Text, place)
	if len(dead) == 0 {
		return
	}
	known := deadpath.Find(j.Change.Before.Text, place)
	for _, f := range dead {
		if !slices.ContainsFunc(known, func(k model.Finding) bool { return k.Detail == f.Detail }) {
			j.add(f, j.Verdict.Warn)
		}
	}
}

// preloads names the agents that start with a skill by a name that it loses.
func (j *judgement) preloads(lost []string, planned map[string]model.Content) {
	agents := j.tree.agents()
	for _, identity := range slices.Sorted(maps.Keys(agents)) {
		for _, a := range agents[identity] {
			for _, name := range j.tree.with(planned, a).Preloads() {
				if slices.Contains(lost, name) {
					j.warn(stillNeeded, "%s preloads the skill “%s”", a.shown(), name)
				}
			}
		}
	}
}

// linksToDeleted names the project's definitions that refer to the deleted file, from their folder or from the root.
func (j *judgement) linksToDeleted(planned map[string]model.Content) {
	target := j.Change.Path
	named := map[string]bool{target: true}
	for _, file := range j.tree.hosted().files {
		if named[file.resolved] || definition.IsPersonal(file.name) || len(j.tree.project().FormatsOf(file.name)) == 0 {
			continue
		}
		content, changes := planned[file.resolved]
		if !changes {
			content, _ = j.tree.read(file.resolved) // what cannot be read refers to nothing
		}
		fromFolder, err := filepath.Rel(path.Dir(file.resolved), target)
		if err == nil && (refersTo(content.Text, fromFolder) || refersTo(content.Text, target)) {
			named[file.resolved] = true
			j.warn(stillNeeded, "%s refers to this file", file.resolved)
		}
	}
}

// refersTo reports whether text has name as a whole path, or after ./ or a variable.
func refersTo(text, name string) bool {
	text = strings.ReplaceAll(text, "%20", " ")
	if !strings.Contains(text, name) {
		return false
	}
	whole, err := regexp.Compile(`(?:^|[^\w./-])(?:\./)?` + regexp.QuoteMeta(name) + `(?:$|[^\w-])|(?:\}|_DIR)/` + regexp.QuoteMeta(name) + `\b`)
	return err == nil && whole.MatchString(text)
}
