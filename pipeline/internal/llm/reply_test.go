package llm

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/llm/modeltest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestReasoningIsNoPartOfTheAnswer(t *testing.T) {
	const answer = `{"text": "Strip <think>this</think> too."}`
	for _, before := range []string{
		"",
		"<think>\nA draft: {\"text\": \"no\"}\n</think>\n\n",
		"<think>{\"text\": \"no\"}</think>",
		" <thinking>Hm.</thinking>\r\n",
		"The template opened the tag. {\"text\": \"no\"}\n</think>",
		"<think>\nA draft: " + answer + "\n</think>\n",
	} {
		_, m := scriptedChat(t, modeltest.Answer(before+answer))
		if got, err := runChat(t.Context(), m, Task{}); got != answer {
			t.Errorf("after %q, got %q (%v)", before, got, err)
		}
	}
	if got := withoutThoughts(`<think>A draft: {"text": "no"}`); got != "" {
		t.Errorf("an unfinished thought gave %q", got)
	}
}

func TestChatReadsTheFormsOfCompatibleServers(t *testing.T) {
	server, m := scriptedChat(t,
		body(`{"choices":[{"message":{"role":"assistant","content":null,"reasoning_content":"first",`+
			`"tool_calls":[{"id":"c7","function":{"name":"repeat","arguments":{"text":"a"}}}]}}]}`),
		body(`{"choices":[{"message":{"content":null,"tool_calls":[],"reasoning_content":"second"}}]}`),
		body(`{"choices":[{"message":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm."}]},`+
			`{"type":"text","text":"Be"},{"type":"text","text":"cause."}]}}]}`))
	task := repeatTask()
	task.Check = func(answer string, _ bool) error {
		if answer != "Because." {
			return errors.New("wrong")
		}
		return nil
	}
	_, err := runChat(t.Context(), m, task)
	storetest.Must(t, err)
	sent := gjson.Get(server.Requests()[2].Body, "[messages.2.reasoning_content,messages.3.content,messages.4]").Raw
	if sent != `["first","a",{"content":"","reasoning_content":"second","role":"assistant"}]` {
		t.Errorf("sent back %s", sent)
	}
}

func TestAShortenedConversationIsNoticed(t *testing.T) {
	for usage, isShortened := range map[string]bool{
		`{"prompt_tokens":4096}`: true,
		`{"prompt_tokens":700}`:  true,
		`{"prompt_tokens":4096,"prompt_tokens_details":{"cached_tokens":600}}`: true,
		`{"prompt_tokens":5100}`: false,
		`{"prompt_tokens":0}`:    false,
		`null`:                   false,
		`{"prompt_tokens":700,"cache_read_input_tokens":4400}`:                 false,
		`{"prompt_tokens":700,"prompt_tokens_details":{"cached_tokens":4400}}`: false,
	} {
		// Padding and rules take few tokens for their size.
		words := modeltest.Use("repeat", fmt.Sprintf(`{"text":"word %s ","times":5000}`, strings.Repeat("-", 20)))
		_, m := scriptedChat(t, words, body(`{"choices":[{"message":{"content":"ok"}}],"usage":`+usage+`}`))
		_, err := runChat(t.Context(), m, repeatTask())
		if isShortened {
			storetest.WantError(t, err, "of at least 5003", "OLLAMA_CONTEXT_LENGTH")
		} else if err != nil {
			t.Errorf("%s: %v", usage, err)
		}
	}
}

func TestACountThatStopsAtOllamasContextIsNoticed(t *testing.T) {
	const call = `{"type":"function_call","call_id":"c","name":"repeat","arguments":"{\"text\":\"a \",\"times\":600}"}`
	counting := func(item string, tokens int) modeltest.Turn {
		return body(fmt.Sprintf(`{"output":[%s],"usage":{"input_tokens":%d}}`, item, tokens))
	}
	for _, c := range []struct {
		before, after int
		isShortened   bool
	}{{3800, 4050, true}, {3800, 4500, false}, {3000, 3300, false}, {9000, 9100, false}} {
		_, _, m := bothAPIs(t, turns(counting(call, c.before), counting("", c.after)), nil)
		if _, err := runChat(t.Context(), m, repeatTask()); (err != nil) != c.isShortened {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
