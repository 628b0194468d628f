package codex

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// readLine reads a line of a rollout, which logs most things twice: as the model saw them, and as an event.
func readLine(r *logline.Reader, v jsonline.Value, kind []byte) (e logline.Entry, ok bool) {
	if string(kind) != "response_item" && string(kind) != "event_msg" && string(kind) != "session_meta" {
		return e, false
	}
	stamp, payload := v.Get("timestamp"), v.Get("payload")
	switch string(kind) {
	case "session_meta":
		e.Header, e.Thread, e.Cwd = true, payload.Get("id").Text(), payload.Get("cwd").Text()
		spawned := payload.Get("source").Get("subagent").Get("thread_spawn")
		e.Delegated = payload.Get("source").Get("subagent").Exists() || payload.Get("parent_thread_id").Exists()
		e.Parent = cmp.Or(payload.Get("parent_thread_id").Text(), spawned.Get("parent_thread_id").Text(), payload.Get("forked_from_id").Text())
	case "response_item":
		e.Events = responseItem(r, payload, stamp)
	case "event_msg":
		if payload.Get("type").Is("item_completed") {
			payload = payload.Get("item")
		}
		e.Events = eventMessage(r, payload, stamp)
	}
	e.At = logline.TimeOf(stamp)
	return e, true
}

// callEvent makes the event of a call. A fork stamps its copies anew, so an id that looks unique is key enough.
func callEvent(kind logline.Kind, v, stamp jsonline.Value, step model.Step) []logline.Event {
	const uniqueFrom = 20
	id := v.Get("call_id")
	if !id.Exists() {
		id = v.Get("id")
	}
	key := logline.HashOf(id)
	if len(id.Bytes()) < uniqueFrom || bytes.ContainsAny(id.Bytes(), ": ") {
		key = logline.HashOf(stamp, v)
	}
	return []logline.Event{{Kind: kind, ID: logline.HashOf(id), Key: key, Step: step}}
}

func responseItem(r *logline.Reader, v, stamp jsonline.Value) []logline.Event {
	switch kind := r.Name(v.Get("type")); kind {
	case "message":
		if v.Get("role").Is("user") {
			return userMessage(v.Get("content"), stamp)
		} else if v.Get("role").Is("assistant") {
			return r.Answer(nil, v.Get("content"))
		}
	case "function_call", "tool_search_call":
		tool, args := cmp.Or(r.Name(v.Get("name")), "tool_search"), v.Get("arguments")
		events := callEvent(logline.Call, v, stamp, r.Call(tool, args))
		if tool == "write_stdin" {
			inner, _ := r.ParseInner(args.Text()) // what does not parse names no process
			events[0].Process = logline.HashOf(inner.Get("session_id"))
		}
		return events
	case "reasoning":
		return r.Thought(nil, v.Get("summary"))
	case "custom_tool_call":
		events := callEvent(logline.Call, v, stamp, r.Call(r.Name(v.Get("name")), v.Get("input")))
		events[0].Script = v.Get("name").Is("exec")
		return events
	case "local_shell_call":
		return callEvent(logline.Call, v, stamp, r.Call("local_shell", v.Get("action")))
	case "web_search_call", "image_generation_call": // the provider runs these, so no output follows
		step := r.Call(strings.TrimSuffix(kind, "_call"), v.Get("action"))
		step.Disposition = statusOf(v)
		return callEvent(logline.Call, v, stamp, step)
	case "function_call_output", "custom_tool_call_output", "tool_search_output":
		text := logline.TextOf(v.Get("output"))
		return []logline.Event{{Kind: logline.Result, ID: logline.HashOf(v.Get("call_id")), Step: outcome(r, text), Process: processIn(text)}}
	}
	return nil
}

var injected = regexp.MustCompile(`^\s*(?:# AGENTS\.md instructions|</?image\b|` +
	`<(?:environment_context|user_instructions|turn_aborted|hook_prompt|subagent_notification|` +
	`user_action|permissions|recommended_plugins|\w+_context|\w+_instructions)\b)`)

func userMessage(content, stamp jsonline.Value) (events []logline.Event) {
	var typed []string
	for block := range content.Items() {
		switch text := logline.TextOf(block); {
		case strings.HasPrefix(text, "<skill>"):
			events = append(events, logline.Event{Kind: logline.SkillLoad, Text: strings.Clone(logline.Between(text, "<name>", "</name>"))})
		case strings.HasPrefix(text, "<user_shell_command>"):
			events = append(events, logline.OwnRun(logline.Between(text, "<command>", "</command>"), logline.HashOf(stamp, block))...)
			events = append(events, logline.OwnOutput(logline.Between(text, "<result>", "</result>")))
		case text != "" && !injected.MatchString(text):
			typed = append(typed, request(text))
		}
	}
	if typed == nil {
		return events
	}
	prompt := logline.Event{Kind: logline.Prompt, Echo: true, Key: logline.HashOf(stamp, content), Text: strings.Join(typed, "\n")}
	return slices.Insert(events, 0, prompt)
}

var requestHeading = regexp.MustCompile(`(?m)^## My request(?: for Codex)?:`)

// request returns what a person typed, less the open files and selections that an editor puts before it.
func request(text string) string {
	if logline.HasAnyPrefix(strings.TrimSpace(text), "#", "<") {
		if at := requestHeading.FindStringIndex(text); at != nil {
			return strings.TrimSpace(text[at[1]:])
		}
	}
	return text
}

