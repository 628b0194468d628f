package wiring_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/wiring"
)

const hooks, servers, codex = ".claude/settings.local.json", ".mcp.json", "home/.codex/config.toml"

// file is one of a host's files, in a project of its own.
type file struct {
	t     *testing.T
	setup wiring.Installation
	path  string
}

func newFile(t *testing.T, name, text string) file {
	t.Helper()
	root := t.TempDir()
	env := map[string]string{"HOME": filepath.Join(root, "home")}
	setup := wiring.Installation{Root: root, Env: func(name string) string { return env[name] }, Receipts: t.TempDir(), Command: "/my tools/it's/refine-tui"}
	f := file{t, setup, filepath.Join(root, name)}
	program := "claude"
	if name == codex {
		program = "codex"
	}
	var err error
	f.setup.Host, err = hosts.Wiring(program)
	storetest.Must(t, err)
	storetest.Write(t, f.path, text)
	return f
}

func (f file) read() model.Content {
	f.t.Helper()
	content, err := store.Read(f.path, store.MaxFile)
	storetest.Must(f.t, err)
	return content
}

func (f file) run(undo bool) wiring.Plan {
	f.t.Helper()
	plan, err := f.setup.Plan(undo)
	storetest.Must(f.t, err)
	storetest.Must(f.t, plan.Write())
	return plan
}

func (f file) want(text string) {
	f.t.Helper()
	if got := f.read(); got != model.Present(text) {
		f.t.Errorf("got\n%+v\nwant\n%s", got, text)
	}
}

func TestUndoGivesBackTheBytes(t *testing.T) {
	either := []string{"", " \n", "{}", "{ }\n", "{\n\n}\n", `{"a":1}`, `{ "a": 1.0 , "b": "\u00e9<" }`, "{\n\t\"a\": 1 // why\n}\n",
		"// top\n{\n    \"a\": [1,],\n    /* end */\n}\n", "{ // only this\n}", "{\"a\":1 // why\n}", "{\n  \"a\": 1\n\n\n}",
		`{"a":1,}`, `{"a":1 , }`, "{\"a\":1, // why\n}", "{\n  \"a\": 1 /* why */ ,\n}", "{\n  \"a\": 1, // why\n}"}
	for name, texts := range map[string][]string{
		hooks: append(either, `{"hooks":{}}`, "{\n  \"hooks\": {\n    \"Stop\": [ ],\n    \"PreToolUse\": [\n    ]\n  }\n}\n", `{"hooks":1,"hooks":{"Stop":[]}}`,
			"{\n  \"hooks\": {\n    \"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"say $(date) | wall\"}]}]\n  }\n}\n"),
		servers: append(either, `{"mcpServers": {}}`, "{\n  \"mcpServers\": {\n    \"db\": {\"url\": \"x\"}, // mine\n  }\n}"),
		codex:   {"", "\n", "a = 1", "a = 1\n", "# note", "a = 1\n\n\n", "[mcp_servers]\n", "[mcp_servers.db]\ncommand = 'db' # mine\n[tui]\n", "mcp_servers.db.url = 'x'\n"},
	} {
		for _, plain := range texts {
			for _, text := range []string{plain, "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n")} {
				t.Run(filepath.Base(name)+" "+text, func(t *testing.T) {
					t.Parallel()
					f := newFile(t, name, text)
					f.run(false)
					wires, err := f.setup.Wires()
					storetest.Must(t, err)
					for _, wire := range wires {
						if wire.Command != f.setup.Command {
							t.Errorf("%s starts %q in\n%s", wire.Part, wire.Command, f.read().Text)
						}
					}
					after := f.read().Text
					if strings.Contains(text, ":") && strings.Contains(text, "\r") && strings.Count(after, "\n") != strings.Count(after, "\r\n") {
						t.Errorf("the line ends are mixed: %q", after)
					}
					if again := f.run(false); len(again.Edits) > 0 {
						t.Errorf("a second run changes %s", again.Edits[0].Path)
					}
					f.run(true)
					f.want(text)
				})
			}
		}
	}
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	for name, c := range map[string]struct{ file, before, old, edit, want string }{
		"a key":           {servers, "", "{\n", "{\n  \"a\": 1,\n", "{\n  \"a\": 1\n}\n"},
		"a server after":  {servers, "{}", "]\n    }", "]\n    },\n    \"db\": {}", "{\n  \"mcpServers\": {\n    \"db\": {}\n  }\n}"},
		"a comment":       {servers, "{}", "\"refine\"", "// mine\n    \"refine\"", "{\n  \"mcpServers\": {\n    // mine\n  }\n}"},
		"a hook":          {hooks, `{"a":1}`, `"Stop":[`, `"Stop":[{"hooks":[]},`, `{"a":1,"hooks":{"Stop":[{"hooks":[]}]}}`},
		"a table after":   {codex, "a = 1", "deferred\"]\n", "deferred\"]\n[tui]\n", "a = 1\n[tui]\n"},
		"a setting above": {codex, "a = 1\n", "a = 1", "a = 2", "a = 2\n"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFile(t, c.file, c.before)
			f.run(false)
			storetest.Write(t, f.path, strings.Replace(f.read().Text, c.old, c.edit, 1))
			f.run(true)
			f.want(c.want)
		})
	}
}

