package host

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
)

// codex reads a line of a Codex rollout, which logs most things twice: as the model saw them, and as an event.
func (r *Reader) codex(v jsonline.Value) Entry {
	stamp, payload := v.Get("timestamp"), v.Get("payload")
	e := Entry{Host: Codex, At: timeOf(stamp)}
	switch string(v.Get("type").Bytes()) {
	case "session_meta":
		e.Header, e.Thread, e.Cwd = true, payload.Get("id").Text(), payload.Get("cwd").Text()
	case "response_item":
		e.Events = r.codexItem(payload, stamp)
	case "event_msg":
		if payload.Get("type").Is("item_completed") {
			payload = payload.Get("item")
		}
		e.Events = r.codexEvent(payload, stamp)
	}
	return e
}

// codexCall makes the event of a call. A fork stamps its copies anew, so an id that looks unique is key enough.
func codexCall(kind Kind, v, stamp jsonline.Value, step model.Step) []Event {
	const uniqueFrom = 20
	id := v.Get("call_id")
	if !id.Exists() {
		id = v.Get("id")
	}
	key := hashOf(id)
	if len(id.Bytes()) < uniqueFrom || bytes.ContainsAny(id.Bytes(), ": ") {
		key = hashOf(stamp, v)
	}
	return []Event{{Kind: kind, ID: hashOf(id), Key: key, Step: step}}
}

func (r *Reader) codexItem(v, stamp jsonline.Value) []Event {
	switch kind := r.name(v.Get("type")); kind {
	case "message":
		if v.Get("role").Is("user") {
			return codexUserMessage(v.Get("content"), stamp)
		} else if v.Get("role").Is("assistant") {
			return r.answer(nil, v.Get("content"))
		}
	case "function_call", "tool_search_call":
		return codexCall(Call, v, stamp, r.call(cmp.Or(r.name(v.Get("name")), "tool_search"), v.Get("arguments")))
	case "custom_tool_call":
		return codexCall(Call, v, stamp, r.call(r.name(v.Get("name")), v.Get("input")))
	case "local_shell_call":
		return codexCall(Call, v, stamp, r.call("local_shell", v.Get("action")))
	case "web_search_call", "image_generation_call": // the provider runs these, so no output follows
		step := r.call(strings.TrimSuffix(kind, "_call"), v.Get("action"))
		step.Disposition = codexStatus(v)
		return codexCall(Call, v, stamp, step)
	case "function_call_output", "custom_tool_call_output", "tool_search_output":
		return []Event{{Kind: Result, ID: hashOf(v.Get("call_id")), Step: r.codexOutcome(textOf(v.Get("output")))}}
	}
	return nil
}

var codexInjected = regexp.MustCompile(`^\s*(?:# AGENTS\.md instructions|</?image\b|<(?:environment_context|user_instructions|turn_aborted|` +
	`user_shell_command|subagent_notification|user_action|permissions|recommended_plugins|\w+_context|\w+_instructions)\b)`)

func codexUserMessage(content, stamp jsonline.Value) (events []Event) {
	var typed []string
	for block := range content.Items() {
		switch text := textOf(block); {
		case strings.HasPrefix(text, "<skill>"):
			events = append(events, Event{Kind: SkillLoad, Text: strings.Clone(between(text, "<name>", "</name>"))})
		case text != "" && !codexInjected.MatchString(text):
			typed = append(typed, text)
		}
	}
	if typed == nil {
		return events
	}
	return append([]Event{{Kind: Prompt, Echo: true, Key: hashOf(stamp, content), Text: strings.Join(typed, "\n")}}, events...)
}

