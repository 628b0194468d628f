package lessons

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/standing"
)

// Costs estimates what the standing instructions cost in a session, for the hosts that have any, the dearest first.
func (s *Service) Costs() (costs []model.Cost) {
	in := readInstructions(s.project)
	for _, h := range hosts.All() {
		files := in.costsFor(h)
		same := slices.IndexFunc(costs, func(c model.Cost) bool { return slices.Equal(c.Files, files) })
		switch {
		case len(files) == 0 || len(h.Prompts) == 0:
		case same >= 0:
			costs[same].Hosts = append(costs[same].Hosts, h.Name)
		default:
			costs = append(costs, model.Cost{Hosts: []string{h.Name}, Files: files})
		}
	}
	slices.SortStableFunc(costs, func(a, b model.Cost) int { return b.Tokens() - a.Tokens() })
	return costs
}

func (in *instructions) costsFor(h host.Host) (files []model.FileCost) {
	names := in.standingFor(h)
	for _, name := range names {
		text := in.files.Read(name).Text
		isOverridden := slices.Contains(names, strings.TrimSuffix(name, ".md")+".override.md")
		if text != "" && !isOverridden && (!standing.IsRule(name) || appliesAlways(text)) {
			files = append(files, model.FileCost{Path: scrub.Mask(name), Tokens: tokensIn(text)})
		}
	}
	slices.SortStableFunc(files, func(a, b model.FileCost) int { return b.Tokens - a.Tokens })
	return files
}

var (
	forSomeFiles = regexp.MustCompile(`(?m)^(?:globs|applyTo|alwaysApply):`)
	forAllFiles  = regexp.MustCompile(`(?m)^(?:alwaysApply:\s*true|applyTo:\s*["']\*\*["'])\s*$`)
)

// appliesAlways tells a rule that every session starts with from one that is loaded only with certain files.
func appliesAlways(rule string) bool {
	if patterns, _ := definition.RulePaths(rule); len(patterns) > 0 {
		return false
	}
	rule = strings.ReplaceAll(rule, "\r\n", "\n")
	frontmatter := strings.TrimSuffix(rule, definition.Body(rule))
	return !forSomeFiles.MatchString(frontmatter) || forAllFiles.MatchString(frontmatter)
}

// lineCost estimates what the line that teaches a lesson costs, or would cost once a fix has added it.
func (e explained) lineCost() model.LineCost {
	switch {
	case e.Kind == model.RepeatedRequest || e.canCorrect() || e.canRemove():
		return model.LineCost{}
	case e.Ignored != nil:
		return model.LineCost{Place: e.Ignored, Tokens: tokensIn(e.Ignored.Text)}
	}
	return model.LineCost{Tokens: tokensIn("- " + e.instruction)}
}

// tokensIn takes four characters for a token, but one in scripts where a character is a syllable or a word.
// Each model has its own tokenizer, so no count would be exact.
func tokensIn(text string) int {
	quarters := 0
	for _, r := range text {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
			quarters += 4
		} else {
			quarters++
		}
	}
	return (quarters + 3) / 4
}