func TestAnEntryThatIsNotAsWeWroteItStays(t *testing.T) {
	for _, name := range []string{servers, codex} {
		f := newFile(t, name, "")
		f.run(false)
		edited := strings.Replace(f.read().Text, `"mcp"`, `"mcp", "--channel", "dev"`, 1)
		storetest.Write(t, f.path, edited)
		f.run(false)
		if notes := strings.Join(f.run(true).Notes, "\n"); !strings.Contains(notes, "it has been edited since") {
			t.Errorf("%s: the notes are %q", name, notes)
		}
		if !strings.Contains(f.read().Text, `"--channel"`) || name == servers && f.read().Text != edited {
			t.Errorf("%s is now\n%s", name, f.read().Text)
		}
	}
	const byHand = `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"refine-tui","args":["hook"]}]}]}}`
	for _, name := range []string{hooks, ".claude/settings.json", "home/.claude/settings.json"} {
		f := newFile(t, name, byHand)
		if plan := f.run(false); strings.Count(plan.Edits[0].After.Text, "/my tools") != 1 {
			t.Errorf("with a Stop hook in %s, init wrote %s", name, plan.Edits[0].After.Text)
		}
		f.run(true)
		f.want(byHand)
	}
}

func TestABrokenFileIsNamedWithItsLine(t *testing.T) {
	for _, c := range []struct{ file, text, says string }{
		{hooks, "{\n\"a\": 1\n\"b\": 2}", "settings.local.json:3: this is not JSON"},
		{hooks, "{\n\"hooks\": null}", ":2: “hooks” must hold an object"},
		{hooks, "{\"hooks\": {\n\"Stop\": {}}}", ":2: “Stop” must hold an array"},
		{servers, "[]", ":1: the file must hold an object"},
		{servers, "\xff\xfe{\x00}\x00", "not UTF-8"},
		{servers, "{\"mcpServers\": {\n\"refine\": {\"command\": \"other\"}}}", ":2: another server"},
		{codex, "a = 1\nb = \n", "config.toml:2: "},
		{codex, "\n[mcp_servers.refine]\ncommand = 'other'", ":2: another server"},
		{codex, "\nmcp_servers = {}", ":2: mcp_servers is an inline table"},
	} {
		f := newFile(t, c.file, c.text)
		_, err := f.setup.Plan(false)
		storetest.WantError(t, err, c.says)
	}
}

func TestALinkAndAModeAreKept(t *testing.T) {
	f := newFile(t, "dotfiles/mcp.json", "{}")
	link := filepath.Join(f.setup.Root, servers)
	storetest.Must(t, os.Symlink("dotfiles/mcp.json", link))
	storetest.Must(t, os.Chmod(f.path, 0o660))
	for _, undo := range []bool{false, true} {
		f.run(undo)
		info, err := os.Stat(f.path)
		storetest.Must(t, err)
		if _, err := os.Readlink(link); err != nil || info.Mode() != 0o660 || strings.Contains(f.read().Text, "refine") == undo {
			t.Errorf("undo %v: mode %v, link %v, text %s", undo, info.Mode(), err, f.read().Text)
		}
	}
}

func TestAnEditWhileAskingIsNotLost(t *testing.T) {
	f := newFile(t, servers, "{}")
	plan, err := f.setup.Plan(false)
	storetest.Must(t, err)
	storetest.Write(t, f.path, `{"a":1}`)
	storetest.WantError(t, plan.Write(), "has changed since it was shown")
	f.want(`{"a":1}`)
	if _, err := os.Stat(filepath.Join(f.setup.Root, hooks)); err == nil {
		t.Error("the other file was written")
	}
}
