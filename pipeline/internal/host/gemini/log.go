package gemini

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

const shellTool = "run_shell_command"

// readLine reads a line of a chat. A message is logged again, whole, each time that it gains something.
func readLine(r *logline.Reader, v jsonline.Value, kind []byte) (e logline.Entry, ok bool) {
	switch string(kind) {
	case "":
		if v.Get("projectHash").Exists() {
			return logline.Entry{Header: true, Thread: v.Get("sessionId").Text()}, true
		}
		return e, v.Get("$set").Exists() || v.Get("$patch").Exists() || v.Get("$rewindTo").Exists()
	case "user":
		e.Events = prompt(v)
	case "gemini":
		e.Events = reply(r, v)
	case "info", "warning", "error":
	default:
		return e, false
	}
	e.At = logline.TimeOf(v.Get("timestamp"))
	return e, v.Get("id").Exists() && v.Get("content").Exists()
}

// prompt sorts what a person typed from tools' results, and from what Gemini CLI says in their name.
func prompt(v jsonline.Value) []logline.Event {
	content := v.Get("content")
	for part := range content.Items() {
		if part.Get("functionResponse").Exists() {
			return nil
		}
	}
	// The content also has the text of each file that the person named.
	text := cmp.Or(logline.TextOf(v.Get("displayContent")), logline.TextOf(content))
	text, _, _ = strings.Cut(text, "--- Content from referenced files ---")
	text = strings.TrimSpace(text)
	if text == "" || logline.HasAnyPrefix(text, "<session_context>", "<hook_context>", "<state_snapshot>") {
		return nil
	}
	return []logline.Event{{Kind: logline.Prompt, Key: logline.HashOf(v.Get("id"), v.Get("timestamp")), Text: text}}
}

func reply(r *logline.Reader, v jsonline.Value) (events []logline.Event) {
	content := v.Get("content")
	if content.IsString() {
		events = r.Answer(events, content)
	}
	for part := range content.Items() {
		if !part.Get("thought").IsTrue() {
			events = r.Answer(events, part.Get("text"))
		} else {
			events = r.Thought(events, part.Get("text"))
		}
	}
	for thought := range v.Get("thoughts").Items() {
		events = r.Thought(events, thought.Get("description"))
	}
	for call := range v.Get("toolCalls").Items() {
		id := logline.HashOf(v.Get("id"), call.Get("id"))
		tool := r.Name(call.Get("name"))
		events = append(events, logline.Event{Kind: logline.Call, ID: id, Key: id, Step: r.Call(tool, call.Get("args"))})
		if step := outcome(r, tool, call); step.Disposition != "" {
			events = append(events, logline.Event{Kind: logline.Result, ID: id, Step: step})
		}
	}
	return events
}

// outcome reads how a call ended. It has no disposition while the call is only scheduled.
func outcome(r *logline.Reader, tool string, call jsonline.Value) model.Step {
	status := call.Get("status")
	if status.Is("success") && tool != shellTool && r.Detail < logline.Full {
		return model.Step{Disposition: model.Ran}
	}
	step, failed := model.Step{Result: resultOf(call)}, status.Is("error")
	if tool == shellTool && status.Is("success") { // as it is for any command that started
		step.Result, failed = commandOutput(step.Result)
	}
	switch {
	case status.Is("cancelled"):
		step.Disposition = model.Denied
	case status.Is("error") && deniedByPolicy.MatchString(step.Result):
		step.Disposition = model.Blocked
	case failed:
		step.Disposition = model.Failed
	case status.Is("success"):
		step.Disposition = model.Ran
		if r.Detail < logline.Full {
			step.Result = ""
		}
	}
	return step
}

var deniedByPolicy = regexp.MustCompile(`^Tool execution (?:for ".*" )?denied by policy\.`)

func resultOf(call jsonline.Value) (text string) {
	for part := range call.Get("result").Items() {
		response := part.Get("functionResponse").Get("response")
		text += cmp.Or(response.Get("error").Text(), response.Get("output").Text())
	}
	return strings.TrimSuffix(strings.TrimPrefix(text, "<untrusted_context>\n"), "\n</untrusted_context>")
}

// commandOutput drops the process ids from a command's result, since they differ each time, and reports whether it failed.
func commandOutput(result string) (output string, failed bool) {
	for _, label := range []string{"\nProcess Group PGID: ", "\nBackground PIDs: "} {
		if at := strings.LastIndexByte(result, '\n'); at >= 0 && strings.HasPrefix(result[at:], label) {
			result = result[:at]
		}
	}
	last := result[strings.LastIndexByte(result, '\n')+1:]
	failed = logline.HasAnyPrefix(last, "Exit Code: ", "Signal: ")
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(result, "Output: (empty)"), "Output: ")), failed
}
