package llm

import (
	"encoding/json"

	"github.com/tidwall/gjson"
)

// chatAPI is chat completions, which nearly every server has.
type chatAPI struct{}

func (chatAPI) path() string { return "chat/completions" }

func (chatAPI) request(c *conversation) object {
	messages := []any{object{"role": "system", "content": c.task.Instructions}}
	for _, m := range c.messages {
		switch {
		case m.call != nil:
			messages = append(messages, object{"role": "tool", "tool_call_id": m.call.id, "content": m.text})
		case m.reply == nil:
			messages = append(messages, object{"role": "user", "content": m.text})
		case m.reply.chatMessage != nil:
			messages = append(messages, m.reply.chatMessage)
		default:
			messages = append(messages, assistantMessage(*m.reply))
		}
	}
	var tools []object
	for _, tool := range c.task.Tools {
		function := object{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema}
		tools = append(tools, object{"type": "function", "function": function})
	}
	if tools == nil { // some servers refuse an empty list
		return object{"messages": messages}
	}
	return object{"messages": messages, "tools": tools}
}

func assistantMessage(r reply) object {
	m := object{"role": "assistant", "content": r.text}
	var calls []object
	for _, call := range r.calls {
		function := object{"name": call.name, "arguments": call.args}
		calls = append(calls, object{"id": call.id, "type": "function", "function": function})
		m["tool_calls"] = calls
	}
	return m
}

func (chatAPI) read(body gjson.Result) (reply, bool) {
	choice := body.Get("choices.0")
	said := choice.Get("message")
	r := reply{usage: readUsage(body.Get("usage"), "prompt_tokens", "completion_tokens")}
	r.addContent(said.Get("content"))
	r.text = withoutThoughts(r.text)
	for _, call := range said.Get("tool_calls").Array() {
		// String, because some servers give the arguments as an object.
		args := call.Get("function.arguments").String()
		r.calls = append(r.calls, toolCall{call.Get("id").Str, call.Get("function.name").Str, args})
	}

	r.chatMessage = json.RawMessage(said.Raw)
	if len(r.calls) == 0 { // servers refuse some of their own answers: a null content, an empty list of calls
		answer := assistantMessage(r)
		if reasoning := said.Get("reasoning_content"); reasoning.Type == gjson.String {
			answer["reasoning_content"] = reasoning.Str
		}
		r.chatMessage = answer
	}

	switch finish := choice.Get("finish_reason").Str; {
	case finish == "error" || finish == "insufficient_system_resource" || choice.Get("error").IsObject():
		r.end = failed
	case finish == "length" || finish == "model_length":
		r.end = cutOff
	case finish == "content_filter" || said.Get("refusal").Str != "":
		r.text, r.end = said.Get("refusal").Str, refused
	}
	return r, choice.Exists()
}
