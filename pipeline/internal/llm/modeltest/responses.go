package modeltest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// Responses is OpenAI's newer protocol, whole or streamed. A tool in a namespace is named
// namespace.name, and a call whose Args is not JSON goes to a free-form tool.
type Responses struct{}

// Path implements Protocol.
func (Responses) Path() string { return "/v1/responses" }

// Read implements Protocol.
func (Responses) Read(r *Request) {
	body := gjson.Parse(r.Body)
	r.Model, r.Instructions = body.Get("model").Str, body.Get("instructions").Str
	r.Tools = toolNames("", body.Get("tools"))
	for _, item := range body.Get("input").Array() {
		r.Tools = append(r.Tools, toolNames("", item.Get("tools"))...)
		switch {
		case item.Get("output").Exists():
			r.Results = append(r.Results, textOf(item.Get("output")))
		case item.Get("role").Str == "user":
			r.Prompts = append(r.Prompts, textOf(item.Get("content")))
		case item.Get("role").Str == "developer":
			r.Instructions += textOf(item.Get("content"))
		}
	}
}

func toolNames(prefix string, tools gjson.Result) (names []string) {
	for _, tool := range tools.Array() {
		switch name := cmp.Or(tool.Get("name").Str, tool.Get("type").Str); {
		case tool.Get("type").Str != "namespace":
			names = append(names, prefix+name)
		case name == "functions": // the default namespace
			names = append(names, toolNames("", tool.Get("tools"))...)
		default:
			names = append(names, toolNames(name+".", tool.Get("tools"))...)
		}
	}
	return names
}

// Write implements Protocol.
func (Responses) Write(w http.ResponseWriter, r Request, turn Turn) {
	output := []fields{}
	if turn.Text != "" {
		content := []fields{{"type": "output_text", "text": turn.Text}}
		output = append(output, fields{"type": "message", "role": "assistant", "content": content})
	}
	for _, call := range turn.Calls {
		item := fields{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": call.Args}
		if !gjson.Valid(call.Args) {
			item = fields{"type": "custom_tool_call", "call_id": call.ID, "name": call.Name, "input": call.Args}
		}
		if namespace, name, ok := strings.Cut(call.Name, "."); ok {
			item["namespace"], item["name"] = namespace, name
		}
		output = append(output, item)
	}
	status := "completed"
	usage := fields{"input_tokens": TokensIn, "output_tokens": TokensOut, "total_tokens": TokensIn + TokensOut}
	response := fields{"id": "resp_1", "usage": usage, "output": output}
	switch {
	case turn.CutOff:
		status, response["incomplete_details"] = "incomplete", fields{"reason": "max_output_tokens"}
	case turn.Refused:
		status, response["incomplete_details"] = "incomplete", fields{"reason": "content_filter"}
	}
	response["status"] = status

	if !gjson.Get(r.Body, "stream").Bool() {
		_ = json.NewEncoder(w).Encode(response)
		return
	}
	send(w, "response.created", fields{"response": fields{"id": response["id"]}})
	for _, item := range output {
		send(w, "response.output_item.done", fields{"item": item})
	}
	send(w, "response."+status, fields{"response": response})
}
