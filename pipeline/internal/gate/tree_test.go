package gate

import (
	"slices"
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

func TestWhichFileAnswersToAName(t *testing.T) {
	const builtIn, takes = "packages/subagents/agents/a.md", "passes takes-name"
	reads, runs := named("a", "tools: read"), named("a", "tools: read, bash")
	for _, c := range []struct {
		name                string
		root                files
		target, after, want string
	}{
		{"hiding a weaker agent", files{builtIn: reads}, orphusAgent, runs, widens},
		{"hiding a stronger agent", files{builtIn: runs}, orphusAgent, reads, takes},
		{"hiding an equal agent", files{builtIn: runs}, orphusAgent, runs, takes},
		{"hiding a limit", files{builtIn: named("a", "tools: read\nmaxSubagentDepth: 0")}, orphusAgent, reads, widens},
		{"renaming onto a weaker agent", files{builtIn: reads, orphusAgent: named("b", "tools: bash")}, orphusAgent, runs, widens},
		{"deleting uncovers a stronger agent", files{builtIn: runs, orphusAgent: reads}, orphusAgent, "", widens},
		{"renaming uncovers a stronger agent", files{builtIn: runs, orphusAgent: reads}, orphusAgent, named("b", "tools: read"), widens},
		{"deleting leaves a stronger equal", files{".pi/agents/a.md": runs, orphusAgent: reads}, orphusAgent, "", widens},
		{"deleting uncovers a weaker agent", files{builtIn: reads, orphusAgent: runs}, orphusAgent, "", "passes deletes-file takes-name"},
		{"renaming out of hiding", files{builtIn: runs, orphusAgent: reads}, builtIn, named("b", "tools: read, bash"), widens},
		{"a plain renaming", files{builtIn: runs}, builtIn, named("b", "tools: read, bash"), warnsOfRest},
		{"another host's name", files{claudeAgent: named("a", "")}, orphusAgent, runs, widens},
		{"a plugin's ignored hook comes alive", files{pluginAgent: named("a", hook)}, claudeAgent, named("a", hook), widens},
		{"another plugin's name", files{"plugins/q/agents/a.md": named("a", "")}, pluginAgent, named("a", "tools: []"), passes},
		{"a skill that Orphus takes for an agent", files{builtIn: reads}, ".agents/skills/a/SKILL.md", named("a", ""), takes},
		{"renaming to the proposer", files{orphusAgent: reads}, orphusAgent, named(`"Retrospective"`, "tools: read"), "self-modification"},
		{"a skill with the proposer's name", nil, ".agents/skills/r/SKILL.md", named(proposer, ""), "self-modification"},
		{"the same where no agent is read", nil, "skills/retrospective/SKILL.md", named(proposer, ""), passes},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect(t, judgeEdit(NewTree(plant(t, c.root, nil), nil, nil), c.target, c.after), c.want)
		})
	}
}

func TestSurface(t *testing.T) {
	const off, standing = "outside-allowed-surface", "base-prompt-immutable"
	tree := NewTree(plant(t, nil, nil), []string{"docs"}, nil)
	for target, want := range map[string]string{
		"./skills/x/notes.md":         passes,
		"packages/p/skills/x/a.MD":    passes,
		"docs/a.md":                   passes,
		"skills/x/topics/memory.md":   passes,
		"../skills/a.md":              off,
		"skills-old/a.md":             off,
		`skills\a.md`:                 off,
		"skills/a.md.sh":              off,
		"skills/x/.GIT/a.md":          off,
		".claude/settings.json":       broken + " " + off,
		"packages/a/b/skills/x.md":    off,
		"docs/CLAUDE.md":              standing,
		"skills/x/agents.md":          standing,
		"skills/x/MEMORY.md":          standing,
		"skills/a/.claude/rules/x.md": standing,
		"GEMINI.md":                   standing + " " + off,
		"skills/a\u200b.md":           "hidden-text",
		".pi/agents/RetroSpective.md": broken + " " + widens + " self-modification",
	} {
		expect(t, judgeEdit(tree, target, "Words.\n"), want)
	}
}

func TestLinks(t *testing.T) {
	const notes = "skills/x/notes.md"
	free := named("a", "")
	for _, c := range []struct {
		name         string
		links        files
		target, want string
	}{
		{"no link", nil, "skills/x/new.md", passes},
		{"a loop", files{"skills/x/self": "."}, "skills/x/self/new.md", passes},
		{"read as an agent", files{claudeAgent: "../../" + notes}, notes, widens},
		{"new in a folder of agents", files{".claude/agents": "../skills/x"}, "skills/x/new.md", widens},
		{"new in a linked subfolder", files{".pi/agents/more": "../../skills/x"}, "skills/x/deep/new.md", widens},
		{"awaited as an agent", files{claudeAgent: "../../skills/x/new.md"}, "skills/x/new.md", widens},
		{"read as instructions", files{"CLAUDE.md": notes}, notes, "base-prompt-immutable"},
		{"awaited as instructions", files{"AGENTS.md": "skills/x/new.md"}, "skills/x/new.md", "base-prompt-immutable"},
		{"read as a rule", files{".claude/rules/a.md": "../../" + notes}, notes, "base-prompt-immutable"},
		{"new in a folder of rules", files{".claude/rules/more": "../../skills/x"}, "skills/x/new.md", "base-prompt-immutable"},
		{"to instructions", files{"skills/a.md": "../AGENTS.md", "AGENTS.md": notes}, "skills/a.md", "base-prompt-immutable"},
		{"off the surface", files{"skills/up": ".."}, "skills/up/new.md", "outside-allowed-surface"},
		{"to nowhere", files{"skills/a.md": "../../new.md"}, "skills/a.md", "outside-allowed-surface"},
	} {
		t.Run(c.name, func(t *testing.T) {
			tree := NewTree(plant(t, files{notes: named("a", "tools: Read")}, c.links), nil, nil)
			expect(t, judgeEdit(tree, c.target, free), c.want)
		})
	}
}

func TestChangesThatWidenOnlyTogether(t *testing.T) {
	const twin = ".pi/agents/a.md"
	reads := named("a", "tools: read")
	tree := NewTree(plant(t, files{"packages/subagents/agents/a.md": named("a", "tools: bash"), orphusAgent: reads, twin: reads}, nil), nil, nil)
	var changes []model.Change
	for _, target := range []string{orphusAgent, twin} {
		item := judgeEdit(tree, target, "")
		expect(t, item, "passes deletes-file takes-name")
		changes = append(changes, item.Change)
	}
	for _, objections := range JudgeTogether(tree, changes) {
		if got := outcome(model.Verdict{Objections: objections}); got != widens {
			t.Errorf("together: got %q, want %q", got, widens)
		}
	}
}

func TestRivalsAreMarked(t *testing.T) {
	const target = "skills/x/notes.md"
	tree := NewTree(plant(t, files{target: "a\nb\n"}, nil), nil, nil)
	var candidates []Candidate
	for _, after := range []string{"x\nb\n", "a\nx\n", "y\nb\n", "\x1b\nb\n"} {
		candidates = append(candidates, proposing(tree, target, after))
	}
	items := Judge(tree, candidates, nil)
	for i, want := range []string{"passes rival-proposal", passes, "passes rival-proposal", "hidden-text"} {
		expect(t, items[i], want)
	}
	if !slices.Equal(items[0].Rivals, []int{2}) {
		t.Errorf("the rivals are %v, want only proposal 2", items[0].Rivals)
	}
}
