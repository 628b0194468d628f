package llm

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/llm/modeltest"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// bothAPIs starts a server with a script for each API.
func bothAPIs(t *testing.T, onResponses, onChat []modeltest.Turn) (responses, chat *modeltest.Server, m settings.Model) {
	t.Helper()
	mux := http.NewServeMux()
	start := func(protocol modeltest.Protocol, script []modeltest.Turn) *modeltest.Server {
		server := modeltest.Start(t, protocol, script...)
		address, err := url.Parse(server.URL)
		storetest.Must(t, err)
		mux.Handle(protocol.Path(), httputil.NewSingleHostReverseProxy(address))
		return server
	}
	responses, chat = start(modeltest.Responses{}, onResponses), start(modeltest.Chat{}, onChat)
	front := httptest.NewServer(mux)
	t.Cleanup(front.Close)
	return responses, chat, settings.Model{Backend: "openai", Name: "small", BaseURL: front.URL + "/v1/"}
}

func turns(script ...modeltest.Turn) []modeltest.Turn { return script }

func body(text string) modeltest.Turn { return modeltest.Turn{Status: http.StatusOK, Text: text} }

func TestResponsesCarryToolsAndReasoning(t *testing.T) {
	const items = `{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"sealed"},` +
		`{"type":"function_call","call_id":"c7","name":"repeat","arguments":"{\"text\":\"a\"}"}`
	first := body(`{"status":"completed","error":null,"output":[` + items + `]}`)
	server, _, m := bothAPIs(t, turns(first, modeltest.Answer("Because.")), nil)
	task := repeatTask()
	var in, out int
	task.Used = func(input, output int) { in, out = in+input, out+output }

	answer, err := runChat(t.Context(), m, task)
	storetest.Must(t, err)
	if answer != "Because." || in != modeltest.TokensIn || out != modeltest.TokensOut {
		t.Errorf("got %q for %d and %d tokens", answer, in, out)
	}
	last := server.Requests()[1]
	given := fmt.Sprintln(last.Model, last.Instructions, last.Prompts, last.Tools, last.Results)
	if given != "small Be brief. [Why?] [repeat] [a]\n" {
		t.Errorf("the model was given %s", given)
	}
	options := gjson.Get(last.Body, "[store,include,tools.0.strict,input.3.call_id]").Raw
	if !strings.Contains(last.Body, items) || options != `[false,["reasoning.encrypted_content"],false,"c7"]` {
		t.Errorf("got %s", last.Body)
	}
}

func TestAFailedResponseNamesItsCause(t *testing.T) {
	for says, turn := range map[string]modeltest.Turn{
		"cut off at its limit":     {Text: `{"propos`, CutOff: true},
		"refused to answer":        {Refused: true},
		`refused to answer: "No."`: body(`{"output":[{"type":"message","content":[{"type":"refusal","refusal":"No."}]}]}`),
		`answering: "overloaded"`:  body(`{"status":"failed","output":[],"error":{"message":"overloaded"}}`),
		"429 Too Many Requests":    {Status: http.StatusTooManyRequests, Forever: true},
	} {
		_, _, m := bothAPIs(t, turns(turn), nil)
		_, err := runChat(t.Context(), m, repeatTask())
		storetest.WantError(t, err, says)
	}
}

func TestChatTakesOverWhereResponsesAreRefused(t *testing.T) {
	use := modeltest.Use("repeat", `{"text":"a"}`)
	for _, refusal := range []modeltest.Turn{
		{Status: http.StatusBadRequest, Text: `{"error":{"message":"Encrypted content is not supported"}}`},
		{Status: http.StatusForbidden},
		{Status: http.StatusNotImplemented},
		body(`{"error":"unexpected endpoint"}`),
		body("<html>"),
	} {
		// A server may take the first request, and refuse its own reply when that comes back.
		_, chat, m := bothAPIs(t, turns(use, refusal), turns(use, modeltest.Answer("ok")))
		answer, err := runChat(t.Context(), m, repeatTask())
		storetest.Must(t, err)
		last := chat.Requests()[1]
		ids := gjson.Get(last.Body, "[messages.2.tool_calls.0.id,messages.3.tool_call_id]").Raw
		if answer != "ok" || !slices.Equal(last.Results, []string{"a", "a"}) || ids != `["call_1_0","call_1_0"]` {
			t.Errorf("got %q after %s", answer, last.Body)
		}
	}
}

func TestARefusalByBothAPIsGivesBothCauses(t *testing.T) {
	refusal := func(said string) []modeltest.Turn {
		return turns(modeltest.Turn{Status: http.StatusBadRequest, Text: said})
	}
	_, _, m := bothAPIs(t, refusal("the input is too long"), refusal("no tools here"))
	_, err := runChat(t.Context(), m, repeatTask())
	storetest.WantError(t, err, "the input is too long", "no tools here")
}
