package lessons

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/pipeline/internal/promote"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
)

// The limits, in characters, of a line that we add to standing instructions and of the request in a new skill.
const (
	maxLine    = 240
	maxRequest = 2000
)

// skillName returns the name of the skill for a repeated request: its first few telling words.
func (e explained) skillName() string {
	const most = 3
	var words []string
	for word := range strings.SplitSeq(promote.Name(e.Wrong), "-") {
		if !fillerWord.MatchString(word) && len(words) < most {
			words = append(words, word)
		}
	}
	if name := strings.Join(words, "-"); name != "unnamed" && name != "" {
		return name
	}
	return "request-" + e.ID
}

var fillerWord = regexp.MustCompile(`^(?:.|an|the|and|then|to|of|for|in|on|it|this|that|these|all|my|me|our|you|can|could|please|now|let|lets|ok|okay)$`)

func (e explained) skillPath() string {
	return path.Join(promote.HostFolder(e.host.ID), e.skillName(), "SKILL.md")
}

// skill returns the text of that skill. Of the logs' text, only the letters and digits of its name reach the frontmatter.
func (e explained) skill() string {
	name := e.skillName()
	return fmt.Sprintf("---\nname: %q\ndescription: Use when the user asks for “%s”.\n---\n\nDo this: %s\n",
		name, strings.ReplaceAll(name, "-", " "), inert(cmp.Or(e.Wrong, e.Title), maxRequest))
}

// code returns text as a span of code that nothing in it can end.
func code(text string) string { return "`" + strings.ReplaceAll(text, "`", "'") + "`" }

var (
	// Hosts run !`command` when they load a skill, and hide a comment from the person who reads the page.
	defuse       = strings.NewReplacer("!`", "! `", "`!", "` !", "<!--", "< !--")
	attachesFile = regexp.MustCompile(`(^|\s)@+`)
)

// inert returns text from a log as one line that hides nothing, imports nothing and runs nothing.
func inert(text string, limit int) string {
	text = visible.Line(scrub.Cut(strings.Join(strings.Fields(text), " "), limit))
	text = attachesFile.ReplaceAllString(defuse.Replace(defuse.Replace(text)), "$1")
	if len(standing.Imports("- "+text)) > 0 {
		return strings.ReplaceAll(text, "@", "")
	}
	return text
}
