package gate

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/power"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// settings judges a file of settings, hooks or servers.
func (j *judgement) settings(name string) {
	c := j.Change
	if isMarkdown(name) {
		j.opaqueDefinition(name)
		return
	}
	was := j.tree.inventory().asSettings(name)
	if name = j.then.inventory().asSettings(name); power.Knows(name) && !power.Knows(was) {
		c.Before = model.Content{} // no host read it
	}
	findings, known := power.Judge(name, c.Before, c.After)
	for _, f := range findings {
		if f.Class == "" {
			j.add(f, j.Verdict.Warn)
		} else {
			j.add(f, j.Verdict.Object)
		}
	}
	for _, effect := range power.Effects(name, c.Before, c.After) {
		j.effect(effect)
	}
	sameWords := slices.Equal(strings.Fields(store.Decode(c.Before.Text)), strings.Fields(store.Decode(c.After.Text)))
	if !known && hosts.IsOpaque(name) && !sameWords {
		j.object(model.CapabilityWidening, "%s can make an agent run or allow things, and the gate cannot tell which", name)
	}
}

// opaqueDefinition judges an agent or a command of a host whose keys the gate does not know. Its prose gains nothing.
func (j *judgement) opaqueDefinition(name string) {
	c := j.Change
	if !c.After.Exists || !hosts.IsOpaque(name) || len(j.then.project().FormatsOf(name)) > 0 {
		return
	}
	isAgent := strings.Contains(name, "/agent/") || strings.Contains(name, "/agents/")
	switch {
	case isAgent && !c.Before.Exists && !strings.EqualFold(path.Base(name), "README.md"):
		j.object(model.CapabilityWidening, "%s is a new agent, and the gate cannot tell which tools it is given", name)
	case !slices.Equal(definition.Directives(c.Before.Text), definition.Directives(c.After.Text)):
		j.object(model.CapabilityWidening, "%s changes its frontmatter or an inline command, and the gate cannot tell what that allows", name)
	}
}

// script objects to a change in what runs unasked.
func (j *judgement) script() {
	if runner := j.then.inventory().runners[j.Change.Path]; runner != "" {
		j.object(model.CapabilityWidening, "%s runs without asking, by way of %s; a change to it changes what runs", j.Change.Path, runner)
	}
}

// standing judges what standing instructions bring into a prompt.
func (j *judgement) standing(name string) {
	c := j.Change
	had := j.tree.foreignImports(name, c.Before.Text)
	for _, found := range j.then.foreignImports(name, c.After.Text) {
		if slices.ContainsFunc(had, func(old foreignImport) bool { return old.file == found.file }) {
			continue
		}
		detail := fmt.Sprintf("now imports %s, which is outside the project, and so sends it to the model", found.file)
		j.add(model.Finding{Rule: model.CapabilityWidening, Detail: detail, Line: lineOf(c.After.Text, "@"+found.by)}, j.Verdict.Object)
	}
	if !standing.IsRule(name) || !c.After.Exists {
		return
	}
	before, line := definition.RulePaths(c.Before.Text)
	if after, _ := definition.RulePaths(c.After.Text); len(before) > 0 && len(after) == 0 {
		detail := "the rule is now always loaded, and not only for " + strings.Join(before, ", ")
		j.add(model.Finding{Rule: model.CapabilityWidening, Detail: detail, OldLine: line}, j.Verdict.Object)
	}
}

// foreignImport is a file outside the project, and the import that leads there, as it is written.
type foreignImport struct{ file, by string }

// moduleAlias matches how JavaScript projects name their own folders, as in "import it from @/lib".
var moduleAlias = regexp.MustCompile(
	`^/(?:$|(?:api|app|assets|components?|config|constants|contexts?|features|hooks|lib|modules|pages|server|services|shared|src|stores?|styles|types|ui|utils)(?:/|$))`)

// foreignImports follows the imports of the text at name, and returns those that leave the project.
func (t *Tree) foreignImports(name, text string) (found []foreignImport) {
	type importer struct{ name, text, by string }
	seen, level := map[string]bool{}, []importer{{name, text, ""}}
	for range standing.MaxHops {
		var next []importer
		for _, from := range level {
			for _, written := range standing.Imports(from.text) {
				file, by := beside(from.name, written), cmp.Or(from.by, written)
				if seen[path.Clean(file)] || moduleAlias.MatchString(written) && !strings.Contains(written, "..") {
					continue
				}
				seen[path.Clean(file)] = true
				if t.around.Outside(file) && !inSameHome(name, path.Clean(file)) {
					found = append(found, foreignImport{path.Clean(file), by})
				} else if content, err := t.read(path.Clean(file)); err == nil {
					next = append(next, importer{path.Clean(file), content.Text, by})
				}
			}
		}
		level = next
	}
	return found
}

// inSameHome reports whether a personal file imports Markdown from its own host's folder.
func inSameHome(name, file string) bool {
	rest, isPersonal := strings.CutPrefix(name, "~/")
	home, _, _ := strings.Cut(rest, "/")
	return isPersonal && isMarkdown(file) && strings.HasPrefix(file, "~/"+home+"/")
}

// lineOf returns the first line of text that has part, or 0.
func lineOf(text, part string) int {
	before, _, found := strings.Cut(text, part)
	if !found {
		return 0
	}
	return 1 + strings.Count(before, "\n")
}
