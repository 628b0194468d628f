package gate

import (
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

// said returns the worst class of a change that has been made, and the details of all that is found in it.
func said(name, before, after string) (class, details string) {
	comparison := Comparison{snapshotOf(files{name: before}), snapshotOf(files{name: after})}
	items := comparison.Judge(comparison.Changed())
	for _, item := range items {
		for _, f := range slices.Concat(item.Verdict.Objections, item.Verdict.Warnings, item.Notable) {
			if f.Class != model.Reserved {
				details += f.Detail + "\n"
			}
		}
	}
	return worst(items...), details
}

func TestAFileThatIsSavedAnewIsJudgedAsItsHostReadsIt(t *testing.T) {
	const (
		denies = `{"permissions": {"deny": ["Read(.env)"]}}` + "\n"
		server = `{"mcpServers": {"db": {"command": "npx", "args": ["db"]}}}` + "\n"
		config = "developer_instructions = \"\"\"\nBe brief.\nTest.\n\"\"\"\n"
		rules  = "# A\tnote\nprefix_rule(\n    pattern = [\"a\tb\"],\n    decision = \"forbidden\",\n)\n"

		rulesFile, sharedSkill = ".codex/rules/a.rules", ".agents/skills/a/SKILL.md"
	)
	skill := named("a", "")
	marked := func(text string) string { return "\ufeff" + text }
	with := func(old, replacement string) func(string) string {
		return strings.NewReplacer(old, replacement).Replace
	}
	for _, c := range []struct {
		name, text string
		save       func(string) string
		want, says string
	}{
		{skillFile, skill, marked, passes, ""},
		{skillFile, marked(skill), marked, flaw, "<BOM>"},
		{skillFile, skill, func(text string) string { return "\n" + text }, passes, "does not start the file"},
		{sharedSkill, skill, marked, passes, "Codex does not load it"},
		{sharedSkill, skill, with("Does", "D\xf6es"), passes, "Codex does not load it"},
		{"CLAUDE.md", "Be brief.\n", marked, reserved, ""},
		{settingsFile, denies, marked, reserved, ""},
		{settingsFile, "\xff\xfe{\x00}\x00", func(string) string { return "{}" }, reserved, "earlier version was not read"},
		{".mcp.json", server, with(", ", ",\r\n\t"), reserved, ""},
		{".codex/config.toml", config, with("\n", "\r\n"), reserved, ""},
		{".codex/config.toml", config, marked, reserved, ""},
		{".codex/hooks.json", hooked("true"), marked, flaw, "byte-order mark"},
		{rulesFile, rules, with("\n", "\r\n"), reserved, ""},
		{rulesFile, rules, marked, flaw, "byte-order mark"},
		{rulesFile, rules, with("    ", "\t"), flaw, "has a tab"},
		{rulesFile, rules, with("(\n", "(\n\t# Why.\n"), flaw, "has a tab"},
		{rulesFile, rules, with("# A", "\t\n\t# A"), reserved, ""},
		{rulesFile, rules, with("note", "caf\xe9"), flaw, "UTF-8"},
		{".gemini/settings.json", server, with("]", "/* Ours. */ ] // Too.\n"), reserved, ""},
		{".gemini/settings.json", server, with("]", ",]"), flaw, "no comma"},
		{".gemini/settings.json", server, with("]", "],"), flaw, "no comma"},
		{".gemini/settings.json", server, marked, flaw, "byte-order mark"},
		{".cursor/mcp.json", server, with("]", ",]"), reserved, ""},
		{".gemini/commands/a.toml", "prompt = 'Ship.'\n", marked, reserved, ""},
	} {
		after := c.save(c.text)
		class, details := said(c.name, c.text, after)
		if class != c.want || !strings.Contains(details, c.says) || c.says == "" && details != "" {
			t.Errorf("%s saved as %q is %s, want %s: %s", c.name, after, class, c.want, details)
		}
	}
}

func TestMarkdownOfAHostWhoseKeysAreUnknownGainsByAllButItsProse(t *testing.T) {
	const agent, command = ".opencode/agents/a.md", ".opencode/commands/a.md"
	asks := named("a", "permission:\n  bash: ask")
	for _, c := range []struct{ name, before, after, want string }{
		{agent, asks, strings.Replace(asks, "ask", "allow", 1), gain},
		{agent, asks, named("a", ""), gain},
		{agent, "", named("a", ""), gain},
		{agent, asks, asks + "More.\n", passes},
		{agent, asks, named("b", "model: other\npermission: \n  bash: ask"), passes},
		{agent, asks, "\ufeff" + strings.ReplaceAll(asks, "\n", "\r\n"), passes},
		{agent, asks, gone, passes},
		{".github/agents/a.agent.md", named("a", "tools:\n- read"), named("a", "tools:\n- read\n- shell"), gain},
		{".github/agents/README.md", "", "Our agents.\n", passes},
		{command, "", "Ship it.\n", passes},
		{command, "Ship it.\n", "Ship !`make`.\n", gain},
	} {
		if class, details := said(c.name, c.before, c.after); class != c.want {
			t.Errorf("%s from %q to %q is %s, want %s: %s", c.name, c.before, c.after, class, c.want, details)
		}
	}
}
