package diffview

import (
	"slices"
	"testing"

	"github.com/muesli/termenv"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/themes"
)

func TestTheLastLineIsColouredInItsLanguage(t *testing.T) {
	t.Parallel()
	theme := themes.New("dark", themes.Terminal{Profile: termenv.TrueColor})
	const gap = "\n\n\n\n\n\n"
	for _, c := range []struct {
		path, before, line string
		want               []string
	}{
		{"a.sh", "", `if x "é" $HOME a#b do-it | sh # why`, []string{"if", `"é"`, "$HOME", "|", "# why"}},
		{"hooks/stop", "#!/usr/bin/env bash" + gap, `exit 2`, []string{"exit"}},
		{"hooks/stop", "#!/usr/bin/python3.12 -u" + gap, `import os`, []string{"import"}},
		{"a.py", "", `def run(x="#"): # why`, []string{"def", "run", `"#"`, "# why"}},
		{"default.rules", "", `prefix_rule(pattern=["git"])`, []string{`"git"`}},
		{"a.ts", "", "const u = `https://x` // why", []string{"const", "`https://x`", "// why"}},
		{"settings.json", "", `"allow": ["Bash(*)", true]`, []string{`"allow"`, `"Bash(*)"`, "true"}},
		{"config.toml", "", `[mcp_servers.db]`, []string{"[mcp_servers.db]"}},
		{"config.toml", "", `command = 'npx' # why`, []string{"command", "'npx'", "# why"}},
		{"a.yml", "", `- run: don't "go"`, []string{"- run:", `"go"`}},
		{"SKILL.md", "", "Run `make`.", []string{"`make`"}},
		{"SKILL.md", "---\n", "name: build", []string{"name:"}},
		{"notes.txt", "", "# if `x`", nil},
	} {
		change := model.Change{Path: c.path, Before: model.Present(c.before), After: model.Present(c.before + c.line + "\n")}
		lines := Lines(theme, review.MaskedDiff(change), model.Verdict{})
		var got []string
		for _, m := range lines[len(lines)-1].Marks(c.line) {
			got = append(got, c.line[m.From:m.To])
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %s: coloured %q, want %q", c.path, c.line, got, c.want)
		}
	}
}
