package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/llm/modeltest"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestNewSaysWhatIsMissing(t *testing.T) {
	for says, m := range map[string]settings.Model{
		ErrNoBackend.Error():                 {},
		"set name under [model]":             {Backend: "openai"},
		"key is missing: set OPENAI_API_KEY": {Backend: "openai", Name: "small"},
		"key is missing: set MY_KEY":         {Backend: "openai", Name: "small", BaseURL: "http://localhost/v1", APIKeyEnv: "MY_KEY"},
	} {
		_, err := New(m, func(string) string { return "" })
		storetest.WantError(t, err, says)
	}
}

func TestOnlyTheNamedKeyIsSent(t *testing.T) {
	for _, name := range []string{"API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"} {
		t.Setenv("OPENAI_"+name, "ambient")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: ambient")
	t.Setenv("OPENAI_BASE_URL", modeltest.Start(t, modeltest.Chat{}).URL+"/v1")
	for variable, want := range map[string]string{"": "", "MY_KEY": "Bearer " + chatKey} {
		server, m := scriptedChat(t, modeltest.Answer("ok"))
		m.APIKeyEnv = variable
		_, err := runChat(t.Context(), m, Task{})
		storetest.Must(t, err)
		if header := server.Requests()[0].Header; header.Get("Authorization") != want || strings.Contains(fmt.Sprint(header), "ambient") {
			t.Errorf("api_key_env = %q sent %v", variable, header)
		}
	}
}

func TestAChatFailureNamesItsCause(t *testing.T) {
	type turn = modeltest.Turn
	for _, c := range []struct {
		says     string
		turn     turn
		requests int
	}{
		{`429 Too Many Requests (try again later): "no quota"`, turn{Status: 429, Text: `{"error":{"message":"no quota"}}`}, 4},
		{`500 Internal Server Error (try again later): "no memory"`, turn{Status: 500, Text: `{"error":"no memory"}`}, 4},
		{`502 Bad Gateway (try again later): "<p>\x1b[2J`, turn{Status: 502, Text: "<p>\x1b[2J" + strings.Repeat("x", 5000)}, 4},
		{`401 Unauthorized (check the key in MY_KEY): "wrong: [key]"`, turn{Status: 401, Text: `{"message":"wrong: ` + chatKey + `"}`}, 1},
		{"404 Not Found (check model.name and model.base_url)", turn{Status: 404}, 1},
		{"cut off at its limit of tokens", turn{Text: `{"propos`, CutOff: true}, 1},
		{"answer was cut off", turn{Calls: []modeltest.Call{{Name: "repeat", Args: `{"te`}}, CutOff: true}, 1},
		{"response that was cut off", turn{Status: 200, Text: `{"choices":[`}, 1},
		{`refused to answer: "Not with [key]."`, turn{Text: "Not with " + chatKey + ".", Refused: true}, 1},
		{"refused to answer", turn{Status: 200, Text: `{"choices":[{"finish_reason":"content_filter"}]}`}, 1},
		{`sent no answer: "busy"`, turn{Status: 200, Text: `{"error":{"message":"busy"}}`}, 1},
		{`answering: "gone"`, body(`{"choices":[{"finish_reason":"error","error":{"message":"gone"},"message":{"content":"{"}}]}`), 1},
		{"did not send a chat completion", turn{Status: 200, Text: "<html>"}, 1},
		{"(check model.base_url)", turn{Status: 200, Text: "null"}, 1},
		{"response of over 4 MiB", turn{Status: 200, Text: strings.Repeat(" ", maxResponse+1)}, 1},
		{"over 4 MiB", turn{Status: 400, Text: strings.Repeat(" ", maxResponse+1)}, 1},
	} {
		t.Run(c.says, func(t *testing.T) {
			c.turn.Forever = true
			server, m := scriptedChat(t, c.turn)
			m.APIKeyEnv = "MY_KEY"
			answer, err := runChat(t.Context(), m, repeatTask())
			storetest.WantError(t, err, c.says)
			if requests := len(server.Requests()); answer != "" || requests != c.requests || len(err.Error()) > 500 {
				t.Errorf("got %q after %d requests (%v)", answer, requests, err)
			}
		})
	}
}

func TestChatOutlastsABusyServer(t *testing.T) {
	_, m := scriptedChat(t, modeltest.Turn{Status: 429}, modeltest.Turn{Status: 503}, modeltest.Answer("ok"))
	if answer, err := runChat(t.Context(), m, Task{}); answer != "ok" {
		t.Errorf("got %q (%v)", answer, err)
	}
}

func TestChatTimesOut(t *testing.T) {
	_, m := scriptedChat(t, modeltest.Turn{Hang: true})
	m.Timeout = 20 * time.Millisecond
	_, err := runChat(t.Context(), m, Task{})
	storetest.WantError(t, err, "timed out after 20ms", "model.timeout")
}

func TestChatCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, m := scriptedChat(t, modeltest.Turn{Choose: func(modeltest.Request) modeltest.Turn {
		cancel()
		return modeltest.Turn{Hang: true}
	}})
	if _, err := runChat(ctx, m, Task{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestChatFailuresBelowTheProtocol(t *testing.T) {
	// With no script, this server fails the test if it is asked anything.
	elsewhere := modeltest.Start(t, modeltest.Chat{}).URL + modeltest.Chat{}.Path()
	for says, handler := range map[string]http.HandlerFunc{
		"cannot be reached": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"origin":            http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP,
		"429": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		},
		"no key was sent": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(handler)
			defer server.Close()
			_, err := runChat(t.Context(), settings.Model{Backend: "openai", Name: "small", BaseURL: server.URL}, Task{})
			storetest.WantError(t, err, server.URL, says)
		})
	}
}