func eventMessage(r *logline.Reader, v, stamp jsonline.Value) []logline.Event {
	var step model.Step
	switch string(v.Get("type").Bytes()) {
	case "user_message":
		return []logline.Event{{Kind: logline.Prompt, Key: logline.HashOf(stamp, v), Text: request(v.Get("message").Text())}}
	case "UserMessage":
		return []logline.Event{{Kind: logline.Prompt, Key: logline.HashOf(stamp, v), Text: request(logline.TextOf(v.Get("content")))}}
	case "agent_message":
		return r.Answer(nil, v.Get("message"))
	case "AgentMessage":
		return r.Answer(nil, v.Get("content"))
	case "agent_reasoning":
		return r.Thought(nil, v.Get("text"))
	case "Reasoning":
		return r.Thought(nil, v.Get("summary_text"))
	case "error":
		return []logline.Event{{Kind: logline.Error, Text: v.Get("message").Text()}}
	case "thread_rolled_back":
		count, _ := strconv.Atoi(v.Get("num_turns").Text()) // without it, nothing is known to be undone
		return []logline.Event{{Kind: logline.Undo, Count: count}}
	case "exec_command_end", "CommandExecution":
		if v.Get("source").Is("user_shell") { // a message has it too
			return nil
		}
		step = r.Call("shell", v.Get("command"))
		step.Disposition, step.Result = statusOf(v), v.Get("aggregated_output").Text()
	case "patch_apply_end", "FileChange":
		step = r.Call("apply_patch", v.Get("changes"))
		for file := range v.Get("changes").Members() {
			step.Summary = strings.TrimSpace(step.Summary + " " + file.Text())
		}
		step.Disposition, step.Result = statusOf(v), cmp.Or(v.Get("stderr").Text(), v.Get("stdout").Text())
	case "mcp_tool_call_end", "McpToolCall":
		step = mcpStep(r, v)
	default:
		return nil
	}
	return callEvent(logline.Completed, v, stamp, step)
}

func mcpStep(r *logline.Reader, v jsonline.Value) model.Step {
	call, result, failure := v, v.Get("result"), v.Get("error").Get("message")
	if v.Get("invocation").Exists() {
		call, result, failure = v.Get("invocation"), result.Get("Ok"), result.Get("Err")
	}
	step := r.Call("mcp__"+call.Get("server").Text()+"__"+call.Get("tool").Text(), call.Get("arguments"))
	step.Disposition, step.Result = statusOf(v), cmp.Or(failure.Text(), logline.TextOf(result.Get("content")))
	if failure.Exists() || result.Get("isError").IsTrue() {
		step.Disposition = cmp.Or(refusal(step.Result), model.Failed)
	}
	return step
}

func statusOf(v jsonline.Value) model.Disposition {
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
	exitCode   = regexp.MustCompile(`^(?:(?:Chunk ID|Wall time|Command): .*\n)*(?:Exit code:|Process exited with code) (-?\d+)`)
	toolFailed = regexp.MustCompile(`^(?:\w+ (?:verification )?failed\b|failed to parse function arguments|` +
		`failed in sandbox|execution error|unsupported call)`)
	refused = regexp.MustCompile(`^(?:Wall time: .*\n)?(?:.*Rejected\(\\?")?(?:(?:exec command|patch) )?` +
		`(?:(rejected by user|user (?:rejected|cancelled) MCP tool call|aborted by user|aborted$)|` +
		`.*\brejected: |.*rejected by user approval settings)`)
)

// processIn names the command that an output says is still running, or returns 0.
func processIn(text string) uint64 {
	const header = 200
	own, _, _ := strings.Cut(text[:min(len(text), header)], "Output:")
	if id := logline.Between(own, "Process running with session ID ", "\n"); id != "" {
		return logline.Hash(id)
	}
	return 0
}

// refusal returns who refused a call, or "".
func refusal(text string) model.Disposition {
	const longest = 2000
	says := func(word string) bool { return strings.Contains(text, word) }
	if len(text) > longest || !says("ejected") && !says("aborted") && !says("cancelled") {
		return ""
	}
	switch m := refused.FindStringSubmatch(text); {
	case m == nil:
		return ""
	case m[1] == "" || strings.Contains(text, "rejected by user approval settings"):
		return model.Blocked
	}
	return model.Denied
}

// outcome reads an output, which has no flag for an error.
func outcome(r *logline.Reader, text string) model.Step {
	const header = 300
	step, code := model.Step{Disposition: model.Ran, Result: text}, ""
	if strings.HasPrefix(text, `{"output"`) {
		if v, ok := r.ParseInner(text); ok {
			step.Result, code = v.Get("output").Text(), v.Get("metadata").Get("exit_code").Text()
		}
	} else if m := exitCode.FindStringSubmatch(text[:min(len(text), header)]); m != nil {
		code = m[1]
	}
	switch {
	case code == "0":
	case code != "":
		step.Disposition = model.Failed
	case refusal(text) != "":
		step.Disposition = refusal(text)
	case toolFailed.MatchString(text[:min(len(text), header)]):
		step.Disposition = model.Failed
	}
	if r.Detail < logline.Full && step.Disposition == model.Ran {
		step.Result = ""
	}
	return step
}
