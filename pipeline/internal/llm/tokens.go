package llm

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// ollamaContext is how many tokens Ollama reads by default on most machines. It drops the oldest messages to fit,
// and with them the task. The only sign of that is a count of tokens that is too low.
const ollamaContext = 4096

// usage is the tokens that one request spent.
type usage struct {
	input, output int
	// countsAll is true if input can be taken for the size of all that the model read.
	countsAll bool
}

// readUsage is given an API's names for the two directions.
func readUsage(given gjson.Result, input, output string) usage {
	const leastCount = 256 // our instructions, which are never dropped, take more
	u := usage{input: int(given.Get(input).Int()), output: int(given.Get(output).Int())}
	// Gateways to Anthropic's models may count as Anthropic does, with the cached tokens apart.
	apart := given.Get("cache_read_input_tokens").Int() + given.Get("cache_creation_input_tokens").Int()
	cached := int(given.Get(input + "_details.cached_tokens").Int())
	u.countsAll = u.input >= leastCount && apart == 0 && cached <= u.input
	return u
}

// leastTokens is a figure that the server's count must reach, if it read the whole conversation. A word takes a token
// or more. What a model's template may leave out is not counted: the tools, and the model's own replies.
func (c *conversation) leastTokens(counted int) int {
	all, grown := words(c.task.Instructions), 0
	for _, m := range c.messages {
		all += words(m.text)
	}
	// The last count plus the results since is nearer the truth. Templates can upset it, so it is believed only
	// where it points at Ollama's limit.
	for _, m := range slices.Backward(c.messages) {
		if m.reply != nil && m.reply.countsAll {
			grown += m.reply.input
		}
		if m.call == nil {
			break
		}
		grown += words(m.text)
	}
	if counted <= ollamaContext && grown > ollamaContext {
		return max(all, grown)
	}
	return all
}

func words(text string) int {
	isGap := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }
	return len(strings.FieldsFunc(text, isGap))
}
