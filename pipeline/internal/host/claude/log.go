package claude

import (
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

const (
	rejected    = "The user doesn't want to "
	interrupted = "[Request interrupted by user"
)

func readLine(r *logline.Reader, v jsonline.Value, kind []byte) (logline.Entry, bool) {
	switch string(kind) {
	case "user", "assistant":
		if v.Get("message").Exists() {
			return entry(r, v, message(r, v)), true
		}
	case "attachment":
		if attached := v.Get("attachment"); attached.Get("type").Is("queued_command") {
			return entry(r, v, delivered(attached)), true
		}
	case "queue-operation":
		return entry(r, v, queueOperation(v)), true
	case "summary", "file-history-snapshot", "file-history-delta", "started", "result":
		return logline.Entry{}, true
	}
	return logline.Entry{}, false
}

func entry(r *logline.Reader, v jsonline.Value, events []logline.Event) logline.Entry {
	return logline.Entry{
		Thread: r.Name(v.Get("sessionId")), Parent: r.Name(v.Get("forkedFrom").Get("sessionId")), Cwd: r.Name(v.Get("cwd")),
		At: logline.TimeOf(v.Get("timestamp")), Events: events,
	}
}

func message(r *logline.Reader, v jsonline.Value) []logline.Event {
	body := v.Get("message")
	content := body.Get("content")
	switch {
	case v.Get("type").Is("user"):
		return userMessage(r, v, content)
	case !body.Get("model").Is("<synthetic>"):
		return agentMessage(r, v, content)
	}
	if text := logline.TextOf(content); v.Get("isApiErrorMessage").IsTrue() || strings.HasPrefix(text, "API Error") {
		return []logline.Event{{Kind: logline.Error, Text: text}}
	}
	return nil // a placeholder
}

func agentMessage(r *logline.Reader, v, content jsonline.Value) (events []logline.Event) {
	if content.IsString() {
		return r.Answer(nil, content)
	}
	for block := range content.Items() {
		switch string(block.Get("type").Bytes()) {
		case "tool_use":
			id := block.Get("id")
			events = append(events, logline.Event{
				Kind: logline.Call, ID: logline.HashOf(id), Key: logline.CallKey(v.Get("uuid"), v.Get("timestamp"), id, len(events)),
				Step: r.Call(r.Name(block.Get("name")), block.Get("input")),
			})
		case "text":
			events = r.Answer(events, block.Get("text"))
		case "thinking", "redacted_thinking":
			events = r.Thought(events, block.Get("thinking"))
		}
	}
	return events
}

func userMessage(r *logline.Reader, v, content jsonline.Value) (events []logline.Event) {
	hasText := false
	for block := range content.Items() {
		if block.Get("type").Is("tool_result") {
			id := logline.HashOf(block.Get("tool_use_id"))
			events = append(events, logline.Event{Kind: logline.Result, ID: id, Step: outcome(r, v, block)})
		} else {
			hasText = true
		}
	}
	switch {
	case events == nil && content.Exists() && !v.Get("isCompactSummary").IsTrue():
		return prompt(v, logline.TextOf(content))
	case hasText && !isHosts(v):
		for block := range content.Items() {
			events = append(events, said(logline.Remark, logline.TextOf(block))...)
		}
	}
	return events
}

var deniedByRule = regexp.MustCompile(`^(?:<tool_use_error>)?(?:Error: )?(?:Permission to use (?s:.*) has been denied|` +
	`Permission for this \w+ (?:use )?(?:was|has been) denied|PreToolUse:\S+ hook |Hook PreToolUse:|.* denied by your permission settings)`)

func outcome(r *logline.Reader, line, block jsonline.Value) model.Step {
	if !block.Get("is_error").IsTrue() {
		return model.Step{Disposition: model.Ran, Result: r.TextAt(logline.Full, block.Get("content"))}
	}
	text := logline.TextOf(block.Get("content"))
	step := model.Step{Disposition: errorKind(line, text), Result: text}
	if step.Disposition == model.Denied {
		step.Words = wordsIn(line, text)
	}
	return step
}

// errorKind says who stopped a call. The source of a decision goes before its kind, which can mislead.
func errorKind(line jsonline.Value, text string) model.Disposition {
	kind, decision := line.Get("toolDenialKind").Text(), line.Get("permissionDecision")
	source := decision.Get("source").Text()
	switch {
	case strings.HasPrefix(text, "Exit code "):
		if _, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(rest, interrupted) || endsInterrupted(text) {
			return model.Denied
		}
		return model.Failed
	case logline.HasAnyPrefix(strings.TrimPrefix(text, "<tool_use_error>"), "Sibling tool call errored", "Cancelled: parallel tool call"):
		return model.Unknown // it never ran
	case source == "user_reject", source == "user_abort", kind == "interrupted", strings.HasPrefix(text, interrupted):
		return model.Denied
	case kind != "" && (source == "config" || source == "hook"), kind == "permission-rule", strings.HasPrefix(kind, "automode-"):
		return model.Blocked
	case kind == "user-rejected", strings.HasPrefix(text, rejected):
		return model.Denied
	case (strings.Contains(text, "denied") || strings.Contains(text, "PreToolUse:")) && deniedByRule.MatchString(text):
		return model.Blocked
	}
	return model.Failed
}

func endsInterrupted(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text[strings.LastIndexByte(text, '\n')+1:], interrupted)
}

// wordsIn returns what a person said in refusing a call.
func wordsIn(line jsonline.Value, text string) string {
	_, words, found := strings.Cut(text, "the user said:")
	if !found || !logline.HasAnyPrefix(text, rejected, "Permission for this") {
		holdsWords := line.Get("holdsPersonsWords").IsTrue() || line.Get("permissionDecision").Get("holdsPersonsWords").IsTrue()
		if !holdsWords && !line.Get("toolDenialKind").Is("user-rejected") || logline.HasAnyPrefix(text, rejected, interrupted, "Exit code ") {
			return ""
		}
		words = text
	}
	words, _, _ = strings.Cut(words, "\n\nNote: The user's next message")
	if words = typed(words); logline.HasAnyPrefix(words, "The user wants to clarify", "The user has indicated", "The user declined") {
		return "" // what the host says when a question goes unanswered
	}
	return words
}
