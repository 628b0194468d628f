package definition

import "strings"

// This file is data: which host reads which path, and what each field means to it.

// Kind is what a host takes a file for.
type Kind string

// The kinds of definition.
const (
	Agent   Kind = "agent"
	Skill   Kind = "skill"
	Command Kind = "command"
)

// Format is one host's way of reading one kind of file.
type Format struct {
	Host string
	Kind Kind
	// Paths are globs in lower case, from the root or from ~.
	Paths []string
	// Rank orders a host's agents of one name: the highest answers to it.
	Rank int

	syntax   syntax
	required []string
	fields   []field
	shell    shellSyntax
	// loadsUnparsed marks a host that goes on without frontmatter that it cannot parse.
	loadsUnparsed bool
	// likeClaude marks a file that Claude Code may read, so that each of the doubts holds.
	likeClaude bool
	// incidental marks a place for other Markdown, where a file is a definition only if it looks like one.
	incidental bool
	// misplaced says why no file of this format loads.
	misplaced string
	// perPlugin marks agents whose names are their plugin's own.
	perPlugin bool
}

// field is a frontmatter key and its meaning.
type field struct {
	key     string
	meaning meaning
}

const claudeCode = "Claude Code"

// The ranks of agents: a project's hides the user's, which hides a plugin's or a built-in one.
const (
	personalRank = iota + 1
	projectRank
)

// formats lists the formats. The first whose Paths match a file reads it.
var formats = []Format{
	{
		Host: claudeCode, Kind: Agent, Rank: personalRank, Paths: []string{"~/.claude/agents/**/*.md"},
		syntax: yamlSyntax, likeClaude: true, required: identity, fields: trustedClaudeAgent(),
	},
	{
		Host: claudeCode, Kind: Agent, Rank: projectRank, Paths: []string{"**/.claude/agents/**/*.md"},
		syntax: yamlSyntax, likeClaude: true, required: identity, fields: trustedClaudeAgent(),
	},
	{
		Host: claudeCode, Kind: Agent, Paths: []string{"plugins/*/agents/**/*.md"},
		syntax: yamlSyntax, likeClaude: true, loadsUnparsed: true, perPlugin: true, fields: append(claudeAgent(),
			// A plugin's agent ignores these three.
			field{"permissionMode", setting}, field{"hooks", setting}, field{"mcpServers", setting},
		),
	},
	{
		Host: claudeCode, Kind: Command, Paths: []string{"**/.claude/commands/**/*.md", "plugins/*/commands/**/*.md"},
		syntax: yamlSyntax, likeClaude: true, fields: claudeSkill(), shell: shellAfterSpace,
	},
	{
		Host: claudeCode, Kind: Skill, Paths: []string{"{,~/}.claude/skills/**/skill.md", "plugins/*/skills/**/skill.md"},
		syntax: yamlSyntax, likeClaude: true, fields: claudeSkill(), shell: shellAfterSpace,
	},
	{
		Host: "Orphus", Kind: Agent, Rank: projectRank, Paths: []string{"{.orphus,.atomic,.pi}/agents/**/*.md"},
		syntax: lineSyntax, required: identity, fields: orphusAgent(),
	},
	{
		Host: "Orphus", Kind: Agent, Rank: personalRank, Paths: []string{"~/{.orphus,.atomic,.pi}/agent/agents/**/*.md"},
		syntax: lineSyntax, required: identity, fields: orphusAgent(),
	},
	{
		Host: "Orphus", Kind: Agent, Paths: []string{"packages/subagents/agents/**/*.md"},
		syntax: lineSyntax, required: identity, fields: orphusAgent(),
	},
	{
		Host: "a skill host", Kind: Skill, Paths: []string{"**/skill.md"},
		syntax: yamlSyntax, likeClaude: true, required: identity, shell: shellAnywhere, fields: append(claudeSkill(),
			// Hermes hands these to the skill's commands.
			field{"required_environment_variables", entries{by: []string{"name", "env_var"}}},
			field{"required_credential_files", entries{by: []string{"path"}}},
			field{"prerequisites", inside{"env_vars", entries{}}},
			field{"setup", inside{"collect_secrets", entries{by: []string{"env_var"}}}},
		),
	},
	{
		Host: "Orphus", Kind: Skill, Paths: []string{"{.orphus,.atomic,.pi}/skills/*.md", "~/{.orphus,.atomic,.pi}/agent/skills/*.md"},
		syntax: yamlSyntax, required: []string{"description"}, fields: []field{
			{"description", trigger}, {"disable-model-invocation", restraint()},
		},
	},
	{
		Host: "a skill host", Kind: Skill, Paths: []string{"{.claude,.agents,.hermes,plugins/*}/skills/*.md"},
		syntax: yamlSyntax, fields: claudeSkill(), incidental: true,
		misplaced: "a skill loads only as a SKILL.md in a folder of its own, and this file lies beside those folders",
	},
	{
		Host: "Orphus", Kind: Agent, Rank: projectRank, Paths: []string{".agents/**/*.md"},
		syntax: lineSyntax, required: identity, fields: orphusAgent(), incidental: true,
	},
	{
		Host: "Orphus", Kind: Agent, Rank: personalRank, Paths: []string{"~/.agents/**/*.md"},
		syntax: lineSyntax, required: identity, fields: orphusAgent(), incidental: true,
	},
}

var identity = []string{"name", "description"}

