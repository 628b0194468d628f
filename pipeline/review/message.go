package review

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/pipeline/internal/promote"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// messageWidth is where the text of a commit message is wrapped.
const messageWidth = 72

// commitMessage quotes each justification and ends in a sentence of ours, so that git takes none of an agent's lines
// for a trailer, a comment or the start of a patch.
func commitMessage(ref model.RunRef, files []*writtenFile) string {
	subject := fmt.Sprintf("Update %d agent files", len(files))
	if f := files[0]; len(files) == 1 {
		verb, what := "Update ", f.name
		if f.base == "" {
			verb = "Add "
		} else if f.result == "" {
			verb = "Remove "
		}
		if dir := path.Dir(f.name); path.Base(f.name) == "SKILL.md" && dir != "." {
			what = "the " + path.Base(dir) + " skill"
		}
		subject = verb + inert(what)
	}

	paragraphs := []string{subject}
	for _, f := range files {
		if len(files) > 1 {
			paragraphs = append(paragraphs, "In "+inert(f.name)+":")
		}
		for _, why := range slices.Compact(f.justifications) {
			paragraphs = append(paragraphs, quoted(inert(why)))
		}
	}
	paragraphs = append(paragraphs, "Reviewed with refine-tui, in run "+inert(ref.ID)+".")
	return strings.Join(paragraphs, "\n\n") + "\n"
}

// inert returns an agent's text as one masked line, in which a forge finds no order.
func inert(text string) string {
	return promote.Unlinked(visible.Line(strings.Join(strings.Fields(scrub.Mask(text)), " ")))
}

func quoted(text string) string {
	lines := []string{">"}
	for word := range strings.FieldsSeq(text) {
		if last := lines[len(lines)-1]; last != ">" && len(last)+len(word) >= messageWidth {
			lines = append(lines, ">")
		}
		lines[len(lines)-1] += " " + word
	}
	return strings.Join(lines, "\n")
}
