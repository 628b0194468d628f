package host

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
)

// IsShell reports whether a tool's Summary is a shell command.
func IsShell(tool string) bool {
	switch tool {
	case "bash", "Bash", "PowerShell", "run_shell", "shell", "shell_command", "exec_command", "local_shell":
		return true
	}
	return false
}

// call makes the step of a tool call.
func (r *Reader) call(tool string, args jsonline.Value) model.Step {
	step := model.Step{Tool: tool, Disposition: model.Unknown}
	if r.Detail == Full && args.Exists() {
		step.Args = string(args.Raw())
	}
	if args.IsString() { // JSON inside a string, or free text such as a patch
		text := args.Text()
		inner, ok := r.inner.Parse([]byte(text))
		if !ok {
			step.Summary = summaryOfText(text)
			return step
		}
		if args = inner; r.Detail == Full {
			step.Args = text
		}
	}
	step.Summary = summaryOf(args)
	step.Skill = skillOf(step, args)
	return step
}

func summaryOf(args jsonline.Value) string {
	for _, key := range [...]string{"command", "cmd", "file_path", "pattern", "path", "url", "query", "skill", "name", "description", "agent"} {
		if v := args.Get(key); v.IsString() || v.IsArray() {
			return commandOf(v)
		}
	}
	for key, v := range args.Members() {
		if v.IsString() {
			return scrub.Labelled(key.Text(), v.Text())
		}
	}
	if args.IsArray() {
		return commandOf(args)
	}
	return ""
}

// commandOf reads a string, or a list of arguments less the shell that wraps it.
func commandOf(v jsonline.Value) string {
	if !v.IsArray() {
		return v.Text()
	}
	var words []string
	for word := range v.Items() {
		words = append(words, word.Text())
	}
	if len(words) == 3 && strings.HasSuffix(words[0], "sh") && (words[1] == "-c" || words[1] == "-lc") {
		return words[2]
	}
	return strings.Join(words, " ")
}

var (
	firstValue  = regexp.MustCompile(`^\{\s*"(\w+)"\s*:\s*"((?:[^"\\]|\\.)*)`)
	patchedFile = regexp.MustCompile(`^\*\*\* Begin Patch\s+\*\*\* \w+ File: (.*)`)
	skillRead   = regexp.MustCompile(`(?:^|&& |; )(?:cat|sed -n|head|nl|less|bat|Get-Content) [^|;&<>]*?([\w.:-]+)[/\\]SKILL\.md`)
)

// summaryOfText reads arguments that are not JSON, or JSON that was cut short.
func summaryOfText(text string) string {
	if m := firstValue.FindStringSubmatch(text); m != nil {
		return scrub.Labelled(m[1], jsonline.Unescape([]byte(m[2])))
	}
	if m := patchedFile.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return text
}

// skillOf names the skill that a call loads: with a tool for the purpose, or by reading its file.
func skillOf(step model.Step, args jsonline.Value) string {
	switch {
	case step.Tool == "Skill" || isLoadSkill(step.Tool):
		if skill := args.Get("skill"); skill.IsString() {
			return skill.Text()
		}
		return args.Get("name").Text()
	case !strings.Contains(step.Summary, "SKILL.md"):
	case IsShell(step.Tool):
		if m := skillRead.FindStringSubmatch(step.Summary); m != nil {
			return m[1]
		}
	case strings.EqualFold(step.Tool, "read") && strings.HasSuffix(step.Summary, "/SKILL.md"):
		return path.Base(path.Dir(step.Summary))
	}
	return ""
}

// isLoadSkill also knows the tool by the name that it has behind an MCP server.
func isLoadSkill(tool string) bool { return strings.HasSuffix(tool, "load_skill") }

// textOf joins the text of a string, a block or a list of blocks.
func textOf(content jsonline.Value) string {
	switch {
	case content.IsObject():
		return content.Get("text").Text()
	case !content.IsArray():
		return content.Text()
	}
	var parts []string
	for block := range content.Items() {
		if text := textOf(block); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}

// textAt is textOf if the reader decodes that much.
func (r *Reader) textAt(detail Detail, content jsonline.Value) string {
	if r.Detail < detail {
		return ""
	}
	return textOf(content)
}

// answer appends the event for what an agent said, if it said anything.
func (r *Reader) answer(events []Event, text jsonline.Value) []Event {
	if len(bytes.TrimSpace(text.Bytes())) == 0 {
		return events
	}
	return append(events, Event{Kind: Answer, Text: r.textAt(Full, text)})
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// between returns what stands between two marks, or "".
func between(text, opening, closing string) string {
	_, rest, _ := strings.Cut(text, opening)
	if inside, _, ok := strings.Cut(rest, closing); ok {
		return strings.TrimSpace(inside)
	}
	return ""
}
