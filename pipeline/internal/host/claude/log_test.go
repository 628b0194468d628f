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
		{result("Not granted.", true, `"toolDenialKind":"user-rejected","permissionDecision":{"source":"config"},`), "blocked"},
		{result("use just", true, `"toolDenialKind":"permission-rule","holdsPersonsWords":true,`+
			`"permissionDecision":{"source":"user_reject"},`), "denied “use just”"},
		{result("Exit code 137\n[Request interrupted by user for tool use]", true, ""), "denied"},
		{result("Exit code 137\nKilled", true, ""), "failed"},
		{result("<tool_use_error>Sibling tool call errored</tool_use_error>", true, ""), "unknown"},
		{result(rejected+" To tell you how to proceed, the user said:\nThe user wants to clarify these questions.", true, ""), "denied"},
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

func queue(operation, content string) string {
	return fmt.Sprintf(`{"type":"queue-operation","operation":%q,"sessionId":"s","content":%q}`, operation, content)
}

func says(text string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"text","text":%q}]}}`, text)
}

func TestWordsTypedDuringATurnShowOnce(t *testing.T) {
	const made, remarked = "claude-code: build | Bash make ran", "claude-code: build | Bash make ran «use just»"
	attached := `{"type":"attachment","uuid":"a","attachment":{"type":"queued_command","prompt":"use just","commandMode":"prompt"}}`
	beside := user(`[{"type":"tool_result","tool_use_id":"t"},{"type":"text","text":"use just"},`+
		`{"type":"text","text":"<system-reminder>Be brief.</system-reminder>"}]`, "")
	typed, removed, next := queue("enqueue", "use just"), queue("remove", ""), user(`"use just"`, "")
	for name, c := range map[string]struct{ lines, want []string }{
		"attached":        {[]string{attached}, []string{remarked}},
		"queued":          {[]string{typed, removed}, []string{remarked}},
		"both":            {[]string{typed, removed, attached}, []string{remarked}},
		"beside a result": {[]string{beside}, []string{remarked}},
		"taken back":      {[]string{typed, queue("popAll", "use just")}, []string{made}},
		"the next prompt": {[]string{typed, removed, queue("dequeue", ""), next}, []string{made, "claude-code: use just"}},
		"said again":      {[]string{typed, removed, next}, []string{remarked, "claude-code: use just"}},
		"the host's": {[]string{
			queue("enqueue", `{"task_id":"b1"}`), queue("enqueue", "<task-notification>done</task-notification>\nRead it."), removed,
		}, []string{made}},
	} {
		t.Run(name, func(t *testing.T) {
			start := []string{queue("enqueue", "build"), user(`"build"`, ""), use("Bash", `{"command":"make"}`), result("ok", false, "")}
			hosttest.ExpectLog(t, append(start, c.lines...), c.want...)
		})
	}
}

func TestTheRequestIsWhatThePersonTyped(t *testing.T) {
	hosttest.ExpectLog(t, []string{
		user(`[{"type":"text","text":"<ide_opened_file>a.go</ide_opened_file>"},{"type":"text","text":"fix this"}]`, ""),
		user(`"<task-notification><status>completed</status></task-notification>\nRead the output."`, ""), says("It passed."),
		user(`"<bash-input>ls</bash-input>"`, ""), user(`"<bash-stdout>a.go</bash-stdout><bash-stderr></bash-stderr>"`, ""),
		user(`"<div>why is this red?</div>"`, ""),
		user(`"Implement the following plan: x"`, `"planContent":"x",`),
	}, "claude-code: fix this", "claude-code: > It passed.", "claude-code: !ls | ! ls ran", "claude-code: <div>why is this red?</div>",
		"claude-code: Implement the following plan: x relayed")
}

func TestAllThatTheAgentSaidIsKeptAndNothingElse(t *testing.T) {
	synthetic := func(text, more string) string {
		return fmt.Sprintf(`{"type":"assistant",%s"message":{"model":"<synthetic>","content":[{"type":"text","text":%q}]}}`, more, text)
	}
	hosttest.ExpectLog(t, []string{
		user(`"build"`, ""), says("Trying."), use("Bash", `{"command":"make"}`), result("ok", false, ""), says("Built."),
		synthetic("No response requested.", ""),
		user(`"again"`, ""), synthetic("Overloaded", `"isApiErrorMessage":true,`),
	}, "claude-code: build (Trying.) | Bash make ran > Built.", "claude-code: again error: Overloaded")
}

func TestARefusalWithoutItsCallKeepsItsWords(t *testing.T) {
	hosttest.ExpectLog(t, []string{result("The user doesn't want to proceed. To tell you how, the user said:\nuse just", true, "")},
		"claude-code: | unknown denied “use just”")
}

func TestEveryObjectOnALineIsRead(t *testing.T) {
	hosttest.ExpectLog(t, []string{user(`"one"`, ""), says("Done.") + user(`"two"`, "") + " " + says("Also done.")},
		"claude-code: one > Done.", "claude-code: two > Also done.")
}