func (r *Reader) codexEvent(v, stamp jsonline.Value) []Event {
	var step model.Step
	switch string(v.Get("type").Bytes()) {
	case "user_message":
		return []Event{{Kind: Prompt, Key: hashOf(stamp, v), Text: v.Get("message").Text()}}
	case "UserMessage":
		return []Event{{Kind: Prompt, Key: hashOf(stamp, v), Text: textOf(v.Get("content"))}}
	case "agent_message":
		return r.answer(nil, v.Get("message"))
	case "AgentMessage":
		return r.answer(nil, v.Get("content"))
	case "exec_command_end", "CommandExecution":
		step = r.call("shell", v.Get("command"))
		step.Disposition, step.Result = codexStatus(v), v.Get("aggregated_output").Text()
	case "patch_apply_end", "FileChange":
		step = r.call("apply_patch", v.Get("changes"))
		for file := range v.Get("changes").Members() {
			step.Summary = strings.TrimSpace(step.Summary + " " + file.Text())
		}
		step.Disposition, step.Result = codexStatus(v), cmp.Or(v.Get("stderr").Text(), v.Get("stdout").Text())
	case "mcp_tool_call_end", "McpToolCall":
		step = r.codexMCP(v)
	default:
		return nil
	}
	return codexCall(Completed, v, stamp, step)
}

func (r *Reader) codexMCP(v jsonline.Value) model.Step {
	call, result, failure := v, v.Get("result"), v.Get("error").Get("message")
	if v.Get("invocation").Exists() {
		call, result, failure = v.Get("invocation"), result.Get("Ok"), result.Get("Err")
	}
	step := r.call("mcp__"+call.Get("server").Text()+"__"+call.Get("tool").Text(), call.Get("arguments"))
	step.Disposition, step.Result = codexStatus(v), cmp.Or(failure.Text(), textOf(result.Get("content")))
	if failure.Exists() || result.Get("isError").IsTrue() {
		step.Disposition = cmp.Or(codexRefusal(step.Result), model.Failed)
	}
	return step
}

func codexStatus(v jsonline.Value) model.Disposition {
	switch status, code := v.Get("status"), v.Get("exit_code"); {
	case status.Is("declined"):
		return model.Denied
	case status.Is("failed"), v.Get("success").Is("false"), len(bytes.Trim(code.Bytes(), "0.")) > 0:
		return model.Failed
	}
	return model.Ran
}

var (
	// Only the lines above "Output:" are Codex's own.
	codexExit    = regexp.MustCompile(`^(?:(?:Chunk ID|Wall time|Command): .*\n)*(?:Exit code:|Process exited with code) (-?\d+)`)
	codexFailure = regexp.MustCompile(`^(?:\w+ (?:verification )?failed\b|failed to parse function arguments|failed in sandbox|execution error|unsupported call)`)
	codexRefused = regexp.MustCompile(`^(?:Wall time: .*\n)?(?:.*Rejected\(\\?")?(?:(?:exec command|patch) )?` +
		`(?:(rejected by user|user (?:rejected|cancelled) MCP tool call|aborted by user|aborted$)|.*\brejected: |.*rejected by user approval settings)`)
)

// codexRefusal returns who refused a call, or "".
func codexRefusal(text string) model.Disposition {
	const longest = 2000
	if len(text) > longest || !strings.Contains(text, "ejected") && !strings.Contains(text, "aborted") && !strings.Contains(text, "cancelled") {
		return ""
	}
	switch m := codexRefused.FindStringSubmatch(text); {
	case m == nil:
		return ""
	case m[1] == "" || strings.Contains(text, "rejected by user approval settings"):
		return model.Blocked
	}
	return model.Denied
}

// codexOutcome reads an output, which has no flag for an error.
func (r *Reader) codexOutcome(text string) model.Step {
	const header = 300
	step, code := model.Step{Disposition: model.Ran, Result: text}, ""
	if strings.HasPrefix(text, `{"output"`) {
		if v, ok := r.inner.Parse([]byte(text)); ok {
			step.Result, code = v.Get("output").Text(), v.Get("metadata").Get("exit_code").Text()
		}
	} else if m := codexExit.FindStringSubmatch(text[:min(len(text), header)]); m != nil {
		code = m[1]
	}
	switch {
	case code == "0":
	case code != "":
		step.Disposition = model.Failed
	case codexRefusal(text) != "":
		step.Disposition = codexRefusal(text)
	case codexFailure.MatchString(text[:min(len(text), header)]):
		step.Disposition = model.Failed
	}
	if r.Detail < Full && step.Disposition == model.Ran {
		step.Result = ""
	}
	return step
}
