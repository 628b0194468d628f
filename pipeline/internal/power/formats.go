package power

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// format is a kind of file that configures a host.
type format struct {
	host    string
	syntax  parser
	meaning meaning
	scope   scope
	// ifBroken says what follows when the host skips the file.
	ifBroken string
	// refusesMark is set if the host cannot read the file after a byte-order mark.
	refusesMark bool
}

// pluginRoots are the folders that their name alone shows to be plugins.
const pluginRoots = "{plugins/*,~/.claude/plugins/cache/*/*/*}"

// unmarked matches the files that must not start with a byte-order mark.
const unmarked = "**/{.codex/rules/*.rules,.codex/hooks.json,.gemini/settings.json}"

// formatOf goes by a file's name, in any case, since some file systems do. The first pattern to match counts.
func formatOf(name string) (format, bool) {
	name = strings.ToLower(name)
	if !strings.HasSuffix(name, ".json") && !strings.HasSuffix(name, ".jsonc") &&
		!strings.HasSuffix(name, ".toml") && !strings.HasSuffix(name, ".rules") {
		return format{}, false
	}
	const denials, rest = "so would drop its deny rules and hooks", "nothing in it would count"
	for _, f := range []struct {
		pattern, host string
		syntax        parser
		meaning       func() meaning
		scope         scope
		ifBroken      string
	}{
		{"~/.claude/settings.json", "Claude Code", strictJSON, claudeSettings, personal, denials},
		{"**/.claude/settings.json", "Claude Code", strictJSON, claudeSettings, shared, denials},
		{"**/.claude/settings.local.json", "Claude Code", strictJSON, claudeSettings, local, denials},
		{"~/.claude.json", "Claude Code", strictJSON, claudeState, personal, rest},

		{"~/.codex/{,*.}config.toml", "Codex", readTOML, codexConfig, personal, rest},
		{"**/.codex/config.toml", "Codex", readTOML, codexConfig, shared, rest},
		{"**/.codex/agents/**/*.toml", "Codex", readTOML, codexAgent, shared, rest},
		{"**/.codex/rules/*.rules", "Codex", readStarlark, codexRules, shared, "so would drop what it forbids"},
		{"**/.codex/hooks.json", "Codex", strictJSON, hooksFile, shared, rest},

		{"~/.gemini/settings.json", "Gemini CLI", commentedJSON, geminiSettings, personal, rest},
		{"**/.gemini/settings.json", "Gemini CLI", commentedJSON, geminiSettings, shared, rest},
		{"**/.cursor/mcp.json", "Cursor", looseJSON, mcpFile, shared, rest},
		{"**/.cursor/hooks.json", "Cursor", looseJSON, hooksFile, shared, rest},
		{"**/.cursor/cli{,-config}.json", "Cursor", looseJSON, cursorPermissions, shared, rest},
		{"**/opencode.json{,c}", "OpenCode", looseJSON, opencodeConfig, shared, rest},
		{"**/{.github/mcp,.vscode/mcp,.copilot/mcp-config}.json", "Copilot", looseJSON, mcpFile, shared, rest},
		{"**/{.github,.copilot}/hooks/*.json", "Copilot", looseJSON, hooksFile, shared, rest},
		{"~/.copilot/{config,settings}.json", "Copilot", looseJSON, copilotSettings, personal, rest},
		{"**/.github/copilot/settings{,.local}.json", "Copilot", looseJSON, copilotSettings, shared, rest},

		{"**/.mcp.json", "Claude Code", strictJSON, mcpFile, shared, rest},
		{"**/.lsp.json", "Claude Code", strictJSON, lspFile, shared, rest},
		{"**/hooks/*hooks*.json", "the host", strictJSON, hooksFile, shared, rest},
		{"**/monitors/monitors.json", "Claude Code", strictJSON, func() meaning { return monitors }, shared, rest},
		{"**/.{claude,codex,cursor}-plugin/plugin.json", "the host", strictJSON, manifest, shared, rest},
		{"**/{.claude-plugin,.cursor-plugin,.agents/plugins}/marketplace.json", "the host", strictJSON, marketplace, shared, rest},
		{pluginRoots + "/settings.json", "Claude Code", strictJSON, pluginSettings, shared, rest},
		{"~/.claude/plugins/cache/*/*/*/package.json", "Claude Code", strictJSON, pluginPackages, shared, rest},
	} {
		if doublestar.MatchUnvalidated(f.pattern, name) {
			return format{f.host, f.syntax, f.meaning(), f.scope, f.ifBroken, doublestar.MatchUnvalidated(unmarked, name)}, true
		}
	}
	return format{}, false
}