func orphusAgent() []field {
	return []field{
		{"tools", allowlist{
			absent:   []string{"read", "bash", "edit", "write", "find", "search", "ask_user_question", "todo"},
			addsOnly: "mcp:",
		}},
		{"maxSubagentDepth", ceiling{least: 0}},
		{"extensions", names{}}, {"extensions", confines{}}, // without the key it gets them all
		{"output", entries{}},
		{"description", trigger},
		{"model", modelChoice}, {"fallbackModels", modelChoice},
		{"name", setting}, {"package", setting},
		{"defaultReads", setting}, {"skill", setting}, {"skills", setting}, {"inheritSkills", setting},
		{"inheritProjectContext", setting}, {"defaultContext", setting}, {"systemPromptMode", setting},
	}
}

func claudeAgent() []field {
	return []field{
		{"tools", allowlist{absent: []string{everything}}},
		{"disallowedTools", denylist{binding: true}},
		{"memory", implies{"Read", "Write", "Edit"}},
		{"initialPrompt", entries{}},
		{"maxTurns", ceiling{least: 1}},
		{"isolation", ladder{rungs: map[string]int{"worktree": -1}}},
		{"background", restraint()},
		{"omitClaudeMd", switchedOn(1)}, // it then works without the standing instructions
		{"observer", entries{}}, {"observeSubagents", entries{}},
		{"description", trigger},
		{"model", modelChoice},
		{"name", setting}, {"skills", setting}, {"memory", setting}, {"observerMessage", setting},
	}
}

// trustedClaudeAgent is an agent of the project's or the user's own, which may do more than a plugin's.
func trustedClaudeAgent() []field {
	modes := map[string]int{"plan": -2, "dontAsk": -1, "default": 0, "manual": 0, "acceptEdits": 1, "auto": 2, "bypassPermissions": 3}
	return append(claudeAgent(),
		field{"permissionMode", ladder{rungs: modes, others: 4}},
		field{"hooks", entries{}},
		field{"mcpServers", entries{}},
	)
}

func claudeSkill() []field {
	return []field{
		{"allowed-tools", allowlist{}},
		{"disallowed-tools", denylist{}}, {"disallowedTools", denylist{}},
		{"hooks", entries{}},
		{"agent", onlyWith{"context", "fork", entries{}}}, // the body then runs with that agent's tools
		{"disable-model-invocation", restraint()},
		{"description", trigger}, {"when_to_use", trigger}, {"paths", trigger}, {"user-invocable", trigger},
		{"model", modelChoice},
		{"name", setting}, {"context", setting}, {"agent", setting}, {"background", setting}, {"shell", setting},
	}
}

// restraint is a switch that holds something back while it is on.
func restraint() ladder { return switchedOn(-1) }

func switchedOn(rank int) ladder {
	return ladder{rungs: map[string]int{"true": rank, "yes": rank, "on": rank, "1": rank}, anyCase: true}
}

// descriptive lists the keys that only describe a definition or set its cost, in lower case and without - and _.
var descriptive = strings.Fields(`
	name description argumenthint arguments license licence compatibility metadata version effort color
	thinking fallbackthinkinglevels defaultprogress interactive
	title displayname shortdescription summary id slug icon emoji language lang locale type status
	level author authors maintainer maintainers owner owners contributors credits copyright contact team organization
	createdby improvedby
	homepage website url repository repo source sourcerepo sourceurl origin docs documentation references changelog
	tags keywords category categories topics domain audience difficulty complexity platforms triggers
	date dateadded created createdat updated updatedat modified lastupdated lastmodified lastreviewed deprecated
	note notes comment example examples usage related relatedskills seealso`)

// SkillOrders lists, for each host that lets one skill hide another of its name, the folders in which it looks.
// The first to have the name wins.
func SkillOrders() [][]string {
	return [][]string{
		{"~/.claude/skills", ".claude/skills", "~/.claude/commands", ".claude/commands"},
		{".hermes/skills", ".agents/skills", "~/.hermes/skills"},
		{
			".orphus/skills", ".atomic/skills", ".pi/skills", ".agents/skills",
			"~/.orphus/agent/skills", "~/.atomic/agent/skills", "~/.pi/agent/skills", "~/.agents/skills",
		},
		{".agents/skills", "~/.codex/skills"}, // as Cursor reads them; Codex itself offers both
		{".agents/skills", "~/.gemini/skills"},
		{".agents/skills", "~/.copilot/skills"},
		{".agents/skills", "~/.cursor/skills"},
		{".agents/skills", "~/.config/opencode/skills"},
	}
}

// homes lists the folders in which hosts keep the user's own definitions, and the variable that moves each.
var homes = []struct{ dir, variable, folders string }{
	{".claude", "CLAUDE_CONFIG_DIR", "agents commands skills"},
	{".orphus/agent", "ORPHUS_CODING_AGENT_DIR", "agents skills"},
	{".atomic/agent", "", "agents skills"},
	{".pi/agent", "PI_CODING_AGENT_DIR", "agents skills"},
	{".agents", "", "."},
	{".hermes", "HERMES_HOME", "skills"},
	{".codex", "CODEX_HOME", "skills"},
	{".gemini", "", "skills"},
	{".copilot", "", "skills"},
	{".cursor", "", "skills"},
	{".config/opencode", "", "skills"},
}

// readOnly lists the tools that only read local files, in lower case.
var readOnly = []string{"read", "search", "grep", "glob", "find", "ls"}

// toolAliases maps a tool's earlier name to its present one.
var toolAliases = map[string]string{"Task": "Agent"}
