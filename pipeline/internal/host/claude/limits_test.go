package claude

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

func TestTheHookStopsItsCommandAndNoOther(t *testing.T) {
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip("the hook needs jq")
	}
	const why = "Don't run `make test`: it isn't $(echo there)."
	script := gjson.Get(stoppingHook([]string{"make", "test"}, why), "hooks.PreToolUse.0.hooks.0.command").Str
	for command, stops := range map[string]bool{"make test": true, "cd a && make test | tail": true, "make test-all": false, "cmake test": false} {
		hook := exec.CommandContext(t.Context(), "sh", "-c", script)
		hook.Stdin = strings.NewReader(store.Compact(object{"tool_input": object{"command": command}}))
		said, err := hook.CombinedOutput()
		if stops && (hook.ProcessState.ExitCode() != 2 || string(said) != why+"\n") || !stops && err != nil {
			t.Errorf("for %q the hook said %q, %v", command, said, err)
		}
	}
}

func TestADenyRuleIsAddedOnce(t *testing.T) {
	const want = `{"permissions": {"deny": ["Read(.env)", "Bash(git push:*)"]}}`
	for _, before := range []string{`{"permissions": {"deny": ["Read(.env)"]}}`, want} {
		after, err := denyRule(before, []string{"git", "push"})
		if err != nil || gjson.Get(after, "@ugly").Raw != gjson.Get(want, "@ugly").Raw {
			t.Errorf("%s became %s, %v", before, after, err)
		}
	}
}
