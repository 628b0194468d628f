package guard

// host is what one program loads or runs from a tree, as doublestar patterns. One that matches a folder covers all in it.
type host struct {
	name  string
	loads []string
	// manifest is the folder that makes the one around it a plugin, and pluginLoads is what is then loaded from there.
	manifest    string
	pluginLoads []string
}

const claudePlugin = "{skills,agents,commands,hooks,bin,monitors,output-styles,workflows,settings.json,.lsp.json}"

var hosts = []host{
	{
		name: "Claude Code",
		loads: []string{
			"**/{.claude,.claude-plugin,.mcp.json}", "**/{CLAUDE,CLAUDE.local,MEMORY}.md", "plugins/*/" + claudePlugin,
		},
		manifest: ".claude-plugin", pluginLoads: []string{claudePlugin},
	},
	{
		name:     "Codex",
		loads:    []string{"**/{.agents,.codex,.codex-plugin}", "**/{AGENTS,AGENTS.override}.md"},
		manifest: ".codex-plugin", pluginLoads: []string{"{skills,hooks}"},
	},
	{name: "Copilot", loads: []string{"**/.github/{copilot-instructions.md,instructions}"}},
	{name: "Cursor", loads: []string{"**/{.cursor,.cursorrules}"}},
	{name: "Gemini CLI", loads: []string{"**/{.gemini,GEMINI.md}"}},
	{name: "Hermes", loads: []string{"**/{.hermes,.hermes.md}", "HERMES.md"}},
	{name: "OpenCode", loads: []string{"**/{.opencode,opencode.json,opencode.jsonc}"}},
	{name: "Orphus", loads: []string{
		"**/{.orphus,.atomic,.pi}", "packages/*/skills", "packages/subagents/agents",
		"packages/coding-agent/src/core/{system-prompt,prompt-templates,agent-session-prompt}*",
	}},
	{name: "shmobster", loads: []string{"skills", "workspace/{SOUL,USER,CALIBRATION,RUNBOOKS,TOOLS}.md"}},
	{name: "git", loads: []string{
		"**/.git/" + gitLoads, "**/.git/worktrees/*/" + gitLoads, "**/.git/modules/**/{hooks,config}",
		".githooks", ".husky", ".gitconfig", ".config/git",
	}},
	{name: "shells and curl", loads: []string{".{bashrc,bash_profile,profile,zshrc,zshenv,curlrc}"}},
}

// gitLoads is what git loads or runs from its own folder.
const gitLoads = "{hooks,config,config.worktree,commondir}"
