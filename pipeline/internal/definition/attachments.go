package definition

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

const atSign = `(?:^|[\s\v\pZ\x{feff}。、？！])@`

var (
	// Claude Code searches a skill once for each form of reference, and does not pass over code.
	quotedReference = regexp.MustCompile(atSign + `"([^"]+)"`)
	plainReference  = regexp.MustCompile(atSign + `([^\s\v\pZ\x{feff}]+)\b`)
	// argument is where Claude Code puts a skill's arguments.
	argument = regexp.MustCompile(`\$(?:ARGUMENTS(?:\[\d+\])?|\d+\b)`)
)

// attachments returns each file outside the project that loading d would send to the model.
func (p *Project) attachments(d Definition) (grants []grant) {
	folders := strings.NewReplacer(
		"${CLAUDE_SKILL_DIR}", "./"+path.Dir(d.Path),
		"${CLAUDE_PLUGIN_ROOT}", "./"+cmp.Or(d.plugin, path.Dir(d.Path)),
		"${CLAUDE_PROJECT_DIR}", ".",
	)
	seen := map[string]bool{}
	body, number := d.body()
	for line := range strings.Lines(body) {
		if strings.Contains(line, "@") {
			// An argument that is not given leaves nothing, which can make a path of what follows it.
			written := references(line)
			for i, name := range slices.Concat(written, references(argument.ReplaceAllString(line, ""))) {
				file := folders.Replace(name)
				if p.isForeign(d, file) && !seen[name] && (i < len(written) || p.files.Exists(file)) {
					seen[name] = true
					grants = append(grants, grant{"a file outside the project that is sent on loading", name, number})
				}
			}
		}
		number++
	}
	return grants
}

// isForeign reports whether a file is neither the project's, nor in the folder of a personal definition.
func (p *Project) isForeign(d Definition, file string) bool {
	isOwn := IsPersonal(d.Path) && strings.HasPrefix(path.Clean(file), path.Dir(d.Path)+"/")
	return !isOwn && p.files.Outside(file)
}

// references returns the paths that follow an @ in a line, without their #L1-9.
func references(line string) (names []string) {
	for _, m := range slices.Concat(quotedReference.FindAllStringSubmatch(line, -1), plainReference.FindAllStringSubmatch(line, -1)) {
		name, _, _ := strings.Cut(strings.TrimSpace(m[1]), "#")
		names = append(names, name)
	}
	return names
}

// body returns what Claude Code takes for the text after the frontmatter, and the line that it starts in.
func (d Definition) body() (string, int) {
	if rest, opens := strings.CutPrefix(d.text, "---"); opens && d.front.present {
		if _, body, closes := strings.Cut(rest, "---"); closes {
			return body, lineAt(d.text, len(d.text)-len(body))
		}
	}
	return d.text, 1
}
