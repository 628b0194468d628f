package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// maxResults is how many bytes of tool results a conversation keeps. It bounds our memory, and spares the model's context.
const maxResults = 256 << 10

const droppedResult = "[This result was dropped to save room. Call the tool again if you need it.]"

// conversation is one task's exchange with an openAI back end, in a form that either API can send.
type conversation struct {
	backend  *openAI
	task     Task
	tools    *toolbox
	messages []message
}

// message is the user's text, a tool's result, or the model's reply.
type message struct {
	text string
	// call is what a result answers.
	call  *toolCall
	reply *reply
}

// ask sends prompt, and serves the model's tool calls until it answers.
func (c *conversation) ask(ctx context.Context, prompt string) (string, error) {
	c.messages = append(c.messages, message{text: prompt})
	for {
		r, err := c.backend.complete(ctx, c)
		if err != nil {
			return "", err
		}
		if c.task.Used != nil {
			c.task.Used(r.input, r.output)
		}
		if err := c.check(r); err != nil {
			return "", err
		}
		c.messages = append(c.messages, message{reply: &r})
		if len(r.calls) == 0 {
			return r.text, nil
		}
		for _, call := range r.calls {
			args := cmp.Or(strings.TrimSpace(call.args), "{}")
			result, err := c.tools.call(ctx, call.name, json.RawMessage(args))
			if err != nil {
				return "", err
			}
			c.messages = append(c.messages, message{text: result, call: &call})
		}
		c.dropOldResults()
	}
}

// check says why a reply cannot be used.
func (c *conversation) check(r reply) error {
	server, least := c.backend.server, c.leastTokens(r.input)
	switch {
	case r.end == failed:
		return server.fault(http.StatusOK, "failed while the model was answering", r.text)
	case r.end == refused:
		return fmt.Errorf("%w%s", errRefused, server.quote(r.text))
	case r.countsAll && r.input < least:
		return fmt.Errorf("the server at %s read only %d tokens of at least %d, and dropped the rest; give the model "+
			"a larger context (for Ollama, start it with OLLAMA_CONTEXT_LENGTH=65536)", server.baseURL, r.input, least)
	case r.end == cutOff:
		return errCutOff
	}
	return nil
}

// dropOldResults keeps the newest results that fit, and the last one in any case.
func (c *conversation) dropOldResults() {
	held := 0
	for i, m := range slices.Backward(c.messages) {
		if m.call == nil {
			continue
		}
		held += len(m.text)
		if held > maxResults && i < len(c.messages)-1 {
			c.messages[i].text = droppedResult
		}
	}
}
