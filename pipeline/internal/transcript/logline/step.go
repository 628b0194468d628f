package logline

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
)

// Tools says, by a tool's name, what it is for.
type Tools map[string]Purpose

// Purpose is what a tool is for, as far as lessons and the count of a skill's uses need to know.
type Purpose uint8

// The purposes. Other tools have none.
const (
	RunsShell Purpose = iota + 1 // its Summary is a shell command
	ReadsFile
	EditsFile
	LoadsSkill
	StartsAgent
)

// Call makes the step of a tool call.
func (r *Reader) Call(tool string, args jsonline.Value) model.Step {
	step := model.Step{Tool: tool, Disposition: model.Unknown}
	if r.Detail == Full && args.Exists() {
		step.Args = string(args.Raw())
	}
	if args.IsString() { // JSON inside a string, or free text such as a patch
		text := args.Text()
		inner, ok := r.ParseInner(text)
		if !ok {
			step.Summary = summaryOfText(text)
			return step
		}
		if args = inner; r.Detail == Full {
			step.Args = text
		}
	}
	step.Summary = summaryOf(args)
	step.Skill = r.skillOf(step, args)
	if r.Tools[tool] == StartsAgent {
		step.Agent = cmp.Or(r.Name(args.Get("subagent_type")), r.Name(args.Get("agent_type")), r.Name(args.Get("agent")))
	}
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
func (r *Reader) skillOf(step model.Step, args jsonline.Value) string {
	switch purpose := r.Tools[step.Tool]; {
	case purpose == LoadsSkill || IsLoadSkill(step.Tool):
		if skill := args.Get("skill"); skill.IsString() {
			return skill.Text()
		}
		return args.Get("name").Text()
	case !strings.Contains(step.Summary, "SKILL.md"):
	case purpose == RunsShell:
		if m := skillRead.FindStringSubmatch(step.Summary); m != nil {
			return m[1]
		}
	case purpose == ReadsFile && strings.HasSuffix(step.Summary, "/SKILL.md"):
		return path.Base(path.Dir(step.Summary))
	}
	return ""
}

// IsLoadSkill knows our own tool, also by the name that it has behind an MCP server.
func IsLoadSkill(tool string) bool { return strings.HasSuffix(tool, "load_skill") }

// TextOf joins the text of a string, a block or a list of blocks.
func TextOf(content jsonline.Value) string {
	switch {
	case content.IsObject():
		return content.Get("text").Text()
	case !content.IsArray():
		return content.Text()
	}
	var parts []string
	for block := range content.Items() {
		if text := TextOf(block); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}

// TextAt is TextOf if the reader decodes that much.
func (r *Reader) TextAt(detail Detail, content jsonline.Value) string {
	if r.Detail < detail {
		return ""
	}
	return TextOf(content)
}

// Answer appends the event for what an agent said, if it said anything.
func (r *Reader) Answer(events []Event, text jsonline.Value) []Event {
	if len(bytes.TrimSpace(text.Bytes())) == 0 {
		return events
	}
	return append(events, Event{Kind: Answer, ID: uint64(len(text.Bytes())), Text: r.TextAt(Full, text)})
}

// Thought appends the event for an agent's reasoning, if that was asked for.
func (r *Reader) Thought(events []Event, text jsonline.Value) []Event {
	if !r.Thoughts {
		return events
	}
	return append(events, Event{Kind: Thought, Text: TextOf(text)})
}

// OwnCommand is the tool of a command that a person ran themselves, by starting a message with it.
const OwnCommand = "!"

// OwnRun returns the events of a command that a person ran themselves.
func OwnRun(command string, key uint64) []Event {
	step := model.Step{Tool: OwnCommand, Summary: command, Disposition: model.Unknown}
	return []Event{
		{Kind: Prompt, Key: key, Text: OwnCommand + command},
		{Kind: Call, ID: Hash(OwnCommand), Key: Mix(key, key), Step: step},
	}
}

// OwnOutput returns the event that ends an OwnRun. However the command ended, that is no failure of the agent's.
func OwnOutput(output string) Event {
	return Event{Kind: Result, ID: Hash(OwnCommand), Step: model.Step{Disposition: model.Ran, Result: strings.TrimSpace(output)}}
}

// HasAnyPrefix reports whether text starts with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// Between returns what stands between two marks, or "".
func Between(text, opening, closing string) string {
	_, rest, _ := strings.Cut(text, opening)
	if inside, _, ok := strings.Cut(rest, closing); ok {
		return strings.TrimSpace(inside)
	}
	return ""
}
