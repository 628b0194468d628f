package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// object is a JSON object in a request.
type object = map[string]any

// api is one of the two forms in which a server takes a conversation.
type api interface {
	path() string
	request(c *conversation) object
	// read reports false if the body holds no reply of this API.
	read(body gjson.Result) (reply, bool)
}

// openAI is the back end for OpenAI's server, and those that are compatible with it.
type openAI struct {
	server server
	model  settings.Model
	// chatOnly is set once chat completions have worked where the Responses API did not.
	chatOnly atomic.Bool
}

func newOpenAI(m settings.Model, env settings.Env) (Backend, error) {
	if m.Name == "" {
		return nil, errors.New("the openai back end needs a model; set name under [model] in the settings")
	}
	if m.BaseURL == "" { // OpenAI's key goes to another server only if the user names it
		m.BaseURL, m.APIKeyEnv = "https://api.openai.com/v1", cmp.Or(m.APIKeyEnv, "OPENAI_API_KEY")
	}
	s := server{baseURL: m.BaseURL, keyVariable: m.APIKeyEnv}
	if m.APIKeyEnv != "" {
		s.key = strings.TrimSpace(env(m.APIKeyEnv))
		if s.key == "" {
			return nil, fmt.Errorf("the key is missing: set %s, or name another variable in model.api_key_env", m.APIKeyEnv)
		}
	}
	return &openAI{server: s, model: m}, nil
}

func (*openAI) Weakness() string { return "" }

func (o *openAI) Run(ctx context.Context, task Task) (string, error) {
	c := &conversation{backend: o, task: task, tools: &toolbox{tools: task.Tools, maxSteps: o.model.MaxSteps}}
	return converse(ctx, task, o.model.Timeout, c.ask)
}

// complete asks for the model's next reply. OpenAI's newer models take tools only through the Responses API.
// Other servers lack that API or a part of it, and say so in many ways, so any refusal earns chat completions a try.
func (o *openAI) complete(ctx context.Context, c *conversation) (reply, error) {
	if o.chatOnly.Load() {
		return o.send(ctx, chatAPI{}, c)
	}
	r, err := o.send(ctx, responsesAPI{}, c)
	refusal, ok := errors.AsType[*serverError](err)
	if !ok || refusal.status == 0 || refusal.status == http.StatusTooManyRequests {
		return r, err
	}
	r, err = o.send(ctx, chatAPI{}, c)
	if err == nil {
		o.chatOnly.Store(true)
		return r, nil
	}
	switch refusal.status {
	case http.StatusOK, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented:
		return r, err // the server has no Responses API, so that refusal is not the cause
	}
	if err.Error() == refusal.Error() {
		return r, err
	}
	return r, fmt.Errorf("%w; with chat completions, %w", refusal, err)
}

func (o *openAI) send(ctx context.Context, form api, c *conversation) (reply, error) {
	request := form.request(c)
	request["model"] = o.model.Name
	text, err := o.server.post(ctx, form.path(), request)
	if err != nil {
		return reply{}, err
	}
	body := gjson.Parse(text)
	if !body.IsObject() {
		return reply{}, o.server.fault(http.StatusOK, "did not send a chat completion (check model.base_url)", "")
	}
	if !gjson.Valid(text) {
		return reply{}, o.server.fault(http.StatusOK, "sent a response that was cut off", "")
	}
	r, ok := form.read(body)
	if !ok {
		return reply{}, o.server.fault(http.StatusOK, "sent no answer", complaint(text))
	}
	if r.end == failed {
		r.text = complaint(text)
	}
	return r, nil
}
