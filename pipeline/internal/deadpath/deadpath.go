// Package deadpath finds the files that a skill expects, and that are not there.
package deadpath

import (
	"bytes"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

var (
	// fileName is a relative path with a folder and an extension, and with no pattern or variable in it.
	fileName = regexp.MustCompile(`^(?:[\w.@-]+/)+[\w.@-]*\w\.[A-Za-z][A-Za-z0-9]{0,5}$`)
	linkName = regexp.MustCompile(`^[\w.@-][\w.@ /-]*(?:/|\.(?i:md|txt|json|ya?ml|toml|sh|py|[jt]s|go|png|svg|pdf|csv))$`)
	// anchored is a path from one of the variables by which hosts let a skill name its folder or its plugin's.
	anchored = regexp.MustCompile(`(?:\$\{?(CLAUDE_SKILL_DIR|HERMES_SKILL_DIR|CLAUDE_PLUGIN_ROOT)\}?|\{baseDir\})"?/([\w.@/-]*)([*<{$[]?)`)
	// program is a file that needs no extension.
	program     = regexp.MustCompile(`^(?:bin|scripts)/[\w-]+$`)
	placeholder = regexp.MustCompile(`(?i:\b(?:foo|bar|baz|your|my|some|path/to|name|file|example|sample)\b)|XX|NN|YYYY|\.\.\.`)
	// notYet marks a passage whose paths are examples, or need not be there.
	notYet = regexp.MustCompile(`(?i)\b(?:e\.g|examples?|for instance|such as|like|if|unless|when|optional(?:ly)?|or|exists?|missing|no|not|never|` +
		`creat\w*|writ\w*|sav\w*|generat\w*|outputs?|produc\w*|add(?:s|ed)?|new|stor(?:e|es|ed)|append\w*|cop(?:y|ies)|mov(?:e|es|ed)|renam\w*|` +
		`delet\w*|remov\w*|legacy|old|defaults?|templates?|touch|tee|cp|mv|rm|out)\b|\s>|\s-o\s`)
	// pointsAt is the words before a path that an agent is to open or run.
	pointsAt = regexp.MustCompile(`(?i)\b(?:see|read|run|runs|execute|follow|consult|open|load|use|source|bash|sh|python3?|node|(?:defined|described|documented|listed|lives?|is|are) (?:in|at))\W*$`)
)

// mention is a path in a skill. Only a sure one is missed although its folder is missing too.
type mention struct {
	name string
	at   int
	sure bool
	from origin
}

// origin is where a mention's path starts.
type origin int

const (
	anywhere origin = iota
	skillFolder
	pluginFolder
)

// Place is where a skill is.
type Place struct {
	// Folders and Plugins are the skill's own, by each way that leads to it. Trees are those that its agents work in.
	Folders, Plugins, Trees []string
	Exists                  func(path string) bool
}

// OnDisk returns the place of the skill at an absolute path.
func OnDisk(file string, trees []string, exists func(path string) bool) Place {
	place := Place{Trees: trees, Exists: exists}
	for _, file := range slices.Compact([]string{file, store.Destination(file)}) {
		place.Folders = append(place.Folders, filepath.Dir(file))
		if plugin := hosts.Formats().PluginOf(file); plugin != "" {
			place.Plugins = append(place.Plugins, plugin)
		}
	}
	return place
}

// folders returns the folders that a path may start at.
func (p Place) folders(from origin) []string {
	switch from {
	case pluginFolder:
		return p.Plugins
	case skillFolder:
		return p.Folders
	default:
		return slices.Concat(p.Folders, p.Trees)
	}
}

// lacks reports whether the file is missing from each folder that it could be in.
func (p Place) lacks(m mention) bool {
	folders := p.folders(m.from)
	has := func(name string) bool {
		return slices.ContainsFunc(folders, func(dir string) bool { return p.Exists(filepath.Join(dir, name)) })
	}
	return len(folders) > 0 && !has(m.name) && (m.sure || has(path.Dir(m.name)))
}

// Find returns the files that the skill with this text clearly expects, and that are not there.
func Find(skill string, place Place) (found []model.Finding) {
	whole := strings.ReplaceAll(skill, "\r\n", "\n") // as the body is
	body := definition.Body(whole)
	offset := max(0, strings.LastIndex(whole, body))
	seen := map[string]bool{}
	// The frontmatter's paths, such as those of hooks, lie before the body's start.
	for _, m := range append(fromVariables(whole[:offset], -offset), mentions([]byte(body))...) {
		if seen[m.name] || placeholder.MatchString(m.name) || !place.lacks(m) {
			continue
		}
		seen[m.name] = true
		if !madeIn(body, m) && !mayBeOutput(body, m) {
			line := 1 + strings.Count(whole[:offset+m.at], "\n")
			found = append(found, model.Finding{Rule: model.DeadPath, Line: line, Detail: "there is no " + m.name})
		}
	}
	return found
}

var making = regexp.MustCompile(`(?i)\b(?:creat\w*|writ(?:e|es|ten)|sav(?:e|es|ed)|generat(?:e|es|ed)|outputs?|exists?|touch|tee)\b|\s>>?\s|\s-[efo]\s`)

// madeIn reports whether any line speaks of making the file, or of looking whether it is there.
func madeIn(body string, m mention) bool {
	for line := range strings.Lines(body) {
		before, after, ok := strings.Cut(line, m.name)
		if m.from != anywhere && (script.MatchString(m.name) || program.MatchString(m.name)) {
			after = "" // that is what the script makes
		}
		if ok && !strings.HasSuffix(before, "](") && making.MatchString(before+" "+after) {
			return true
		}
	}
	return false
}

var (
	// step is a command that may leave files behind, or words that say so.
	step = regexp.MustCompile("(?im)\\b(?:run|execute|call|invoke):?\\s+`|\\b(?:(?:re)?generat|(?:re)?build|produc|render|export)(?:e|es|s|ing)?\\s|" +
		"(?:^\\s*(?:\\$ )?|`)(?:make|just|npm|npx|pnpm|yarn|go|cargo|mvn|gradle|pytest|tox|python3?|node|bash|sh|\\./\\S+)[ `]|```(?:sh|bash|shell|zsh|console)\\s[^`]+```")
	heading = regexp.MustCompile(`(?m)^#{2,6} `)
	script  = regexp.MustCompile(`\.(?:sh|py|rb|[jt]s)$`)
	// A Markdown file is most often written by hand, so it takes a word of making to pass for an output.
	generating = regexp.MustCompile(`(?i)\b(?:(?:re)?generat|produc|render|writ|creat)(?:e|es|s|ing)?\b|\b(?:docs?|reports?)` + "`")
)

// mayBeOutput reports whether a step shortly before a mention, in the same section, may have made the file.
func mayBeOutput(body string, m mention) bool {
	const reach = 400 // bytes, which is a step or two
	if m.sure || script.MatchString(m.name) {
		return false
	}
	sections := heading.Split(body[max(0, m.at-reach):m.at], -1)
	before := strings.TrimSuffix(sections[len(sections)-1], "`")
	return step.MatchString(before) && (path.Ext(m.name) != ".md" || generating.MatchString(before))
}

func mentions(source []byte) (found []mention) {
	if !slices.Contains(source, '/') && !slices.Contains(source, ']') {
		return nil
	}
	inExamples := false
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) { // no step fails
		if _, isHeading := n.(*ast.Heading); isHeading && entering {
			inExamples = strings.Contains(strings.ToLower(string(n.Lines().Value(source))), "example")
		}
		if !entering || inExamples {
			return ast.WalkContinue, nil
		}
		if n.Type() == ast.TypeBlock {
			for i := range n.Lines().Len() {
				line := n.Lines().At(i)
				found = append(found, fromVariables(string(source[line.Start:line.Stop]), line.Start)...)
			}
		}
		switch n := n.(type) {
		case *ast.Link:
			if u, err := url.Parse(string(n.Destination)); err == nil && u.Scheme == "" && linkName.MatchString(u.Path) && !isQuoted(source, startOf(n)) {
				found = append(found, mention{name: u.Path, at: startOf(n), sure: true})
			}
			return ast.WalkSkipChildren, nil
		case *ast.CodeSpan:
			if code, ok := n.FirstChild().(*ast.Text); ok {
				found = append(found, inCode(source, code.Segment)...)
			}
		case *ast.FencedCodeBlock:
			if slices.Contains([]string{"sh", "bash", "shell", "zsh", "console"}, string(n.Language(source))) {
				for i := range n.Lines().Len() {
					found = append(found, inCode(source, n.Lines().At(i))...)
				}
			}
		}
		return ast.WalkContinue, nil
	})
	return found
}

