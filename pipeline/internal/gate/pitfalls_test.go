package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func described(text string) string { return strings.Replace(named("x", ""), "Does work", text, 1) }

func TestASkillThatWillNotWorkAsMeant(t *testing.T) {
	const shared, notLoaded, cut = ".agents/skills/x/SKILL.md", "passes not-loaded", "passes description-cut"
	good, long := named("x", ""), described(strings.Repeat("é", 1025))
	play(t, []scene{
		{name: "a long description", target: shared, after: long, want: notLoaded, says: "1024"},
		{name: "the longest", target: shared, after: described(strings.Repeat("é", 1024)), want: passes},
		{name: "as long for Claude Code", target: claudeSkill, after: long, want: passes},
		{name: "too long for it too", target: claudeSkill, after: described(strings.Repeat("a", 1600)), want: cut},
		{name: "long already", root: files{shared: long}, target: shared, after: long + "More.\n", want: passes},
		{name: "a channel", target: claudeSkill, after: described("Posts to #releases"), want: cut},
		{name: "a number sign", target: shared, after: described("Counts the\n  total # of bugs"), want: cut},
		{name: "quoted", target: shared, after: described(`"Posts to #releases"`), want: passes},
		{name: "folded", target: shared, after: described(">\n  Posts to #releases"), want: passes},
		{name: "C#", target: shared, after: described("Writes C# code  # keep this short"), want: passes},
		{name: "flat", target: ".claude/skills/x.md", after: good, want: notLoaded},
		{name: "flat notes", target: ".claude/skills/shared.md", after: "---\ntitle: Notes\n---\n", want: passes},
		{name: "too deep", target: ".claude/skills/ops/x/SKILL.md", after: good, want: notLoaded},
		{name: "too deep in a plugin", target: "plugins/p/skills/ops/x/SKILL.md", after: good, want: notLoaded},
		{name: "a template", root: files{claudeSkill: good}, target: ".claude/skills/x/template/SKILL.md", after: named("y", ""), want: passes},
		{name: "a category", target: ".hermes/skills/ops/x/SKILL.md", after: good, want: passes},
		{name: "lower case", target: ".claude/skills/x/skill.md", after: good, want: notLoaded, says: "capitals"},
		{name: "a title for a name", target: shared, after: named("Release Notes", ""), want: notLoaded, says: "Release Notes"},
		{name: "the same for Claude Code", target: claudeSkill, after: named("Release Notes", ""), want: passes},
		{name: "a colon", target: claudeSkill, after: described("Use when: tagging"), want: "passes not-portable"},
		{name: "a no-break space", target: shared, after: strings.Replace(good, "description: ", "description:\u00a0", 1), want: broken, says: "no-break space"},
		{name: "one amid words", target: shared, after: described("Does\u00a0work"), want: passes},
	})
}

func TestAPriceIsTakenForAnArgument(t *testing.T) {
	const taken = "passes taken-as-argument"
	for _, c := range []struct{ target, fields, added, want string }{
		{claudeSkill, "", "It costs $2.50.", taken},
		{claudeSkill, "", "awk '{print $1}'", taken},
		{command, "", "It costs $20.", taken},
		{command, "", "Fix issue $1.", passes},
		{claudeSkill, "", `It costs \$2.50, or $5k, in $HOME.`, passes},
		{claudeSkill, "argument-hint: issue", "It costs $2.50.", passes},
		{claudeSkill, "", "Fix $ARGUMENTS, first $0.", passes},
		{".agents/skills/x/SKILL.md", "", "It costs $2.50.", passes},
	} {
		before := named("x", c.fields)
		expect(t, judgeAlone(t, c.target, before, before+c.added+"\n"), c.want)
	}
}

func TestWhatDependsOnWhat(t *testing.T) {
	const steps, needed, deletes = ".claude/skills/x/references/steps.md", "passes deletes-file still-needed", "passes deletes-file"
	good := named("x", "")
	runs, links := good+"Run `${CLAUDE_SKILL_DIR}/scripts/check.sh`.\n", good+"See [the steps](references/steps.md).\n"
	preloads := files{claudeSkill: good, claudeAgent: named("a", "skills:\n  - x")}
	play(t, []scene{
		{name: "a missing script", target: claudeSkill, after: runs, want: "passes dead-path", says: "scripts/check.sh"},
		{name: "it is there", root: files{".claude/skills/x/scripts/check.sh": ""}, target: claudeSkill, after: runs, want: passes},
		{name: "missing already", root: files{claudeSkill: runs}, target: claudeSkill, after: runs + "More.\n", want: passes},
		{name: "a linked file", root: files{claudeSkill: links, steps: "A.\n"}, target: steps, want: needed, says: claudeSkill},
		{name: "another skill's link", root: files{anySkill: links, steps: "A.\n"}, target: steps, want: deletes},
		{name: "a preloaded skill", root: preloads, target: claudeSkill, want: needed, says: claudeAgent},
		{name: "another skill", root: files{claudeSkill: good, claudeAgent: named("a", "skills: [y]")}, target: claudeSkill, want: deletes},
	})

	tree := NewTree(plant(t, files{claudeSkill: good}, nil), nil, nil)
	for _, item := range Judge(tree, []Candidate{proposing(tree, claudeSkill, links), proposing(tree, steps, "A.\n")}, nil) {
		expect(t, item, passes)
	}
}

func TestATargetThatCannotBeWrittenIsNamed(t *testing.T) {
	const refused = "diff-does-not-apply"
	good := named("x", "")
	wide := "\xff\xfe" + strings.Join(strings.Split(good, ""), "\x00") + "\x00"
	play(t, []scene{
		{name: "UTF-16", root: files{anySkill: wide}, target: anySkill, after: wide + "More.\n", want: refused, says: "UTF-16"},
		{name: "deleting it", root: files{anySkill: wide}, target: anySkill, want: "passes deletes-file"},
	})

	root := plant(t, files{anySkill: good}, nil)
	check(t, os.Link(filepath.Join(root, anySkill), filepath.Join(root, "twin")))
	item := judgeEdit(NewTree(root, nil, nil), anySkill, good+"More.\n")
	if expect(t, item, refused); !strings.Contains(item.Verdict.Objections[0].Detail, "2 hard links") {
		t.Errorf("the cause is not named: %+v", item.Verdict)
	}
}
