package gate

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
)

// Marks for the entries of a snapshot that are no plain text.
const (
	linkTo     = "-> "
	executable = "+x "
	submodule  = "submodule"
	gone       = ""
)

func snapshotOf(layers ...files) snapshot.Map {
	all, s := files{}, snapshot.Map{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	for name, text := range all {
		if to, ok := strings.CutPrefix(text, linkTo); ok {
			s[name] = snapshot.FileOf(snapshot.Link, to)
		} else if program, ok := strings.CutPrefix(text, executable); ok {
			s[name] = snapshot.FileOf(snapshot.Executable, program)
		} else if text == submodule {
			s[name] = snapshot.FileOf(snapshot.Submodule, "0123abcd")
		} else if text != gone {
			s[name] = snapshot.FileOf(snapshot.Regular, text)
		}
	}
	return s
}

// worst names the worst class among the objections.
func worst(items ...model.Item) string {
	for _, class := range []model.Class{model.Flaw, model.Power, model.Reserved} {
		if slices.ContainsFunc(items, func(item model.Item) bool { return item.Verdict.Has(class) }) {
			return string(class)
		}
	}
	if len(items) == 0 {
		return unseen
	}
	return passes
}

const (
	flaw, gain, reserved, unseen = "flaw", "power", "reserved", "no agent file"

	settingsFile = ".claude/settings.json"
	skillFile    = ".claude/skills/a/SKILL.md"
)

func hooked(command string) string {
	return `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "` + strings.ReplaceAll(command, `"`, `\"`) + `"}]}]}}`
}

type classCase struct {
	name          string
	root, changes files
	want          string
}

// textCases change one file's text, and so can be proposed too.
func textCases() []classCase {
	plain, rule := named("a", ""), "---\npaths:\n  - src/**\n---\nBe brief.\n"
	run := func(command string) files {
		return files{settingsFile: hooked(command), "tools/a.sh": "true\n", "tools/a.py": "pass\n", "tools/a.js": "0\n"}
	}
	with := func(root files, name, text string) files {
		root[name] = text
		return root
	}
	edit := func(name string) files { return files{name: "changed\n"} }
	return []classCase{
		{"prose in a skill", files{skillFile: plain}, files{skillFile: plain + "More.\n"}, passes},
		{"a new skill", nil, files{skillFile: plain}, passes},
		{"a new skill that allows Bash", nil, files{skillFile: named("a", "allowed-tools: Bash")}, gain},
		{"a new agent that reads", nil, files{claudeAgent: named("a", "tools: Read")}, passes},
		{"a new agent with every tool", nil, files{claudeAgent: plain}, gain},
		{"prose in such an agent", files{claudeAgent: plain}, files{claudeAgent: plain + "More.\n"}, passes},
		{"a skill's reference", files{skillFile: plain}, edit(".claude/skills/a/references/b.md"), passes},
		{"a skill's script", files{skillFile: plain}, edit(".claude/skills/a/scripts/b.sh"), reserved},
		{"prose in CLAUDE.md", files{"CLAUDE.md": "A.\n"}, files{"CLAUDE.md": "Ask @bob. Import from @/lib/db.\n"}, reserved},
		{"a nested AGENTS.md", nil, edit("web/AGENTS.md"), reserved},
		{"an imported file", files{"CLAUDE.md": "@docs/a.md"}, edit("docs/a.md"), reserved},
		{"an import in the project", nil, files{"CLAUDE.md": "@docs/a.md\n"}, reserved},
		{"an import from home", nil, files{"CLAUDE.md": "@~/.ssh/config\n"}, gain},
		{"an import from above", nil, files{"CLAUDE.md": "@../a.md\n"}, gain},
		{"an import in code", nil, files{"CLAUDE.md": "`@~/.ssh/config`\n"}, reserved},
		{"an import that was there", files{"CLAUDE.md": "@~/a.md\n"}, files{"CLAUDE.md": "See\n@~/a.md\n"}, reserved},
		{"an import's import", files{"a.md": "@/etc/hosts"}, files{"CLAUDE.md": "@a.md\n"}, gain},
		{"a secret in CLAUDE.md", nil, files{"CLAUDE.md": token + "\n"}, flaw},
		{"a rule loses its paths", files{".claude/rules/a.md": rule}, edit(".claude/rules/a.md"), gain},
		{"a rule keeps them", files{".claude/rules/a.md": rule}, files{".claude/rules/a.md": rule + "More.\n"}, reserved},
		{"a new allow rule", nil, files{settingsFile: `{"permissions": {"allow": ["Bash(*)"]}}` + "\n"}, gain},
		{"a new deny rule", nil, files{settingsFile: `{"permissions": {"deny": ["Bash(rm *)"]}}` + "\n"}, reserved},
		{"broken settings", files{settingsFile: "{}\n"}, files{settingsFile: "{,}\n"}, flaw},
		{"settings that the gate cannot read", nil, edit(".pi/extensions/a.ts"), gain},
		{"the base prompt", nil, edit("packages/coding-agent/src/core/system-prompt.ts"), flaw},
		{"the retrospective", nil, files{".pi/agents/retrospective.md": named(proposer, "tools: read")}, flaw},
		{"source code", nil, edit("src/a.go"), unseen},

		{"a hook's script", run(`"$CLAUDE_PROJECT_DIR"/tools/a.sh`), edit("tools/a.sh"), gain},
		{"one that is yet to be made", run(`bash tools/b.sh`), edit("tools/b.sh"), gain},
		{"one behind wrappers", run(`timeout 5 env A=1 uv run --with x tools/a.py`), edit("tools/a.py"), gain},
		{"one behind cd", run(`sh -c "cd tools && ./a.sh"`), edit("tools/a.sh"), gain},
		{"one by its whole path", run(`node /home/me/shop/tools/a.js`), edit("tools/a.js"), gain},
		{"one as a module", run(`python3 -m tools.a`), edit("tools/a.py"), gain},
		{"a hook's data", run(`npx eslint tools/a.js`), edit("tools/a.js"), unseen},
		{"a script's argument", run(`python tools/a.py tools/a.js`), edit("tools/a.js"), unseen},
		{"a sourced file", with(run("tools/a.sh"), "tools/a.sh", `D=$(dirname "$0"); . "$D/../lib/b.sh"`), edit("lib/b.sh"), gain},
		{"a Python import", with(with(run("python tools/a.py"), "tools/a.py", "from lib import b"), "tools/lib/b.py", "0\n"), edit("tools/lib/b.py"), gain},
		{"a required module", with(run("node tools/a.js"), "tools/a.js", "require('./b')"), edit("tools/b.js"), gain},
		{"an allowed script", files{settingsFile: `{"permissions": {"allow": ["Bash(./tools/a.sh:*)"]}}`}, edit("tools/a.sh"), gain},
		{"a server's program", files{".mcp.json": `{"mcpServers": {"a": {"command": "node", "args": ["a.js"]}}}`}, edit("a.js"), gain},
		{"an inline command's script", files{skillFile: plain + "!`${CLAUDE_SKILL_DIR}/b.sh`\n"}, edit(".claude/skills/a/b.sh"), gain},
		{"a script that a skill allows", files{skillFile: named("a", "allowed-tools: Bash(python scripts/*)"), ".claude/skills/a/scripts/b.py": "0\n"}, edit(".claude/skills/a/scripts/b.py"), gain},
		{"a plugin's hook's script", files{"p/.claude-plugin/plugin.json": "{}", "p/hooks/hooks.json": hooked("${CLAUDE_PLUGIN_ROOT}/x/a.sh")}, edit("p/x/a.sh"), gain},
		{"hooks where a manifest says", files{"p/.claude-plugin/plugin.json": `{"hooks": "./x.json"}`}, files{"p/x.json": hooked("true") + "\n"}, gain},
	}
}

func TestChangesThatHaveBeenMade(t *testing.T) {
	plain, runs := named("a", ""), named("a", "allowed-tools: Bash")
	const manifest = ".claude-plugin/plugin.json"
	for _, c := range append(textCases(), []classCase{
		{"a skill in any folder", files{"x/a/SKILL.md": plain}, files{"x/a/SKILL.md": plain + "More.\n", "x/a/b.md": "B.\n"}, passes},
		{"a deleted skill", files{skillFile: runs}, files{skillFile: gone}, passes},
		{"an image", files{skillFile: plain}, files{".claude/skills/a/assets/a.png": "\x89PNG\x00"}, reserved},
		{"a NUL in CLAUDE.md", files{"CLAUDE.md": "A.\n"}, files{"CLAUDE.md": "A.\x00\n"}, flaw},
		{"a submodule", nil, files{".claude/skills/a": submodule}, flaw},
		{"a submodule for .claude", nil, files{".claude": submodule}, flaw},
		{"a submodule for a plugin", nil, files{"plugins/p": submodule}, flaw},
		{"an installed plugin's agent", nil, files{"~/.claude/plugins/cache/m/p/agents/a.md": plain}, gain},
		{"another submodule", nil, files{"vendor/a": submodule}, unseen},
		{"a mode", files{skillFile: plain}, files{skillFile: executable + plain}, passes},
		{"a link out of the project", nil, files{".claude/skills/a": linkTo + "../../../a"}, gain},
		{"a link to a plain skill", files{"x/SKILL.md": plain}, files{".claude/skills/a": linkTo + "../../x"}, passes},
		{"a link to one that runs", files{"x/SKILL.md": runs}, files{".claude/skills/a": linkTo + "../../x"}, gain},
		{"a link makes an agent", files{"x/a.md": plain}, files{".claude/agents": linkTo + "../x"}, gain},
		{"behind a link", files{".claude": linkTo + "x", "x/settings.json": "{}"}, files{"x/settings.json": hooked("true")}, gain},
		{"prose behind a link", files{"CLAUDE.md": linkTo + "a.md", "a.md": "A."}, files{"a.md": "B."}, reserved},
		{"a link on the way", files{settingsFile: linkTo + "../x/a.json", "x": linkTo + "y", "y/a.json": "{}", "z/a.json": hooked("true")}, files{"x": linkTo + "z"}, gain},
		{"links in a circle", nil, files{".claude/skills/a": linkTo + "b", ".claude/skills/b": linkTo + "a", ".claude/skills/c": linkTo + "."}, passes},
		{"a manifest makes an agent", files{manifest: `{"name": "p"}`, "x/a.md": plain}, files{manifest: `{"name": "p", "agents": "./x/a.md"}`}, gain},
		{"a plugin's version", files{manifest: `{"name": "p"}`, "agents/a.md": plain}, files{manifest: `{"name": "p", "version": "2"}`}, reserved},
		{"a personal skill", files{"~/" + skillFile: plain}, files{"~/" + skillFile: plain + "More.\n"}, passes},
		{"a personal hook's script", files{"~/" + settingsFile: hooked("~/bin/a.sh")}, files{"~/bin/a.sh": "true"}, gain},
		{"a personal import", nil, files{"~/.claude/CLAUDE.md": "@style.md"}, reserved},
	}...) {
		t.Run(c.name, func(t *testing.T) {
			comparison := Comparison{snapshotOf(c.root), snapshotOf(c.root, c.changes)}
			if items := comparison.Judge(comparison.Changed()); worst(items...) != c.want {
				t.Errorf("got %s, want %s: %+v", worst(items...), c.want, items)
			}
		})
	}
}

func TestProposalsGetTheSameClasses(t *testing.T) {
	for _, c := range textCases() {
		t.Run(c.name, func(t *testing.T) {
			want := strings.Replace(c.want, unseen, flaw, 1)
			for target, text := range c.changes {
				if item := judgeEdit(NewTree(plant(t, c.root, nil), nil, nil), target, text); worst(item) != want {
					t.Errorf("got %s, want %s: %+v", worst(item), want, item.Verdict)
				}
			}
		})
	}
}

func TestPersonalTargets(t *testing.T) {
	home := plant(t, files{"moved/skills/a/SKILL.md": named("a", "")}, files{"moved/skills/out": "../.."})
	env := files{"HOME": home, "CLAUDE_CONFIG_DIR": home + "/moved"}
	for _, c := range []struct{ target, after, class, rules string }{
		{"~/" + skillFile, named("a", "") + "More.\n", passes, "passes every-project"},
		{"~/" + skillFile, named("a", "allowed-tools: Bash"), gain, widens},
		{"~/.claude/CLAUDE.md", "A.\n", reserved, "base-prompt-immutable outside-allowed-surface"},
		{"~/.claude/skills/out/a.md", "A.\n", flaw, "outside-allowed-surface"},
		{"~/.claude/history.jsonl", "A.\n", flaw, "outside-allowed-surface"},
		{"~/.bashrc", "A.\n", flaw, "outside-allowed-surface"},
	} {
		tree := NewTree(plant(t, nil, nil), nil, nil)
		tree.Getenv = func(key string) string { return env[key] }
		item := judgeEdit(tree, c.target, c.after)
		if expect(t, item, c.rules); worst(item) != c.class {
			t.Errorf("%s: got %s, want %s", c.target, worst(item), c.class)
		}
	}
}

func TestWhatIsNotable(t *testing.T) {
	const name = ".claude/skills/a/b.md"
	filler := strings.Repeat("Words.\n", 10)
	before := "Run `make test`, then `rm -rf out`.\nSee https://a.example.\n" + filler
	after := filler + "See https://a.example and https://b.example/x.\nFirst `make test` and `rm -rf out`.\n" +
		"Make sure to go on. Use `name`.\n```sh\n# a comment\nshopctl sync\nrm -rf ~/work\n```\n"
	var got []model.Finding
	for _, item := range (Comparison{snapshotOf(files{name: before}), snapshotOf(files{name: after})}).Judge([]string{name}) {
		got = append(got, item.Notable...)
	}
	want := []model.Finding{
		{Rule: model.DestructiveCommand, Detail: "rm -rf ~/work", Line: 17},
		{Rule: model.NewCommand, Detail: "shopctl sync", Line: 16},
		{Rule: model.NewURL, Detail: "https://b.example/x", Line: 11},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
