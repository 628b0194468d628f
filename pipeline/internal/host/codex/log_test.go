package codex_test

import (
	"fmt"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosttest"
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
