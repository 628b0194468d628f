package claude_test

import (
	"fmt"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosttest"
)

func user(content, more string) string {
	return fmt.Sprintf(`{"type":"user","sessionId":"s",%s"message":{"role":"user","content":%s}}`, more, content)
}

func use(tool, input string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":%q,"input":%s}]}}`, tool, input)
}

func result(text string, isError bool, more string) string {
	return user(fmt.Sprintf(`[{"type":"tool_result","tool_use_id":"t","is_error":%t,"content":%q}]`, isError, text), more)
}

func TestHowACallEnded(t *testing.T) {
	const rejected = "The user doesn't want to proceed with this tool use."
	for _, c := range []struct{ result, want string }{
		{result("Exit code 1, says the file", false, ""), "ran"},
		{result("Exit code 2\nPermission to use it has been denied", true, ""), "failed"},
		{result(rejected, true, ""), "denied"},
		{result(rejected+" To tell you how to proceed, the user said:\nuse just", true, ""), "denied “use just”"},
		{result("[Request interrupted by user for tool use]", true, ""), "denied"},
		{result("Permission to use Bash with command make has been denied.", true, ""), "blocked"},
		{result("PreToolUse:Bash hook error: no", true, ""), "blocked"},
		{result("Too risky.", true, `"toolDenialKind":"automode-blocked",`), "blocked"},
		{`{"type":"novel","uuid":"u"}`, "unknown"},
	} {
		hosttest.ExpectLog(t, []string{user(`"build"`, ""), use("Bash", `{"command":"make"}`), c.result},
			"claude-code: build | Bash make "+c.want)
	}
}

func TestOnlyWhatAPersonTypedStartsATurn(t *testing.T) {
	hosttest.ExpectLog(t, []string{
		`{"type":"summary","summary":"Earlier."}`,
		user(`"<command-name>/ship</command-name><command-args>now</command-args>"`, ""),
		user(`"Base directory for this skill: /p/.claude/skills/ship\n\nTag it."`, `"isMeta":true,`),
		user(`"<local-command-stdout>ok</local-command-stdout>"`, ""),
		user(`"A summary."`, `"isCompactSummary":true,`),
		`{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"Hm."},{"type":"text","text":"Shipped."}]}}`,
		user(`[{"type":"text","text":"thanks"}]`, ""),
	}, "claude-code: /ship now [ship] > Shipped.", "claude-code: thanks")
}

func TestASkillCountsOnlyOnceItHasLoaded(t *testing.T) {
	hosttest.ExpectLog(t, []string{
		user(`"go"`, ""),
		use("Skill", `{"skill":"ops:deploy"}`), result("Launching skill", false, ""),
		use("Skill", `{"skill":"typo"}`), result("<tool_use_error>Unknown skill", true, ""),
		use("Read", `{"file_path":"skills/db/SKILL.md"}`), result("---", false, ""),
		use("Edit", `{"file_path":"skills/db/SKILL.md"}`), result("ok", false, ""),
	}, "claude-code: go | Skill ops:deploy ran [ops:deploy] | Skill typo failed"+
		" | Read skills/db/SKILL.md ran [db] | Edit skills/db/SKILL.md ran")
}
