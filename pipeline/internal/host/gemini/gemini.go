// Package gemini is the record of Gemini CLI.
package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// Host returns the record.
func Host() host.Host {
	return host.Host{
		ID: "gemini-cli", Name: "Gemini CLI",
		Home: "~/.gemini", FindHome: home,
		Logins: []string{"~/.gemini/oauth_creds.json", "~/.gemini/mcp-oauth-tokens.json", "~/.gemini/gemini-credentials.json"},

		Folders:    []string{".gemini/skills", host.SharedSkills},
		Surface:    []string{".gemini/skills"},
		SkillOrder: []string{host.SharedSkills, ".gemini/skills", host.SharedPersonalSkills, "~/.gemini/skills"},

		Prompts: []string{"GEMINI.md", "~/.gemini/GEMINI.md"},
		Opaque:  []string{".gemini/{settings.json,hooks,commands,agents,policies}", "~/.gemini/settings.json"},
		Guarded: []string{"**/.gemini"},

		Logs: host.Logs{
			Places: logPlaces, Folders: []string{"~/.gemini/tmp"},
			Starts: []string{"~/.gemini/tmp/*/.project_root"}, StartsAreNotes: true,
			Read: readLine, ShowsSkills: true,
			Tools: logline.Tools{
				shellTool: logline.RunsShell, "read_file": logline.ReadsFile, "activate_skill": logline.LoadsSkill,
				"replace": logline.EditsFile, "write_file": logline.EditsFile,
			},
		},
	}
}

// home returns the folder of the user's own settings, or "". The variable stands for ~, and not for that folder.
func home(env settings.Env) string {
	return host.Dir(env, cmp.Or(env("GEMINI_CLI_HOME"), "~"), ".gemini")
}

// logPlaces returns the chats of the root and of the folders in it. Neither a log nor its folder's name says where
// Gemini CLI was started, but a file beside the chats does.
func logPlaces(root string, env settings.Env) (places []host.Place) {
	projects := host.Dir(env, home(env), "tmp")
	entries, _ := os.ReadDir(projects) // Gemini CLI need not be installed
	for _, e := range entries {
		dir := filepath.Join(projects, e.Name())
		started, _ := store.Read(filepath.Join(dir, ".project_root"), store.MaxFile) // it is then no project's
		if host.Holds(root, strings.TrimSpace(started.Text)) {
			places = append(places, host.Place{Path: filepath.Join(dir, "chats")})
		}
	}
	return places
}
