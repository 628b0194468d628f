package host

import (
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
)

// pi reads a line of pi or Orphus.
func (r *Reader) pi(v jsonline.Value) Entry {
	e := Entry{Host: Pi, At: timeOf(v.Get("timestamp"))}
	switch string(v.Get("type").Bytes()) {
	case "session":
		e.Header, e.Thread, e.Cwd = true, v.Get("id").Text(), v.Get("cwd").Text()
	case "message":
		e.Events = r.piMessage(v)
	case "tool_result":
		e.Events = []Event{{Kind: Completed, Step: plainResult(v)}}
	case "custom":
		if data := v.Get("data"); v.Get("customType").Is("orphus.tool.audit.v1") && data.Get("outcome").Is("blocked") {
			e.Events = []Event{{
				Kind: Result, ID: hashOf(data.Get("toolCallId")),
				Step: model.Step{Tool: data.Get("toolName").Text(), Disposition: model.Blocked, Result: data.Get("reason").Text()},
			}}
		}
	}
	return e
}

func (r *Reader) piMessage(v jsonline.Value) (events []Event) {
	stamp, message := v.Get("timestamp"), v.Get("message")
	content := message.Get("content")
	if !message.IsObject() { // the plain form: role and text on the line itself
		message, content = v, v.Get("text")
	}
	switch string(message.Get("role").Bytes()) {
	case "user":
		return piPrompt(textOf(content), hashOf(stamp, v.Get("id"), content))
	case "assistant":
		if content.IsString() {
			return r.answer(nil, content)
		}
		for block := range content.Items() {
			if id := block.Get("id"); block.Get("type").Is("toolCall") {
				events = append(events, Event{
					Kind: Call, ID: hashOf(id), Key: callKey(stamp, v.Get("id"), id, len(events)),
					Step: r.call(r.name(block.Get("name")), block.Get("arguments")),
				})
			} else {
				events = r.answer(events, block.Get("text"))
			}
		}
	case "toolResult":
		step := model.Step{Tool: r.name(message.Get("toolName")), Disposition: model.Ran}
		if !message.Get("isError").IsTrue() {
			step.Result = r.textAt(Full, content)
		} else if step.Disposition, step.Result = model.Failed, textOf(content); strings.HasPrefix(step.Result, "Tool execution was blocked") {
			step.Disposition = model.Blocked
		}
		return []Event{{Kind: Result, ID: hashOf(message.Get("toolCallId")), Step: step}}
	}
	return events
}

// piPrompt takes apart a typed /skill:name, which pi logs as the skill's text and then what followed the name.
func piPrompt(text string, key uint64) []Event {
	if strings.HasPrefix(text, `<skill name="`) {
		if _, rest, ok := strings.Cut(text, "</skill>"); ok {
			name := strings.Clone(between(text, `"`, `"`))
			if rest = strings.TrimSpace(rest); rest == "" {
				rest = name
			}
			return []Event{{Kind: Prompt, Key: key, Text: rest}, {Kind: SkillLoad, Text: name}}
		}
	}
	return []Event{{Kind: Prompt, Key: key, Text: text}}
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
