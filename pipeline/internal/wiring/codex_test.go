package wiring_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

const codexSettings = "tool_timeout_sec = 86400\ntools.run_shell.approval_mode = \"approve\"\nomit_tools_from = [\"deferred\"]\n"

func TestWhatTheFirstReleaseWroteIsCompletedAndUndone(t *testing.T) {
	const table = "[mcp_servers.refine]\ncommand = \"refine-tui\"\nargs = [\"mcp\"]\n" +
		"env_vars = [\"XDG_CACHE_HOME\", \"XDG_CONFIG_HOME\", \"XDG_DATA_HOME\", \"XDG_STATE_HOME\"]\n"
	for _, again := range []bool{false, true} {
		f := newFile(t, codex, "a = 1\n\n"+table)
		storetest.Write(t, filepath.Join(f.setup.Receipts, fmt.Sprintf("%.16s.json", model.HashOf(f.path))),
			fmt.Sprintf(`{"version": 1, "added": [{"part": "the MCP server", "entry": %q, "gap": "\n\n"}]}`, table))
		if again {
			f.run(false)
			f.want("a = 1\n\n" + table + codexSettings)
		}
		f.run(true)
		f.want("a = 1")
		if left, _ := os.ReadDir(filepath.Dir(f.path)); len(left) != 1 {
			t.Errorf("the folder holds %v", left)
		}
	}
}

func TestAServerAddedByHandGetsTheSettingsThatItLacks(t *testing.T) {
	const mine = "[mcp_servers.\"my tools\"] # ours\ncommand = 'refine-tui'\nargs = [\n  'mcp',\n] # why"
	const rest = "\n# Next\n[mcp_servers.\"my tools\".tools.flag_skill]\napproval_mode = 'prompt'\n"
	_, allButTimeout, _ := strings.Cut(codexSettings, "\n")
	for before, after := range map[string]string{
		mine:                              mine + "\n" + strings.TrimSpace(codexSettings),
		mine + "\n" + rest:                mine + "\n" + codexSettings + rest,
		mine + "\ntool_timeout_sec=9.5\n": mine + "\ntool_timeout_sec=9.5\n" + allButTimeout,
	} {
		f := newFile(t, codex, before)
		f.run(false)
		f.want(after)
		f.run(true)
		f.want(before)
	}

	const inline = "[mcp_servers]\nrefine = {command = 'refine-tui', args = ['mcp']}\n"
	f := newFile(t, codex, inline)
	if notes := strings.Join(f.run(false).Notes, "\n"); !strings.Contains(notes, "set tool_timeout_sec = 86400 for the server “refine” by hand") {
		t.Errorf("the notes are %q", notes)
	}
	f.want(inline)
}

func TestUndoAfterCodexHasRewrittenItsFile(t *testing.T) {
	f := newFile(t, codex, "a = 1\n")
	f.run(false)
	rewritten := strings.NewReplacer("86400", "86400.0 # a day", `["mcp"]`, "[\n  'mcp',\n]", "tools.run_shell.approval_mode = \"approve\"\n", "")
	storetest.Write(t, f.path, rewritten.Replace(f.read().Text)+"[mcp_servers.refine.tools.run_shell]\napproval_mode = 'approve'\n[tui]\n")
	f.run(true)
	f.want("a = 1\n# a day\n[tui]\n")
}

func TestWhatIsLeftToAUserOfCodex(t *testing.T) {
	const (
		server  = "[mcp_servers.refine]\ncommand = 'refine-tui'\nargs = ['mcp']\n"
		trusted = "[hooks.state.'DIR/hooks.json:stop:0:0']\ntrusted_hash = 'sha256:1'\n"
		inline  = "[[hooks.Stop]]\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = 'command'\ncommand = 'refine-tui hook'\n"
	)
	for config, want := range map[string]string{
		"":                            "trust and enable the Stop hook",
		trusted:                       "",
		trusted + "enabled = false\n": "trust and enable the Stop hook",
		inline + trusted:              "trust and enable the Stop hook",
		inline + "[hooks.state.'DIR/config.toml:stop:1:0']\ntrusted_hash = 'sha256:1'\n": "",
		trusted + "[features]\nhooks = false\n":                                          "hooks = false",
		trusted + server + "enabled = false\n":                                           "enabled = false",
		trusted + server + "tool_timeout_sec = 60\n":                                     "to 1200,",
	} {
		f := newFile(t, codex, "")
		storetest.Write(t, f.path, strings.ReplaceAll(config, "DIR", filepath.Dir(f.path)))
		f.run(false)
		if got := strings.Join(f.setup.LeftToUser(20*time.Minute), "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("with\n%s\nthe steps are %q, want %q", config, got, want)
		}
	}
}
