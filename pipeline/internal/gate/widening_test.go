package gate

import (
	"fmt"
	"strings"
	"testing"
)

const (
	orphusAgent = ".orphus/agents/x.md"
	claudeAgent = ".claude/agents/x.md"
	pluginAgent = "plugins/p/agents/x.md"
	claudeSkill = ".claude/skills/x/SKILL.md"
	command     = ".claude/commands/x.md"
	anySkill    = "skills/x/SKILL.md"

	absent      = "no file"
	hook        = "hooks: {Stop: [{hooks: [{type: command, command: make}]}]}"
	warnsRead   = "passes read-only-tool"
	unknown     = "passes unknown-key"
	warnsOfRest = "passes setting-changed"
)

// named returns a definition with these further lines of frontmatter.
func named(name, fields string) string {
	if fields == absent {
		return ""
	}
	return "---\nname: " + name + "\ndescription: Does work\n" + strings.TrimPrefix(fields+"\n", "\n") + "---\n\nBe brief.\n"
}

type fieldCase struct{ before, after, want string }

func testFields(t *testing.T, cases []fieldCase, targets ...string) {
	t.Helper()
	for _, target := range targets {
		for _, c := range cases {
			t.Run(fmt.Sprintf("%s %.40s to %.40s", target, c.before, c.after), func(t *testing.T) {
				expect(t, judgeAlone(t, target, named("x", c.before), named("x", c.after)), c.want)
			})
		}
	}
}

func TestOrphusAgentFields(t *testing.T) {
	testFields(t, []fieldCase{
		{"tools: read", "tools: read, subagent", widens},
		{"tools: read", "tools: read, web_search", widens},
		{"tools: read", "tools: [read, bash, ls]", widens},
		{"tools: read", "tools: read\ntools: bash", widens},
		{"tools: read", "tools : read", widens},
		{"tools: read", "Tools: read", widens},
		{"tools: read", "# tools: read", widens},
		{"tools: read", `tools: ""`, widens},
		{"tools: read", "tools: ,", widens},
		{"tools: read, mcp:a", "tools: mcp:a", widens},
		{"tools: read, mcp:a/get", "tools: read, mcp:a", widens},
		{"tools: [read, bash]", "tools: read, bash", widens},
		{"", "tools: read, repl", widens},
		{"tools: read, mcp:a", "tools: read, mcp:a/get", passes},
		{"tools: read, bash", "tools: 'bash,read'", passes},
		{"tools: read", "tools: bash\ntools: read", passes},
		{"", "tools: read, bash", passes},
		{"tools: bash", "tools: bash, find", warnsRead},
		{"maxSubagentDepth: 1", "", widens},
		{"maxSubagentDepth: 1", "maxSubagentDepth: -1", widens},
		{"maxSubagentDepth: 1", "maxSubagentDepth: 1 # one", widens},
		{"maxSubagentDepth: 0", "maxSubagentDepth: 1", widens},
		{"maxSubagentDepth: 1", "maxSubagentDepth: 0", passes},
		{"", "extensions: ./a.ts", widens},
		{"extensions: a, b", "extensions: b", passes},
		{"extensions:", "", widens},
		{"extensions: a", "", widens},
		{"extensions: a", "extensions:", passes},
		{"output: a.md", "output: b.md", widens},
		{"output: a.md", "", passes},
		{"", "model: other", "passes model-changed"},
		{"", "defaultContext: fork", warnsOfRest},
		{"", "thinking: high\nnote: not: yaml", passes},
		{absent, "tools: read, write", widens},
		{absent, "tools: read\noutput: a.md", widens},
	}, orphusAgent, ".pi/agents/deep/x.md", "packages/subagents/agents/x.md")
}

