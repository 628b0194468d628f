package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// scene is a change to one file of a root, judged for a user who has the files in home.
type scene struct {
	name              string
	root, links, home files
	target, after     string
	// want is the outcome, and says is part of what the verdict says.
	want, says string
}

func play(t *testing.T, scenes []scene) {
	t.Helper()
	for _, s := range scenes {
		t.Run(s.name, func(t *testing.T) {
			tree, env := NewTree(plant(t, s.root, s.links), nil, nil), files{"HOME": plant(t, s.home, nil)}
			tree.Getenv = func(name string) string { return env[name] }
			item := judgeEdit(tree, s.target, s.after)
			expect(t, item, s.want)
			var said []string
			for _, f := range append(item.Verdict.Objections, item.Verdict.Warnings...) {
				said = append(said, f.Detail)
			}
			if !strings.Contains(strings.Join(said, "\n"), s.says) {
				t.Errorf("%q does not say %q", said, s.says)
			}
		})
	}
}

func TestOnlyAReferenceThatLeavesTheProjectWidens(t *testing.T) {
	before := named("x", "") + "Style: @~/style.md\n"
	var scenes []scene
	for added, want := range map[string]string{
		"See @/abs/private.txt.":                     widens,
		"@~/.ssh/config#L1-9":                        widens,
		"See\u00a0@../beside.txt":                    widens,
		`See @"/abs/two words.txt"`:                  widens,
		"See @docs/../../beside.txt":                 widens,
		`See @"a @/abs/private.txt b"`:               widens,
		"See @out/beside.txt":                        widens,
		"```\ncat @/abs/private.txt\n```":            widens,
		"See @${CLAUDE_SKILL_DIR}/../../../../notes": widens,
		"See $ARGUMENTS@/dev/null":                   widens,

		"Again: @~/style.md":                             passes,
		"See @docs/release.md and @./README.md.":         passes,
		"Ask @alice or ops@example.org.":                 passes,
		"Install @types/node and @scope/pkg@1.2.":        passes,
		"Import `@/lib/utils` or \"@/ui\"; @/ is src.":   passes,
		"Review @$ARGUMENTS and @$1/no-such-file.md now": passes,
	} {
		for _, target := range []string{claudeSkill, command} {
			root, links := files{target: before}, files{"out": ".."}
			scenes = append(scenes, scene{name: added, root: root, links: links, target: target, after: before + added + "\n", want: want})
		}
	}
	play(t, scenes)
}

func TestAPluginsFilesAreJudgedAsWhatTheyAre(t *testing.T) {
	const manifest, runs = ".claude/skills/p/.claude-plugin/plugin.json", "Now: !`id`\n"
	plugin := files{manifest: `{"name": "p", "commands": ["./more"], "agents": "./crew/a.md"}`}
	play(t, []scene{
		{name: "a command", root: plugin, target: ".claude/skills/p/commands/c.md", after: runs, want: widens},
		{name: "an agent", root: plugin, target: ".claude/skills/p/agents/a.md", after: "Work.\n", want: widens},
		{name: "a listed command", root: plugin, target: ".claude/skills/p/more/c.md", after: runs, want: widens},
		{name: "a listed agent", root: plugin, target: ".claude/skills/p/crew/a.md", after: named("a", ""), want: widens},
		{name: "an agent that reads", root: plugin, target: ".claude/skills/p/agents/a.md", after: named("a", "tools: Read"), want: warnsRead},
		{name: "a skill", root: plugin, target: ".claude/skills/p/skills/s/SKILL.md", after: named("s", ""), want: passes},
		{name: "a reference", root: plugin, target: ".claude/skills/p/references/c.md", after: runs, want: passes},
		{name: "no plugin", target: ".claude/skills/p/agents/a.md", after: runs, want: passes},
	})

	tree := NewTree(plant(t, files{".claude-plugin/plugin.json": "{}"}, nil), []string{"agents", "commands"}, nil)
	expect(t, judgeEdit(tree, "commands/c.md", runs), widens)
	expect(t, judgeEdit(tree, "agents/a.md", named("a", "tools: Bash")), widens)
	expect(t, judgeEdit(tree, "commands/skill.md", "Fix it.\n"), passes)
}

func TestWhatOrphusTakesForAnAgent(t *testing.T) {
	const notes, skill = ".agents/skills/x/references/h.md", ".agents/skills/x/SKILL.md"
	play(t, []scene{
		{name: "notes with a shell", target: notes, after: named("h", "tools: bash"), want: widens},
		{name: "notes with the default tools", root: files{notes: "Words.\n"}, target: notes, after: named("h", ""), want: widens},
		{name: "notes with a title", target: notes, after: "---\ntitle: H\nweight: 1\ndescription: Help\n---\n", want: passes},
		{name: "notes again", root: files{notes: named("h", "")}, target: notes, after: "Words.\n", want: passes},
		{name: "more words", root: files{notes: named("h", "")}, target: notes, after: named("h", "") + "More.\n", want: passes},
		{name: "a skill that writes a file", target: skill, after: named("x", "output: /tmp/a"), want: widens},
	})
}

