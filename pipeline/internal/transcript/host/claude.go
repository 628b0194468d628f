package host

import (
	"path"
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
)

const (
	claudeRejected    = "The user doesn't want to "
	claudeInterrupted = "[Request interrupted by user"
)

// claude reads a user or assistant line of Claude Code.
func (r *Reader) claude(v jsonline.Value) Entry {
	uuid, stamp, content := v.Get("uuid"), v.Get("timestamp"), v.Get("message").Get("content")
	e := Entry{Host: Claude, Thread: r.name(v.Get("sessionId")), Cwd: r.name(v.Get("cwd")), At: timeOf(stamp)}
	byAgent := v.Get("type").Is("assistant")
	if byAgent && content.IsString() {
		e.Events = r.answer(nil, content)
	}
	for block := range content.Items() {
		switch string(block.Get("type").Bytes()) {
		case "tool_use":
			id := block.Get("id")
			e.Events = append(e.Events, Event{
				Kind: Call, ID: hashOf(id), Key: callKey(uuid, stamp, id, len(e.Events)),
				Step: r.call(r.name(block.Get("name")), block.Get("input")),
			})
		case "tool_result":
			e.Events = append(e.Events, Event{Kind: Result, ID: hashOf(block.Get("tool_use_id")), Step: r.claudeOutcome(v, block)})
		case "text":
			if byAgent {
				e.Events = r.answer(e.Events, block.Get("text"))
			}
		}
	}
	if !byAgent && e.Events == nil && content.Exists() && !v.Get("isCompactSummary").IsTrue() {
		e.Events = claudePrompt(v, textOf(content))
	}
	return e
}

// callKey identifies a call by its line, since some models use the same few ids in every session.
func callKey(line, stamp, id jsonline.Value, position int) uint64 {
	if key := hashOf(line, stamp, id); key != 0 {
		return mix(key, uint64(position))
	}
	return 0
}

// claudePrompt sorts what a person typed from what Claude Code says in their name.
func claudePrompt(v jsonline.Value, text string) []Event {
	if dir, ok := strings.CutPrefix(text, "Base directory for this skill: "); ok && !v.Get("sourceToolUseID").Exists() {
		dir, _, _ = strings.Cut(dir, "\n")
		return []Event{{Kind: SkillLoad, Text: strings.Clone(path.Base(strings.TrimSpace(dir)))}}
	}
	if v.Get("isMeta").IsTrue() || hasAnyPrefix(text, claudeInterrupted, "<local-command-", "<bash-stdout>", "<bash-stderr>") {
		return nil
	}
	key := hashOf(v.Get("uuid"), v.Get("timestamp"))
	if key != 0 {
		key = mix(key, Hash(text))
	}
	if name := between(text, "<command-name>", "</command-name>"); name != "" && strings.HasPrefix(text, "<command-") {
		text = strings.TrimSpace(name + " " + between(text, "<command-args>", "</command-args>"))
	}
	return []Event{{Kind: Prompt, Key: key, Text: text}}
}

var claudeRule = regexp.MustCompile(`^(?:<tool_use_error>)?(?:Error: )?(?:Permission to use (?s:.*) has been denied|` +
	`Permission for this \w+ (?:use )?(?:was|has been) denied|PreToolUse:\S+ hook |Hook PreToolUse:|.* denied by your permission settings)`)

func (r *Reader) claudeOutcome(line, block jsonline.Value) model.Step {
	if !block.Get("is_error").IsTrue() {
		return model.Step{Disposition: model.Ran, Result: r.textAt(Full, block.Get("content"))}
	}
	text := textOf(block.Get("content"))
	step := model.Step{Disposition: model.Failed, Result: text}
	switch kind := line.Get("toolDenialKind").Text(); {
	case strings.HasPrefix(text, "Exit code "):
	case kind == "permission-rule" || strings.HasPrefix(kind, "automode-"):
		step.Disposition = model.Blocked
	case strings.HasPrefix(text, claudeRejected):
		_, words, _ := strings.Cut(text, "the user said:")
		words, _, _ = strings.Cut(words, "\n\nNote: The user's next message")
		step.Disposition, step.Words = model.Denied, strings.TrimSpace(words)
	case kind == "interrupted" || strings.HasPrefix(text, claudeInterrupted):
		step.Disposition = model.Denied
	case kind == "user-rejected":
		step.Disposition, step.Words = model.Denied, strings.TrimSpace(text)
	case claudeRule.MatchString(text):
		step.Disposition = model.Blocked
	}
	return step
}