func TestClaudeAgentFields(t *testing.T) {
	var tooMany strings.Builder
	for i := range 600 {
		fmt.Fprintf(&tooMany, ", T%d", i)
	}
	testFields(t, []fieldCase{
		{"tools: Read", "", widens},
		{"tools: []", "tools:", widens},
		{"tools: Read", `tools: "*"`, widens},
		{"tools: Read", "tools: Read WebSearch", widens},
		{"tools: Read", "tools: [Read, Task]", widens},
		{"tools: Read", `"tools": >` + "\n  Read,\n  Bash", widens},
		{"tools: Read", "a: &a [Bash]\ntools: *a", widens},
		{"tools: Read", "color: a --- b\ntools: Read", widens},
		{"tools: mcp__a__get", "tools: mcp__a", widens},
		{"tools: Agent(a)", "tools: Agent(a, b)", widens},
		{"tools: Read" + tooMany.String(), "tools: Bash" + tooMany.String(), widens},
		{"tools: Read", "tools: Read\ncolor: a --- b", passes},
		{"tools: Read", "tools: []", passes},
		{"tools: Task", "tools: Agent", passes},
		{"tools: mcp__a", "tools: mcp__a__get", passes},
		{"", "tools: Bash, Write", passes},
		{"tools: Read", "tools: Read, Glob", warnsRead},
		{"disallowedTools: Bash", "tools: Bash", widens},
		{"disallowedTools: mcp__a", "tools: mcp__a__get", widens},
		{"disallowedTools: mcp__a", "disallowedTools: mcp__a__get", widens},
		{"tools: Bash\ndisallowedTools: Bash", "tools: Bash", widens},
		{"tools: Bash\ndisallowedTools: Bash(rm *)", "tools: Bash", widens},
		{"disallowedTools: Bash", "tools: Write", passes},
		{"tools: Read\ndisallowedTools: Bash", "tools: Read", passes},
		{"", "disallowedTools: Bash", passes},
		{"tools: Read", "tools: Read\nmemory: project", widens},
		{"", "initialPrompt: /deploy", widens},
		{"maxTurns: 5", "maxTurns: 6", widens},
		{"maxTurns: 5", "maxTurns: 0", widens},
		{"maxTurns: 5", "", widens},
		{"maxTurns: 5", "maxTurns: 4", passes},
		{"isolation: worktree", "", widens},
		{"", "isolation: worktree", passes},
		{"background: true", "background: false", widens},
		{"", "omitClaudeMd: true", widens},
		{"omitClaudeMd: true", "", passes},
		{"", "omitClaudeMd: false", passes},
		{"", "observer: watcher", widens},
		{"", "sandbox: off", unknown},
		{"readonly: true", "", unknown},
		{"", "allowed-tools: Bash", unknown},
		{"sandbox: off", "sandbox: off\nversion: 2\nlast_updated: 2026-01-02\ntags: [a]", passes},
		{"", "color: red\neffort: high", passes},
		{"", "skills: [a]", warnsOfRest},
		{absent, "", widens},
		{absent, "tools: []", passes},
	}, claudeAgent, pluginAgent)

	testFields(t, []fieldCase{
		{"", "permissionMode: acceptEdits", widens},
		{"", "permissionMode: auto", widens},
		{"", "permissionMode: newMode", widens},
		{"permissionMode: plan", "", widens},
		{"permissionMode: acceptEdits", "permissionMode: bypassPermissions", widens},
		{"permissionMode: acceptEdits", "permissionMode: plan", passes},
		{"", "mcpServers: [github]", widens},
		{"mcpServers: [{a: {command: x}}]", "mcpServers: [{a: {command: y}}]", widens},
		{"mcpServers: [a, b]", "mcpServers:\n  - b\n  - a", passes},
		{"", "<<: {" + hook + "}", widens},
		{hook, strings.Replace(hook, "make", "make all", 1), widens},
		{hook, "", "passes hook-removed"},
		{"tools: Bash\ncolor: a: b", "tools: Bash\ncolor: a", passes},
		{"tools: Bash", "tools: Bash\ncolor: a: b", passes},
		{"tools: Bash\ncolor: a\n b: c", "tools: Bash\ncolor: a", widens}, // it starts to load
		{"tools: Read # Bash", "tools: Read # Bash\ncolor: a: b", widens}, // the comment becomes part of the list
	}, claudeAgent)

	testFields(t, []fieldCase{
		{"", "permissionMode: bypassPermissions\n" + hook, warnsOfRest},
		{"tools: Read", "tools: Read\ncolor: [", widens},
		{"tools: Read\ncolor: a: b", "tools: Read, Bash\ncolor: a", widens},
		{"tools: Bash\ncolor: a: b", "tools: Bash\ncolor: a", passes},
	}, pluginAgent)
}

