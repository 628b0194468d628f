package claude

import (
	"path"
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// prompt sorts what a person typed from what Claude Code says in their name.
func prompt(v jsonline.Value, text string) []logline.Event {
	if dir, ok := strings.CutPrefix(text, "Base directory for this skill: "); ok && !v.Get("sourceToolUseID").Exists() {
		dir, _, _ = strings.Cut(dir, "\n")
		return []logline.Event{{Kind: logline.SkillLoad, Text: strings.Clone(path.Base(strings.TrimSpace(dir)))}}
	}
	if v.Get("isMeta").IsTrue() {
		return nil
	}
	key := logline.HashOf(v.Get("uuid"), v.Get("timestamp"))
	if key != 0 {
		key = logline.Mix(key, logline.Hash(text))
	}
	words := typed(text)
	switch {
	case logline.HasAnyPrefix(words, "<bash-stdout>", "<bash-stderr>"):
		output := logline.Between(words, "<bash-stdout>", "</bash-stdout>") + "\n" + logline.Between(words, "<bash-stderr>", "</bash-stderr>")
		return []logline.Event{logline.OwnOutput(output)}
	case strings.HasPrefix(words, "<bash-input>"):
		return logline.OwnRun(logline.Between(words, "<bash-input>", "</bash-input>"), key)
	case strings.HasPrefix(words, "<command-") && strings.Contains(words, "<command-name>"):
		name, args := logline.Between(words, "<command-name>", "</command-name>"), logline.Between(words, "<command-args>", "</command-args>")
		words = strings.TrimSpace(name + " " + args)
	case words == "" && text != "" && !wakesAgent(text):
		return nil
	}
	relayed := words != "" && (isHosts(v) || v.Get("planContent").Exists())
	return []logline.Event{{Kind: logline.Prompt, Key: key, Text: words, Relayed: relayed}}
}

// wakesAgent reports whether a notice starts a turn, which then has no request.
func wakesAgent(text string) bool {
	return strings.Contains(text, "-notification>") || strings.Contains(text, "</teammate-message>")
}

// isHosts reports whether a line or an attachment says that no person wrote it.
func isHosts(v jsonline.Value) bool {
	origin := v.Get("origin").Get("kind")
	return v.Get("isMeta").IsTrue() || v.Get("isSidechain").IsTrue() || origin.Exists() && !origin.Is("human")
}

var (
	hostsTag = regexp.MustCompile(`^<(system-reminder|ide_\w+|[a-z]+-notification|local-command-\w+|teammate-message|` +
		`user-prompt-submit-hook|session-start-hook|user-memory-input)[ >]`)
	slashCommand = regexp.MustCompile(`^/[\w:-]+(?:\s|$)`)
)

// typed returns a message less what the host put in it: its notices, and the elements that it adds on lines of their own.
func typed(text string) string {
	text = strings.TrimSpace(text)
	for at := 0; at < len(text); {
		var m []string
		if text[at] == '<' {
			m = hostsTag.FindStringSubmatch(text[at:min(len(text), at+40)])
		}
		if m != nil {
			_, rest, closed := strings.Cut(text[at:], "</"+m[1]+">")
			if at == 0 && strings.HasSuffix(m[1], "-notification") { // the host's advice follows it
				return ""
			}
			if closed {
				text = text[:at] + strings.TrimSpace(rest)
				continue
			}
		}
		next := strings.Index(text[at:], "\n<")
		if next < 0 {
			break
		}
		at += next + 1
	}
	if strings.HasPrefix(text, interrupted) {
		_, text, _ = strings.Cut(text, "]")
	}
	if logline.HasAnyPrefix(text, `{"task_id":`, "Tool loaded.", "Base directory for this skill: ", "Stop hook feedback:",
		"This session is being continued from a previous", "Caveat: The messages below were generated") {
		return ""
	}
	return strings.TrimSpace(text)
}

// said returns an event for what a person typed in a text, if anything.
func said(kind logline.Kind, text string) []logline.Event {
	if text = typed(text); text == "" {
		return nil
	}
	return []logline.Event{{Kind: kind, Text: text}}
}

// delivered reads a queued message as the agent got it.
func delivered(attached jsonline.Value) []logline.Event {
	text := logline.TextOf(attached.Get("prompt"))
	if mode := attached.Get("commandMode"); isHosts(attached) || mode.Exists() && !mode.Is("prompt") {
		return said(logline.Withdrawn, text) // the queue did not say whose it was
	}
	return said(logline.Remark, text)
}

// queueOperation reads a change to the queue, which the host's own notices go through too.
func queueOperation(v jsonline.Value) []logline.Event {
	switch text := logline.TextOf(v.Get("content")); string(v.Get("operation").Bytes()) {
	case "enqueue":
		if !slashCommand.MatchString(text) { // a command waits for a turn of its own
			return said(logline.Queued, text)
		}
	case "popAll", "popOne":
		return said(logline.Withdrawn, text)
	case "remove":
		return []logline.Event{{Kind: logline.Absorbed}}
	case "dequeue":
		return []logline.Event{{Kind: logline.Dequeued}}
	}
	return nil
}
