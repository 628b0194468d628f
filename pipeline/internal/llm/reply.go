package llm

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// reply is one turn of the model.
type reply struct {
	// text is the answer, or else the words of a refusal or a failure.
	text  string
	calls []toolCall
	end   ending
	usage
	// The reply goes back as it came, in the form of the API that gave it:
	// servers add fields, such as reasoning or its signature, and insist on seeing them again.
	chatMessage   any
	responseItems []json.RawMessage
}

type toolCall struct{ id, name, args string }

// ending is how a reply ended.
type ending int

const (
	whole ending = iota
	cutOff
	refused
	failed
)

// addContent reads a message's content: a string, or a list of parts, of which some may be the model's reasoning.
func (r *reply) addContent(content gjson.Result) {
	for _, part := range content.Array() {
		switch part.Get("type").Str {
		case "":
			r.text += part.Str + part.Get("text").Str
		case "text", "output_text":
			r.text += part.Get("text").Str
		case "refusal":
			r.text, r.end = part.Get("refusal").Str, refused
		}
	}
}

// These match the reasoning that open models write before an answer, which may hold drafts of it. A closing tag
// at the edge of a line is in no JSON string, so it counts even if the server's template swallowed the opening one.
var (
	thoughtToEdge = regexp.MustCompile(`(?s)^.*?(?:(?:^|\n)[ \t]*</think(?:ing)?>|</think(?:ing)?>[ \t\r]*\n)`)
	thoughtInLine = regexp.MustCompile(`(?s)^\s*<think(?:ing)?>.*?(?:</think(?:ing)?>|$)`)
)

func withoutThoughts(text string) string {
	for _, thought := range []*regexp.Regexp{thoughtToEdge, thoughtInLine} {
		if at := thought.FindStringIndex(text); at != nil {
			return strings.TrimSpace(text[at[1]:])
		}
	}
	return text
}