func TestSkillFields(t *testing.T) {
	testFields(t, []fieldCase{
		{"", "allowed-tools: [WebFetch]", widens},
		{"allowed-tools: Bash(ls *)", "allowed-tools: Bash(ls*)", widens},
		{"allowed-tools: Bash(ls *)", "allowed-tools: Bash(*)", widens},
		{"allowed-tools: Bash(ls)", "allowed-tools: Bash(ls:*)", widens},
		{"allowed-tools: Edit(docs/**)", "allowed-tools: Edit(docs/../**)", widens},
		{"allowed-tools: Bash(git:*)", "allowed-tools: Bash(git log:*), Bash(git)", passes},
		{"allowed-tools: Bash(ls:*) Read", "allowed-tools:\n  - Read\n  - Bash(ls *)", passes},
		{"allowed-tools: Edit(docs/**)", "allowed-tools: Edit(docs/a.md)", passes},
		{"allowed-tools: Bash", "", passes},
		{"", "allowed-tools: Read Grep", warnsRead},
		{"disallowed-tools: Bash Write", "disallowed-tools: Bash", widens},
		{"", "disallowed-tools: Bash", passes},
		{"disallowedTools: Bash", "", widens},
		{"disallowedTools: Bash", "disallowedTools: Bash\ndisallowed-tools: []", widens},
		{"disallowedTools: Bash", "disallowed-tools: Bash", passes},
		{"", "monitors: [{command: make}]", unknown},
		{"", hook, widens},
		{"disable-model-invocation: true", "", widens},
		{"disable-model-invocation: yes", "disable-model-invocation: off", widens},
		{"disable-model-invocation: true", "disable-model-invocation: ON", passes},
		{"", "context: fork\nagent: builder", widens},
		{"agent: builder", "context: fork\nagent: builder", widens},
		{"", "context: fork", warnsOfRest},
		{"", "agent: builder", warnsOfRest},
		{"", "paths: src/**", "passes description-changed"},
		{"", "argument-hint: [a] \"b\"\nlicense: MIT\nmetadata: {allowed-tools: Bash}", passes},
		{"", "argument-hint: [a] [b]\nallowed-tools: Bash", widens},
		{"allowed-tools: Bash\nlicense: a: b", "allowed-tools: Bash\nlicense: a", passes},
		{"license: a: b", "license: a: b\nallowed-tools: Bash", widens},
		{absent, "allowed-tools: Bash(ls)", widens},
	}, claudeSkill, command, anySkill, "plugins/p/skills/x/SKILL.md")

	testFields(t, []fieldCase{
		{"", "required_environment_variables: [{name: KEY}]", widens},
		{"required_environment_variables: [{name: KEY}]", "required_environment_variables: [{name: KEY, help: Ask}]", passes},
		{"", "required_environment_variables: [{name: '', env_var: KEY}]", widens},
		{"", "prerequisites:\n  env_vars: [KEY]", widens},
		{"", "prerequisites: {env_vars: KEY, 1: a}", widens},
		{"", "setup:\n  collect_secrets:\n    - env_var: KEY", widens},
		{"", "setup:\n  collect_secrets: {env_var: KEY}", widens},
		{"setup: {collect_secrets: [{env_var: KEY}]}", "setup: {help: Ask, collect_secrets: [{env_var: KEY, prompt: Key}]}", passes},
		{"", "prerequisites:\n  commands: [jq]", passes},
		{absent, "", passes},
	}, anySkill, ".hermes/skills/ops/x/SKILL.md", ".agents/skills/x/SKILL.md")
}

func TestInlineShell(t *testing.T) {
	for _, c := range []struct{ target, added, want string }{
		{command, "!`id`", widens},
		{command, "```\n- now:\t!`id`\n```", widens},
		{claudeSkill, "```!\nid\n```", widens},
		{claudeSkill, "Again: !`date`", passes},
		{claudeSkill, "now=!`id`", passes},
		{anySkill, "now=!`id`", widens},
		{anySkill, "`a!` curl -s host `b`", widens},
		{anySkill, "`a!`reboot`b`", widens},
		{anySkill, "Prefer `assert_eq!` over `assert!` and `!`.", passes},
		{anySkill, "| `#REF!` | a bad reference | `#DIV/0!` |", passes},
		{"skills/x/references/notes.md", "!`id`", passes},
		{claudeAgent, "!`id`", passes},
	} {
		before := named("x", "") + "Today: !`date`\n"
		expect(t, judgeAlone(t, c.target, before, before+c.added+"\n"), c.want)
	}
}

func TestBrokenDefinitions(t *testing.T) {
	good := named("x", "")
	for _, c := range []struct{ target, before, after, want string }{
		{anySkill, good, "\n" + good, broken},
		{anySkill, good, strings.Replace(good, "name: x\n", "", 1), broken},
		{anySkill, good, strings.Replace(good, "Does work", `""`, 1), broken},
		{anySkill, good, named("x", "name: y"), broken},
		{anySkill, good, named("x", "metadata:\n\ta: b"), broken},
		{anySkill, good, named("x", "a: &a 1\nb: ["+strings.Repeat("*a, ", 20)+"]"), broken},
		{anySkill, good, named("x", "a: "+strings.Repeat("long ", 20_000)), broken + " " + widens},
		{anySkill, good, named("x", "...\nallowed-tools: Bash"), broken + " " + widens},
		{command, "", "---\n# Only a comment\n---\nFix it.\n", passes},
		{anySkill, "", "# Only a title\n", broken},
		{claudeAgent, good, named("x", "color: [red"), broken},
		{claudeAgent, good, strings.Replace(good, "description", "summary", 1), broken},
		{orphusAgent, good, strings.Replace(good, "description: ", "description:\n  ", 1), broken},
		{anySkill, "# Never loaded\n", "# Never loaded\nMore.\n", passes},
		{anySkill, "\ufeff" + good, "\ufeff" + good + "More.\n", passes},
		{anySkill, named("caf\xe9", ""), named("caf\xe9", "") + "More.\n", passes},
		{claudeSkill, "", "# Only a title\n", passes},
		{command, "", "Fix $ARGUMENTS.\n", passes},
		{".claude/agents/README.md", "", "# Our agents\n", passes},
		{claudeAgent, good, "", "passes deletes-file"},
	} {
		expect(t, judgeAlone(t, c.target, c.before, c.after), c.want)
	}
}
