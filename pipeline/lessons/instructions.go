package lessons

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/promote"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// instructions are the agent files that tell an agent something in words, among the files of the project and the user.
type instructions struct {
	root string
	// isHome is set if the root is the home folder, which has the logs of every project below it.
	isHome bool
	files  snapshot.Snapshot
	// names has the project's agent files first, and then the user's own.
	names []string
	// These remember, by the id of a host, what standingFor and suspects found.
	standing, suspected map[string][]string
}

func readInstructions(p *project.Project) *instructions {
	files := snapshot.Cached(snapshot.WithPersonal(snapshot.Folder(p.Root), snapshot.Personal(p.Env)))
	in := &instructions{root: p.Root, files: files, standing: map[string][]string{}, suspected: map[string][]string{}}
	home, _ := filepath.EvalSymlinks(p.Env("HOME")) // with no home folder, the root is not it
	in.isHome = p.Root == home
	in.names = slices.DeleteFunc(gate.AgentFiles(files), func(name string) bool {
		return files.Read(name).IsWay() || strings.Contains(name, "/"+host.PluginCache+"/")
	})
	return in
}

// standingFor lists the files that a host reads in every session, with their imports.
func (in *instructions) standingFor(h host.Host) []string {
	if names, known := in.standing[h.ID]; known {
		return names
	}
	var found []string
	var add func(name string, hops int)
	add = func(name string, hops int) {
		way := snapshot.Follow(in.files, name)
		if way.Outside || slices.Contains(found, way.End) || !slices.Contains(in.names, way.End) {
			return
		}
		found = append(found, way.End)
		if hops == standing.MaxHops {
			return
		}
		for _, imported := range standing.Imports(in.files.Read(way.End).Text) {
			if !definition.IsPersonal(imported) {
				imported = path.Join(path.Dir(way.End), imported)
			}
			add(imported, hops+1)
		}
	}
	for _, name := range promptsOf(h) {
		add(name, 0)
	}
	for _, name := range in.names {
		if slices.ContainsFunc(h.Rules, func(folder string) bool { return host.Holds(folder, name) }) {
			add(name, 0)
		}
	}
	in.standing[h.ID] = found
	return found
}

// suspects lists the files that may have misled a host's agent, the likeliest first.
func (in *instructions) suspects(h host.Host) []string {
	if names, known := in.suspected[h.ID]; known {
		return names
	}
	always := in.standingFor(h)
	var own, others []string
	for _, name := range in.names {
		switch {
		case !isProse(name) || slices.Contains(always, name):
		case slices.Contains(hosts.Loading(name).Hosts, h.ID):
			own = append(own, name)
		default:
			others = append(others, name)
		}
	}
	in.suspected[h.ID] = slices.Concat(always, own, others)
	return in.suspected[h.ID]
}

func isProse(name string) bool {
	return standing.Named(name) || strings.EqualFold(path.Ext(name), ".md")
}

// skillCalled returns the file of the skill or command of that name which a host loads, or "".
func (in *instructions) skillCalled(name string, h host.Host) string {
	return cmp.Or(in.loadedAs(h, "/"+name+"/SKILL.md"), in.loadedAs(h, "/commands/"+name+".md"))
}

// loadedAs returns the file in a host's folders whose path ends like this, or "".
func (in *instructions) loadedAs(h host.Host, end string) string {
	folders := slices.Concat(h.Folders, h.SkillOrder, []string{promote.HostFolder(h.ID)})
	for _, name := range in.names {
		holds := func(folder string) bool { return doublestar.MatchUnvalidated(folder+"/**", name) }
		if strings.HasSuffix(name, end) && slices.ContainsFunc(folders, holds) {
			return name
		}
	}
	return ""
}

// promptsOf returns the names of a host's standing instructions. Most hosts whose record names none read AGENTS.md.
func promptsOf(h host.Host) []string {
	if len(h.Prompts) == 0 {
		return []string{"AGENTS.md"}
	}
	return h.Prompts
}

// sharedPrompt returns the file of the project to which a line for a host is added. It need not exist.
func (in *instructions) sharedPrompt(h host.Host) string {
	names := promptsOf(h)
	for _, name := range slices.Backward(names) { // a later one may take the place of an earlier one
		if !definition.IsPersonal(name) && !strings.Contains(name, ".local.") && in.files.Read(name).Exists {
			return name
		}
	}
	return names[0]
}

const byteOrderMark = "\ufeff"

// line is a line of an agent file below its frontmatter, with its line end and without a byte-order mark.
type line struct {
	file, text string
	number     int
	// fence is the line that opened the block of code which it is in, or "".
	fence string
	// next is the text of the line below it.
	next string
}

func (in *instructions) linesOf(name string) (lines []line) {
	whole := strings.TrimPrefix(in.files.Read(name).Text, byteOrderMark)
	all := slices.Collect(strings.Lines(whole))
	body := 0
	isRule := func(text string) bool { return strings.TrimSpace(text) == "---" }
	if len(all) > 0 && isRule(all[0]) {
		body = slices.IndexFunc(all[1:], isRule) + 2
	}
	fence := ""
	all = append(all, "")
	for i, text := range all[body : len(all)-1] {
		trimmed := strings.TrimSpace(text)
		isFence := strings.HasPrefix(trimmed, "~~~") || strings.HasPrefix(trimmed, "```") && !strings.Contains(strings.TrimLeft(trimmed, "`"), "`")
		switch {
		case !isFence:
			lines = append(lines, line{name, text, body + i + 1, fence, all[body+i+1]})
		case fence == "":
			fence = trimmed
		default:
			fence = ""
		}
	}
	return lines
}

func (l line) place() *model.Place {
	return &model.Place{Path: scrub.Mask(l.file), Line: l.number, Text: scrub.Cut(strings.TrimSpace(l.text), 300)}
}
