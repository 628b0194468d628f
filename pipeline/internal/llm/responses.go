package llm

import (
	"encoding/json"

	"github.com/tidwall/gjson"
)

// responsesAPI is OpenAI's Responses API.
type responsesAPI struct{}

func (responsesAPI) path() string { return "responses" }

func (responsesAPI) request(c *conversation) object {
	var input []any
	for _, m := range c.messages {
		switch {
		case m.call != nil:
			input = append(input, object{"type": "function_call_output", "call_id": m.call.id, "output": m.text})
		case m.reply == nil:
			input = append(input, object{"type": "message", "role": "user", "content": m.text})
		default:
			for _, item := range m.reply.responseItems {
				input = append(input, item)
			}
		}
	}
	tools := []object{}
	for _, tool := range c.task.Tools {
		tools = append(tools, object{
			"type": "function", "name": tool.Name, "description": tool.Description, "parameters": tool.Schema,
			"strict": false, // or every argument would be required
		})
	}
	return object{
		"instructions": c.task.Instructions, "input": input, "tools": tools,
		// The server is to keep no copy of the logs, so the model's reasoning has to travel with the conversation.
		"store": false, "include": []string{"reasoning.encrypted_content"},
	}
}

func (responsesAPI) read(body gjson.Result) (reply, bool) {
	r := reply{usage: readUsage(body.Get("usage"), "input_tokens", "output_tokens")}
	for _, item := range body.Get("output").Array() {
		r.responseItems = append(r.responseItems, json.RawMessage(item.Raw))
		switch kind := item.Get("type").Str; {
		case kind == "message" && item.Get("phase").Str != "commentary":
			r.addContent(item.Get("content"))
		case kind == "function_call":
			r.calls = append(r.calls, toolCall{item.Get("call_id").Str, item.Get("name").Str, item.Get("arguments").String()})
		}
	}
	r.text = withoutThoughts(r.text)

	switch status := body.Get("status").Str; {
	case status == "failed" || status == "cancelled":
		r.end = failed
	case body.Get("incomplete_details.reason").Str == "content_filter":
		r.text, r.end = "", refused
	case status == "incomplete":
		r.end = cutOff
	}
	return r, r.end != whole || body.Get("output").IsArray()
}
