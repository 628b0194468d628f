package claude

import (
	"path"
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
			return message(r, v), true
		}
	case "summary", "file-history-snapshot", "file-history-delta", "started", "result":
		return logline.Entry{}, true
	}
	return logline.Entry{}, false
}

func message(r *logline.Reader, v jsonline.Value) logline.Entry {
	uuid, stamp, content := v.Get("uuid"), v.Get("timestamp"), v.Get("message").Get("content")
	e := logline.Entry{Thread: r.Name(v.Get("sessionId")), Cwd: r.Name(v.Get("cwd")), At: logline.TimeOf(stamp)}
	byAgent := v.Get("type").Is("assistant")
	if byAgent && content.IsString() {
		e.Events = r.Answer(nil, content)
	}
	for block := range content.Items() {
		switch string(block.Get("type").Bytes()) {
		case "tool_use":
			id := block.Get("id")
			e.Events = append(e.Events, logline.Event{
				Kind: logline.Call, ID: logline.HashOf(id), Key: logline.CallKey(uuid, stamp, id, len(e.Events)),
				Step: r.Call(r.Name(block.Get("name")), block.Get("input")),
			})
		case "tool_result":
			id := logline.HashOf(block.Get("tool_use_id"))
			e.Events = append(e.Events, logline.Event{Kind: logline.Result, ID: id, Step: outcome(r, v, block)})
		case "text":
			if byAgent {
				e.Events = r.Answer(e.Events, block.Get("text"))
			}
		}
	}
	if !byAgent && e.Events == nil && content.Exists() && !v.Get("isCompactSummary").IsTrue() {
		e.Events = prompt(v, logline.TextOf(content))
	}
	return e
}

// prompt sorts what a person typed from what Claude Code says in their name.
func prompt(v jsonline.Value, text string) []logline.Event {
	if dir, ok := strings.CutPrefix(text, "Base directory for this skill: "); ok && !v.Get("sourceToolUseID").Exists() {
		dir, _, _ = strings.Cut(dir, "\n")
		return []logline.Event{{Kind: logline.SkillLoad, Text: strings.Clone(path.Base(strings.TrimSpace(dir)))}}
	}
	if v.Get("isMeta").IsTrue() || logline.HasAnyPrefix(text, interrupted, "<local-command-", "<bash-stdout>", "<bash-stderr>") {
		return nil
	}
	key := logline.HashOf(v.Get("uuid"), v.Get("timestamp"))
	if key != 0 {
		key = logline.Mix(key, logline.Hash(text))
	}
	name := logline.Between(text, "<command-name>", "</command-name>")
	if name != "" && strings.HasPrefix(text, "<command-") {
		text = strings.TrimSpace(name + " " + logline.Between(text, "<command-args>", "</command-args>"))
	}
	return []logline.Event{{Kind: logline.Prompt, Key: key, Text: text}}
}

var deniedByRule = regexp.MustCompile(`^(?:<tool_use_error>)?(?:Error: )?(?:Permission to use (?s:.*) has been denied|` +
	`Permission for this \w+ (?:use )?(?:was|has been) denied|PreToolUse:\S+ hook |Hook PreToolUse:|.* denied by your permission settings)`)

func outcome(r *logline.Reader, line, block jsonline.Value) model.Step {
	if !block.Get("is_error").IsTrue() {
		return model.Step{Disposition: model.Ran, Result: r.TextAt(logline.Full, block.Get("content"))}
	}
	text := logline.TextOf(block.Get("content"))
	step := model.Step{Disposition: model.Failed, Result: text}
	switch kind := line.Get("toolDenialKind").Text(); {
	case strings.HasPrefix(text, "Exit code "):
	case kind == "permission-rule" || strings.HasPrefix(kind, "automode-"):
		step.Disposition = model.Blocked
	case strings.HasPrefix(text, rejected):
		_, words, _ := strings.Cut(text, "the user said:")
		words, _, _ = strings.Cut(words, "\n\nNote: The user's next message")
		step.Disposition, step.Words = model.Denied, strings.TrimSpace(words)
	case kind == "interrupted" || strings.HasPrefix(text, interrupted):
		step.Disposition = model.Denied
	case kind == "user-rejected":
		step.Disposition, step.Words = model.Denied, strings.TrimSpace(text)
	case deniedByRule.MatchString(text):
		step.Disposition = model.Blocked
	}
	return step
}