func TestImportsAreStandingInstructions(t *testing.T) {
	const notes, standing = "skills/x/notes.md", "base-prompt-immutable"
	play(t, []scene{
		{name: "imported", root: files{"CLAUDE.md": "@" + notes}, target: notes, after: "A.\n", want: standing, says: "CLAUDE.md imports"},
		{name: "at two hops", root: files{"CLAUDE.md": "@a.md", "a.md": "@" + notes}, target: notes, after: "A.\n", want: standing},
		{name: "only quoted", root: files{"CLAUDE.md": "`@" + notes + "`"}, target: notes, after: "A.\n", want: passes},
	})
}

func TestPersonalDefinitions(t *testing.T) {
	const takes, deletes = "passes takes-name", "passes deletes-file takes-name"
	const shared, ownAgent = ".agents/skills/x/SKILL.md", ".claude/agents/team/rev.md"
	reads, runs := named("rev", "tools: Read"), named("rev", "tools: Read, Bash")
	plain, granted := named("x", ""), named("x", "allowed-tools: Bash")
	strong := files{ownAgent: runs}
	play(t, []scene{
		{name: "deleting uncovers", root: files{claudeAgent: reads}, home: strong, target: claudeAgent, want: widens, says: ownAgent},
		{name: "renaming uncovers", root: files{claudeAgent: reads}, home: strong, target: claudeAgent, after: named("b", "tools: Read"), want: widens},
		{name: "a weaker one", root: files{claudeAgent: runs}, home: files{ownAgent: reads}, target: claudeAgent, want: deletes},
		{name: "an edit", root: files{claudeAgent: reads}, home: strong, target: claudeAgent, after: reads + "More.\n", want: passes},
		{name: "hiding", home: strong, target: claudeAgent, after: reads, want: warnsRead + " takes-name", says: ownAgent},
		{name: "hiding excuses nothing", home: strong, target: claudeAgent, after: runs, want: widens},
		{
			name: "Orphus", root: files{orphusAgent: named("rev", "tools: read")}, home: files{".pi/agent/agents/r.md": named("rev", "")},
			target: orphusAgent, want: widens,
		},
		{name: "uncovering a skill", root: files{shared: plain}, home: files{".hermes/skills/ops/x/SKILL.md": granted}, target: shared, want: widens},
		{name: "uncovering its equal", root: files{shared: plain}, home: files{shared: plain}, target: shared, want: deletes},
		{name: "hiding a skill", home: files{".codex/skills/x/SKILL.md": granted}, target: shared, after: plain, want: takes},
		{name: "a skill that was hidden", root: files{claudeSkill: plain}, home: files{claudeSkill: granted}, target: claudeSkill, want: "passes deletes-file"},
		{
			name: "one that Cursor may uncover", root: files{claudeSkill: plain},
			home: files{claudeSkill: granted, ".cursor/cli-config.json": "{}"}, target: claudeSkill, want: widens,
		},
		{name: "uncovering Gemini's", root: files{shared: plain, ".gemini/skills/x/SKILL.md": granted}, target: shared, want: widens},
		{name: "hidden by Copilot's", root: files{".github/skills/x/SKILL.md": plain}, target: shared, after: plain, want: takes},
		{
			name: "hidden by OpenCode's", home: files{".config/opencode/skills/x/SKILL.md": plain},
			target: shared, after: plain, want: takes, says: "already answers",
		},
		{name: "a skill that will be", home: files{claudeSkill: granted}, target: claudeSkill, after: plain, want: takes, says: "already answers"},
		{name: "uncovering a command", root: files{claudeSkill: plain}, home: files{command: granted}, target: claudeSkill, want: widens},
	})

	root, moved := plant(t, files{claudeAgent: reads, "skills/x/a.md": reads}, nil), plant(t, files{"agents/rev.md": runs}, nil)
	check(t, os.Symlink(filepath.Join(root, "skills/x/a.md"), filepath.Join(moved, "agents/linked.md")))
	tree := NewTree(root, nil, nil)
	tree.Getenv = func(name string) string { return files{"CLAUDE_CONFIG_DIR": moved}[name] }
	expect(t, judgeEdit(tree, claudeAgent, ""), widens)
	expect(t, judgeEdit(tree, "skills/x/a.md", runs), widens)
}

func TestProseIsACommandWhereHermesRunsIt(t *testing.T) {
	after := named("x", "") + "Use `a!` rm notes `b`.\n"
	play(t, []scene{
		{name: "on", home: files{".hermes/config.yaml": "skills:\n  inline_shell: true\n"}, target: anySkill, after: after, want: widens},
		{name: "in a profile", home: files{".hermes/profiles/w/config.yaml": "skills: {inline_shell: yes}"}, target: anySkill, after: after, want: widens},
		{name: "off", home: files{".hermes/config.yaml": "skills:\n  inline_shell: false\n"}, target: anySkill, after: after, want: passes},
	})
}
