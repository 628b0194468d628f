package hosts

import (
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
)

// FuzzRead reads any text in every format. A file must never differ from itself, however it was saved.
func FuzzRead(f *testing.F) {
	for _, text := range []string{
		"---\nname: a\ndescription: b\ntools: read, mcp:x\nmaxSubagentDepth: 1\noutput: o\n---\nBody !`ls`\n",
		"---\nname: a\ndescription: >\n  b\ntools: [Read, \"Bash(git:*)\"]\ndisallowedTools: mcp__x\nmemory: user\n---\n",
		"---\nx: &x {hooks: {Stop: [{hooks: [{command: make}]}]}}\n<<: *x\nallowed-tools:\n  - Agent(a, b)\n---\n```!\nls\n```\n",
		"---\ndescription: a: b\nargument-hint: [a] [b]\npermissionMode: plan\nrequired_environment_variables:\n- name: K\n---\n",
		"---\nname: caf\xe9\n",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for i := range formats {
			format := &formats[i]
			d := format.Read("x/SKILL.md", model.Present(text))
			if !d.Loads() && (d.FaultLine < 1 || d.Fault == "") {
				t.Fatalf("%s does not load it, and says %q at line %d", format.Host, d.Fault, d.FaultLine)
			}
			definition.Compare(format.Read("x/SKILL.md", model.Content{}), d)

			resaved := text
			if !strings.Contains(text, "\r") {
				resaved = strings.ReplaceAll(text, "\n", "\r\n")
			}
			if found := definition.Compare(d, format.Read("x/SKILL.md", model.Present(resaved))); len(found) > 0 {
				t.Fatalf("%s %s differs from itself: %+v", format.Host, format.Kind, found)
			}
		}
	})
}
