package propose

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

//go:embed prompts/retrospective.md
var instructions string

// Brief is all that a retrospective is told. It points at the evidence, and holds none of it.
type Brief struct{ Instructions, Manifest string }

// NewBrief returns the brief for a scope, whose surface has these folders beside the default ones.
func NewBrief(scope Scope, surface []string) Brief {
	var folders strings.Builder
	for _, folder := range surface {
		fmt.Fprintf(&folders, "- `%s/`\n", folder)
	}
	return Brief{strings.Replace(instructions, "{more folders}", folders.String(), 1), scope.describe()}
}

func (s Scope) describe() string {
	var text strings.Builder
	fmt.Fprintf(&text, "# Run %s\n\n", quote(s.Manifest.RunID))
	fmt.Fprintf(&text, "The root is %s. This manifest points at the evidence; read a source by its label.\n", quote(s.Root))
	text.WriteString("\nPresent:\n\n")
	for _, source := range s.Manifest.Present {
		size := ""
		if source.Bytes != nil {
			size = fmt.Sprintf("%d bytes, ", *source.Bytes)
		}
		fmt.Fprintf(&text, "- %s: kind %s, %sat %s\n", quote(source.Label), quote(source.Kind), size, quote(source.Path))
	}
	if len(s.Manifest.Present) == 0 {
		text.WriteString("- nothing\n")
	}
	if slices.ContainsFunc(s.Manifest.Present, func(source model.Source) bool { return source.Label == collect.LessonLabel }) {
		fmt.Fprintf(&text, "\nThe source %q lists the times that one thing went wrong, each with its log and line. "+
			"Read it first, and propose only what would stop that.\n", collect.LessonLabel)
	}
	if len(s.Manifest.Missing) > 0 {
		text.WriteString("\nMissing, and not to be cited:\n\n")
	}
	for _, source := range s.Manifest.Missing {
		fmt.Fprintf(&text, "- %s: %s\n", quote(source.Label), quote(source.Reason))
	}
	return text.String()
}

// quote keeps what agents wrote from passing for a line of ours.
func quote(text string) string { return strconv.Quote(scrub.Cut(text, 1000)) }
