package gate

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/pipeline/internal/power"
	"github.com/refine-tui/refine-tui/pipeline/internal/script"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
)

// followCommands finds the scripts that run unasked, and those that they source, import or run in turn.
func (inv *inventory) followCommands() {
	for _, file := range slices.Sorted(maps.Keys(inv.names)) {
		for _, name := range inv.names[file] {
			for _, command := range inv.commands(file, name) {
				inv.run(file, name, script.InShell(command))
			}
		}
	}
}

// commands returns what a host runs or allows unasked when it finds file under name.
func (inv *inventory) commands(file, name string) (commands []string) {
	content := textOf(inv.files.Read(file))
	if !isMarkdown(name) {
		return power.Commands(inv.asSettings(name), content)
	}
	mayRun := func(sign string) bool { return strings.Contains(content.Text, sign) }
	if !slices.ContainsFunc([]string{"!`", "```!", "Bash(", "hooks", "mcpServers"}, mayRun) {
		return nil // which spares most definitions the parsing
	}
	for _, format := range inv.project.FormatsOf(name) {
		commands = append(commands, format.Read(name, content).Commands()...)
	}
	return commands
}

// run notes the files that runner, which a host finds under name, refers to.
func (inv *inventory) run(runner, name string, references []script.Reference) {
	for _, reference := range references {
		for _, candidate := range inv.locate(name, reference) {
			file, inside := inv.resolve(candidate)
			if !inside || inv.runners[file] != "" || file == runner || inGit(file) {
				continue
			}
			for _, link := range snapshot.Follow(inv.files, candidate).Links {
				if link == candidate {
					inv.runners[link] = runner
				}
			}
			inv.runners[file] = runner
			inv.add(file, file, nil)
			inv.run(file, file, script.In(file, textOf(inv.files.Read(file)).Text))
		}
	}
}

// locate returns the files that a reference in the file at name may mean. If none is there yet, it may mean any.
func (inv *inventory) locate(name string, r script.Reference) []string {
	var candidates, present []string
	for _, candidate := range r.Candidates(name) {
		if strings.ContainsAny(candidate, "*?") {
			folder, _ := doublestar.SplitPattern(candidate)
			if folder == "." && !strings.Contains(candidate, ".") {
				continue // no script is named
			}
			for _, file := range inv.below(folder) {
				if !isMarkdown(file) && doublestar.MatchUnvalidated(candidate+"{,/**}", file) {
					present = append(present, file)
				}
			}
		} else if candidates = append(candidates, candidate); inv.at(candidate).Exists {
			present = append(present, candidate)
		}
		if len(present) > 0 && r.From != script.Anywhere {
			break
		}
	}
	if len(present) == 0 && script.Named(r.Path) {
		return candidates
	}
	return slices.DeleteFunc(present, func(file string) bool { return slices.Contains(strings.Split(path.Dir(file), "/"), "node_modules") })
}
