package guard

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var (
	settingsFiles = []string{
		"settings.json", "settings.local.json", "hooks.json", "monitors.json", "plugin.json", ".mcp.json", ".lsp.json",
	}
	// runningKeys hold a command, or its arguments.
	runningKeys = []string{
		"command", "args", "apiKeyHelper", "headersHelper", "otelHeadersHelper", "awsAuthRefresh", "awsCredentialExport",
	}
	// pluginKeys move a part of a plugin from its usual place.
	pluginKeys = []string{"skills", "agents", "commands", "hooks", "mcpServers", "lspServers", "monitors", "outputStyles", "workflows"}
	// projectFolder strips the quotes from a command, and starts its paths at the project or the plugin.
	projectFolder = strings.NewReplacer(
		`"`, "", "'", "",
		"$CLAUDE_PROJECT_DIR", ".", "${CLAUDE_PROJECT_DIR}", ".",
		"$CLAUDE_PLUGIN_ROOT", ".", "${CLAUDE_PLUGIN_ROOT}", ".",
	)
)

// namedBySettings lists the scripts that a host's settings run unasked, and the parts that a plugin's manifest names.
func namedBySettings(file string) (paths []string) {
	name, project := filepath.Base(file), filepath.Dir(file)
	if !slices.Contains(settingsFiles, name) {
		return nil
	}
	if !strings.HasPrefix(name, ".") {
		project = filepath.Dir(project)
	}
	eachString("", gjson.Parse(textOf(file)), func(key, value string) {
		if name == "plugin.json" && slices.Contains(pluginKeys, key) && filepath.Clean(value) != "." {
			paths = append(paths, from(project, value))
		}
		if !slices.Contains(runningKeys, key) {
			return
		}
		for word := range strings.FieldsSeq(projectFolder.Replace(value)) {
			if path := from(project, strings.TrimRight(word, ";)")); isScript(path) {
				paths = append(paths, path)
			}
		}
	})
	return paths
}

var scriptName = regexp.MustCompile(`\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php)$`)

// isScript tells what a command runs from the data that it reads or writes.
func isScript(path string) bool {
	info, err := os.Stat(path)
	return scriptName.MatchString(path) || err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

// eachString visits each string in a JSON value, with the key that it or its list stands under.
func eachString(key string, value gjson.Result, visit func(key, value string)) {
	switch {
	case value.Type == gjson.String:
		visit(key, value.Str)
	case value.IsArray():
		for _, item := range value.Array() {
			eachString(key, item, visit)
		}
	case value.IsObject():
		for key, item := range value.Map() {
			eachString(key, item, visit)
		}
	}
}
