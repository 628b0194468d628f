package definition

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

var (
	// reference is how Claude Code finds the files to attach to a skill. It does not pass over code.
	reference = regexp.MustCompile(`(?:^|[\s\v\pZ\x{feff}。、？！])@(?:"([^"]+)"|([^\s\v\pZ\x{feff}]+)\b)`)
	// argument is where Claude Code puts a skill's arguments.
	argument = regexp.MustCompile(`\$(?:ARGUMENTS(?:\[\d+\])?|\d+\b)`)
)

// attachments returns each file outside the project that loading d would send to the model.
func (p *Project) attachments(d Definition) (grants []grant) {
	if !strings.Contains(d.text, "@") {
		return nil
	}
	body, firstLine := d.body()
	folders := strings.NewReplacer(
		"${CLAUDE_SKILL_DIR}", "./"+path.Dir(d.Path),
		"${CLAUDE_PLUGIN_ROOT}", "./"+cmp.Or(d.plugin, path.Dir(d.Path)),
		"${CLAUDE_PROJECT_DIR}", ".",
	)
	seen := map[string]bool{}
	// An argument that is not given leaves nothing, which can make a path of what follows it.
	for pass, text := range []string{body, argument.ReplaceAllString(body, "")} {
		line, counted := firstLine, 0
		for _, m := range reference.FindAllStringSubmatchIndex(text, -1) {
			start, end := max(m[2], m[4]), max(m[3], m[5])
			line, counted = line+strings.Count(text[counted:start], "\n"), start
			written, _, _ := strings.Cut(strings.TrimSpace(text[start:end]), "#")
			if file, outside := p.locate(folders.Replace(written)); outside && !seen[written] && (pass == 0 || exists(file)) {
				seen[written] = true
				grants = append(grants, grant{"a file outside the project that is sent on loading", written, line})
			}
		}
	}
	return grants
}

// locate returns where a reference leads from the root, and whether that is outside it.
func (p *Project) locate(name string) (file string, outside bool) {
	if file = p.user.expand(name); IsPersonal(file) {
		return file, true
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(p.root, file)
	}
	file = store.Destination(filepath.Clean(file))
	return file, !strings.HasPrefix(file+"/", p.root+"/")
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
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
