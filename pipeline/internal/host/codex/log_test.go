package codex_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosttest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func line(kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":"2026-03-01T09:00:00Z","type":%q,"payload":{%s}}`, kind, payload)
}

func said(text string) string {
	return line("response_item", fmt.Sprintf(`"type":"message","role":"user","content":[{"type":"input_text","text":%q}]`, text))
}

var callMake = line("response_item", `"type":"function_call","name":"exec_command","call_id":"c","arguments":"{\"cmd\":\"make\"}"`)

func output(text string) string {
	return line("response_item", fmt.Sprintf(`"type":"function_call_output","call_id":"c","output":%q`, text))
}

func TestHowACallEnded(t *testing.T) {
	for text, want := range map[string]string{
		"Wall time: 1 s\nProcess exited with code 0\nOutput:\nExit code: 1": "ran",
		"Exit code: 2\nOutput:\nno rule":                                    "failed",
		`{"output":"no rule","metadata":{"exit_code":2}}`:                   "failed",
		`{"output":"rejected by user","metadata":{"exit_code":0}}`:          "ran",
		"exec command rejected by user":                                     "denied",
		"exec command rejected by user approval settings":                   "blocked",
		"failed to parse function arguments":                                "failed",
	} {
		hosttest.ExpectLog(t, []string{said("build"), callMake, output(text)}, "codex: build | exec_command make "+want)
	}
}

func TestWhatIsLoggedTwiceShowsOnce(t *testing.T) {
	hosttest.ExpectLog(t, []string{
		line("session_meta", `"id":"th","cwd":"/p"`),
		line("turn_context", `"cwd":"/p"`),
		said("<environment_context>linux</environment_context>"),
		said("build"),
		line("event_msg", `"type":"user_message","message":"build"`),
		said("<skill><name>builder</name></skill>"),
		callMake,
		line("event_msg", `"type":"item_completed","item":{"type":"CommandExecution","id":"c","command":"make","exit_code":2}`),
		output("no rule"),
		line("event_msg", `"type":"agent_message","message":"No luck."`),
	}, "codex: build [builder] | exec_command make failed > No luck.")
}

func TestAnEventAloneIsAStep(t *testing.T) {
	hosttest.ExpectLog(t, []string{
		said("go"),
		line("event_msg", `"type":"patch_apply_end","call_id":"p","success":true,"changes":{"a.txt":{}}`),
		line("event_msg", `"type":"mcp_tool_call_end","call_id":"m","result":{"Ok":{}},`+
			`"invocation":{"server":"refine","tool":"load_skill","arguments":{"name":"db"}}`),
	}, "codex: go | apply_patch a.txt ran | mcp__refine__load_skill db ran [db]")
}

func TestTheRequestIsWhatThePersonTyped(t *testing.T) {
	const fromEditor = "# Context from my IDE setup:\n\n## Active file: a.go\n\n## My request for Codex:\nfix this\n"
	hosttest.ExpectLog(t, []string{
		said(fromEditor), line("event_msg", fmt.Sprintf(`"type":"user_message","message":%q`, fromEditor)),
		line("event_msg", `"type":"exec_command_end","call_id":"u","source":"user_shell","command":"ls"`),
		said("<user_shell_command>\n<command>\nls\n</command>\n<result>\nExit code: 0\n</result>\n</user_shell_command>"),
	}, "codex: fix this", "codex: !ls | ! ls ran")
}

func TestACommandFailsWhenAWaitForItDoes(t *testing.T) {
	for code, want := range map[int]string{0: "ran", 1: "failed"} {
		hosttest.ExpectLog(t, []string{
			said("build"), callMake, output("Wall time: 1 s\nProcess running with session ID 7\nOutput:\n"),
			line("response_item", `"type":"function_call","name":"write_stdin","call_id":"c","arguments":"{\"session_id\":7}"`),
			output(fmt.Sprintf("Wall time: 1 s\nProcess exited with code %d\nOutput:\n", code)),
		}, fmt.Sprintf("codex: build | exec_command make %s | write_stdin %[1]s", want))
	}
}

func TestTurnsThatWereTakenBackAreMarked(t *testing.T) {
	hosttest.ExpectLog(t, []string{
		said("a"), said("b"), said("c"), line("event_msg", `"type":"thread_rolled_back","num_turns":2`), said("d"),
	}, "codex: a", "codex: b undone", "codex: c undone", "codex: d")
}

func TestAScriptGivesWayToItsCalls(t *testing.T) {
	script := line("response_item", `"type":"custom_tool_call","name":"exec","call_id":"c","input":"run()"`)
	made := line("event_msg", `"type":"item_completed","item":{"type":"CommandExecution","id":"e","command":"make","exit_code":2}`)
	hosttest.ExpectLog(t, []string{said("go"), script, made, output("Script completed")}, "codex: go | shell make failed")
	hosttest.ExpectLog(t, []string{said("go"), script, output("Script completed")}, "codex: go | exec run() ran")
}

func TestAForkShowsOnlyWhatIsNew(t *testing.T) {
	answer := func(text string) string {
		return line("event_msg", fmt.Sprintf(`"type":"agent_message","message":%q`, text))
	}
	dir := t.TempDir()
	past := strings.Join([]string{
		line("session_meta", `"id":"a"`), said("hello"), answer("Hi."), said("build"), callMake, output("ok"), answer("Built."),
	}, "\n")
	fork := strings.Join([]string{line("session_meta", `"id":"b","forked_from_id":"a"`), past, said("hello"), answer("Hi again.")}, "\n")
	storetest.Write(t, dir+"/a.jsonl", past)
	storetest.Write(t, dir+"/b.jsonl", strings.ReplaceAll(fork, "T09:", "T10:"))
	hosttest.ExpectTurns(t, []string{dir + "/a.jsonl", dir + "/b.jsonl"},
		"codex: hello > Hi.", "codex: build | exec_command make ran > Built.", "codex: hello > Hi again.")
}

func TestASubagentsRolloutIsEvidence(t *testing.T) {
	dir := t.TempDir() + "/sessions/2026/03/"
	storetest.Write(t, dir+"01/a.jsonl", line("session_meta", `"id":"a"`)+"\n"+output(`{"agent_id":"gone"}`))
	storetest.Write(t, dir+"02/b.jsonl", line("session_meta", `"id":"b","parent_thread_id":"a"`))
	storetest.Write(t, dir+"02/c.jsonl", line("session_meta", `"id":"c","source":{"subagent":{"thread_spawn":{"parent_thread_id":"b"}}}`))
	storetest.Write(t, dir+"02/d.jsonl", line("session_meta", `"id":"d","parent_thread_id":"other"`))
	var got []string
	for _, c := range collect.FromLogs("run", []string{dir + "01/a.jsonl"}, hosts.SubagentsOf) {
		got = append(got, c.Label+" "+strings.TrimPrefix(c.Path, dir))
	}
	want := []string{"session transcript 01/a.jsonl", "subagent b 02/b.jsonl", "subagent c 02/c.jsonl", "subagent gone "}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASubagentsRequestIsNoPersons(t *testing.T) {
	hosttest.ExpectLog(t, []string{line("session_meta", `"id":"b","parent_thread_id":"a"`), said("review")}, "codex: review relayed")
	hosttest.ExpectLog(t, []string{line("session_meta", `"id":"b","forked_from_id":"a"`), said("review")}, "codex: review")
}