// fromVariables returns the paths that start at a variable, in a text that starts at offset.
func fromVariables(text string, offset int) (found []mention) {
	if !strings.ContainsAny(text, "${") {
		return nil
	}
	for _, m := range anchored.FindAllStringSubmatchIndex(text, -1) {
		name, isPattern := strings.TrimRight(text[m[4]:m[5]], "."), m[7] > m[6]
		if isPattern || !fileName.MatchString("./"+name) && !program.MatchString(name) {
			continue
		}
		from := skillFolder
		if strings.Contains(text[m[0]:m[4]], "PLUGIN_ROOT") {
			from = pluginFolder
		}
		found = append(found, mention{path.Clean(name), offset + m[0], true, from})
	}
	return found
}

// isQuoted reports whether a place is within quotation marks on its line, as is text that an agent is to write elsewhere.
func isQuoted(source []byte, at int) bool {
	before := source[lineStart(source, at):at]
	return bytes.Count(before, []byte(`"`))%2 == 1 || bytes.Count(before, []byte("“")) > bytes.Count(before, []byte("”"))
}

func lineStart(source []byte, at int) int { return bytes.LastIndexByte(source[:at], '\n') + 1 }

// startOf returns where the first text in a node is, or else its block.
func startOf(n ast.Node) int {
	for child := n; child != nil; child = child.FirstChild() {
		if t, ok := child.(*ast.Text); ok {
			return t.Segment.Start
		}
	}
	for n.Type() != ast.TypeBlock {
		n = n.Parent()
	}
	return n.Lines().At(0).Start
}

// inCode returns the paths in a piece of one line that the line tells an agent to open or run.
func inCode(source []byte, code text.Segment) (found []mention) {
	line, _, _ := bytes.Cut(source[lineStart(source, code.Start):], []byte("\n"))
	for i, word := range strings.Fields(string(source[code.Start:code.Stop])) {
		word = strings.Trim(word, `"';`)
		if !fileName.MatchString(word) {
			continue
		}
		before, after, _ := strings.Cut(string(line), word)
		isRun := i == 0 && strings.HasPrefix(word, "./") && strings.HasSuffix(word, ".sh")
		if (isRun || pointsAt.MatchString(before)) && path.Dir(word) != "." && !notYet.MatchString(before+"_"+after) {
			found = append(found, mention{name: path.Clean(word), at: code.Start})
		}
	}
	return found
}
