package pi

import (
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// readLine reads a line of pi or Orphus.
func readLine(r *logline.Reader, v jsonline.Value, kind []byte) (e logline.Entry, ok bool) {
	switch string(kind) {
	case "session":
		e.Header, e.Thread, e.Cwd = true, v.Get("id").Text(), v.Get("cwd").Text()
	case "message":
		e.Events = readMessage(r, v)
	case "tool_result":
		e.Events = []logline.Event{{Kind: logline.Completed, Step: plainResult(v)}}
	case "custom":
		if data := v.Get("data"); v.Get("customType").Is("orphus.tool.audit.v1") && data.Get("outcome").Is("blocked") {
			e.Events = []logline.Event{{
				Kind: logline.Result, ID: logline.HashOf(data.Get("toolCallId")),
				Step: model.Step{Tool: data.Get("toolName").Text(), Disposition: model.Blocked, Result: data.Get("reason").Text()},
			}}
		}
	case "custom_message", "model_change", "thinking_level_change", "compaction", "context_compaction", "branch_summary",
		"label", "session_info":
	default:
		return e, false
	}
	e.At = logline.TimeOf(v.Get("timestamp"))
	return e, true
}

func readMessage(r *logline.Reader, v jsonline.Value) (events []logline.Event) {
	stamp, message := v.Get("timestamp"), v.Get("message")
	content := message.Get("content")
	if !message.IsObject() { // the plain form: role and text on the line itself
		message, content = v, v.Get("text")
	}
	switch string(message.Get("role").Bytes()) {
	case "user":
		return prompt(logline.TextOf(content), logline.HashOf(stamp, v.Get("id"), content))
	case "assistant":
		if content.IsString() {
			return r.Answer(nil, content)
		}
		for block := range content.Items() {
			if id := block.Get("id"); block.Get("type").Is("toolCall") {
				events = append(events, logline.Event{
					Kind: logline.Call, ID: logline.HashOf(id), Key: logline.CallKey(stamp, v.Get("id"), id, len(events)),
					Step: r.Call(r.Name(block.Get("name")), block.Get("arguments")),
				})
			} else if block.Get("type").Is("thinking") {
				events = r.Thought(events, block.Get("thinking"))
			} else {
				events = r.Answer(events, block.Get("text"))
			}
		}
		if message.Get("stopReason").Is("error") {
			events = append(events, logline.Event{Kind: logline.Error, Text: message.Get("errorMessage").Text()})
		}
	case "bashExecution":
		output := r.TextAt(logline.Full, message.Get("output"))
		return append(logline.OwnRun(message.Get("command").Text(), logline.HashOf(stamp, v.Get("id"))), logline.OwnOutput(output))
	case "toolResult":
		step := model.Step{Tool: r.Name(message.Get("toolName")), Disposition: model.Ran}
		if message.Get("isError").IsTrue() {
			step.Disposition, step.Result = model.Failed, logline.TextOf(content)
		} else {
			step.Result = r.TextAt(logline.Full, content)
		}
		if step.Disposition == model.Failed && strings.HasPrefix(step.Result, "Tool execution was blocked") {
			step.Disposition = model.Blocked
		}
		return []logline.Event{{Kind: logline.Result, ID: logline.HashOf(message.Get("toolCallId")), Step: step}}
	}
	return events
}

// prompt takes apart a typed /skill:name, which pi logs as the skill's text and then what followed the name.
func prompt(text string, key uint64) []logline.Event {
	if strings.HasPrefix(text, `<skill name="`) {
		if _, rest, ok := strings.Cut(text, "</skill>"); ok {
			name := strings.Clone(logline.Between(text, `"`, `"`))
			if rest = strings.TrimSpace(rest); rest == "" {
				rest = name
			}
			return []logline.Event{{Kind: logline.Prompt, Key: key, Text: rest}, {Kind: logline.SkillLoad, Text: name}}
		}
	}
	return []logline.Event{{Kind: logline.Prompt, Key: key, Text: text}}
}

var saysFailed = regexp.MustCompile(`\bFAIL(?:ED)?\b|(?i:\b(?:error|fatal):)`)

// plainResult reads a result of the plain form. It has no call, and may have no flag, so then its text decides.
func plainResult(v jsonline.Value) model.Step {
	step := model.Step{Tool: v.Get("tool").Text(), Disposition: model.Ran, Result: v.Get("text").Text()}
	if flag := v.Get("isError"); flag.IsTrue() || !flag.Exists() && saysFailed.MatchString(step.Result) {
		step.Disposition = model.Failed
	}
	return step
}
