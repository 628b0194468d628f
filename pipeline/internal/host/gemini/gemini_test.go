package gemini_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/gemini"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosttest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

const header = `{"sessionId":"s1","projectHash":"ab12","startTime":"2026-03-01T09:00:00.000Z","kind":"main"}`

func message(id, kind, rest string) string {
	return fmt.Sprintf(`{"id":%q,"timestamp":"2026-03-01T09:00:01.000Z","type":%q,%s}`, id, kind, rest)
}

// call returns the lines of a call: one when it is scheduled, one with its response, and the response again as the user's.
func call(id, tool, args, status, response string) []string {
	asked := fmt.Sprintf(`"content":"","toolCalls":[{"id":"c","name":%q,"args":%s,`, tool, args)
	result := fmt.Sprintf(`[{"functionResponse":{"id":"c","response":%s}}]`, response)
	return []string{
		message(id, "gemini", asked+`"status":"scheduled"}]`),
		message(id, "gemini", asked+fmt.Sprintf(`"status":%q,"result":%s}]`, status, result)),
		message(id+"r", "user", `"content":`+result),
	}
}

func shell(id, command, output string) []string {
	response := `{"output":"<untrusted_context>\nOutput: ` + output + `\nProcess Group PGID: 77\n</untrusted_context>"}`
	return call(id, "run_shell_command", fmt.Sprintf(`{"command":%q}`, command), "success", response)
}

func TestAChatReadsAsTurns(t *testing.T) {
	hosttest.ExpectLog(t, slices.Concat(
		[]string{
			header,
			message("0", "user", `"content":[{"text":"<session_context>\nToday is Sunday."}]`),
			message("1", "user", `"content":[{"text":"ship @a.txt"},{"text":"\n--- Content from referenced files ---"},{"text":"A."}]`),
			`{"$set":{"lastUpdated":"2026-03-01T09:00:01.000Z"}}`,
		},
		call("2", "activate_skill", `{"name":"release"}`, "success", `{"output":"Tag it."}`),
		shell("3", "make", `(empty)\nExit Code: 2`),
		shell("4", "echo Exit Code: 1", `Exit Code: 1`),
		call("5", "run_shell_command", `{"command":"rm x"}`, "error", `{"error":"Tool execution denied by policy."}`),
		call("6", "replace", `{"file_path":"a.txt"}`, "cancelled", `{"error":"[Operation Cancelled] Reason: User denied execution."}`),
		call("7", "read_file", `{"file_path":"b.txt"}`, "error", `{"error":"File not found"}`),
		[]string{
			message("8", "gemini", `"content":[{"text":"Shipped."},{"text":"Hm.","thought":true}]`),
			message("9", "info", `"content":"Update available."`),
			`{"$patch":{"updates":[]}}`, `{"$rewindTo":"9"}`,
			message("10", "user", `"content":[{"text":"The long text of a command."}],"displayContent":[{"text":"/lint"}]`),
		},
		shell("11", "sleep 9", "")[:1],
	),
		"gemini-cli: ship @a.txt | activate_skill release ran [release] | run_shell_command make failed"+
			" | run_shell_command echo Exit Code: 1 ran | run_shell_command rm x blocked | replace a.txt denied"+
			" | read_file b.txt failed > Shipped.",
		"gemini-cli: /lint | run_shell_command sleep 9 unknown")
}

func TestAStepHasTheCommandsOwnOutputAndBothItsLines(t *testing.T) {
	path := t.TempDir() + "/chat.jsonl"
	lines := shell("1", "make", `no rule\nExit Code: 2`)
	storetest.Write(t, path, header+"\n"+lines[0]+"\n"+lines[1]+"\n")
	turn, err := transcript.LastTurn(path)
	storetest.Must(t, err)
	if s := turn.Steps[0]; turn.Thread != "s1" || s.Result != "no rule\nExit Code: 2" || s.Line != 2 || s.ResultLine != 3 {
		t.Errorf("the turn is %+v", turn)
	}
}

func TestChatsAreFoundByTheFolderThatTheyStartedIn(t *testing.T) {
	home := t.TempDir()
	for name, started := range map[string]string{"api": "/src/shop/api\n", "shop": "/old/shop", "shop-1": "/src/shop", "shop2": "/src/shop2"} {
		storetest.Write(t, home+"/.gemini/tmp/"+name+"/.project_root", started)
	}
	storetest.Write(t, home+"/.gemini/tmp/bin/rg", "")
	want := []host.Place{{Path: home + "/.gemini/tmp/api/chats"}, {Path: home + "/.gemini/tmp/shop-1/chats"}}
	for _, variable := range []string{"HOME", "GEMINI_CLI_HOME"} {
		if got := gemini.Host().Logs.Places("/src/shop", hosttest.Env(variable, home)); !slices.Equal(got, want) {
			t.Errorf("with %s the places are %v", variable, got)
		}
	}
}
