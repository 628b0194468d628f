package branch

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
)

// maxSummary is how many bytes GitHub takes as a step's summary. It drops a larger one whole.
const maxSummary = 1 << 20

// Markdown returns the result as a report that fits a step's summary.
func (r Result) Markdown() string { return r.markdown("", maxSummary) }

// comment returns the result with a reviewer's decisions, as a report that fits a comment.
func (r Result) comment() string {
	counts := map[model.Choice]int{}
	for _, file := range r.Files {
		counts[file.Mark.Choice]++
	}
	decided := fmt.Sprintf("\n\nThe reviewer found %d fine, objected to %d and left %d open. This is not an approval.",
		counts[model.Accepted], counts[model.Rejected], len(r.Files)-counts[model.Accepted]-counts[model.Rejected])
	return r.markdown(decided, forge.MaxComment)
}

// markdown leaves out the last files, which matter least, if the report would have more than limit bytes.
func (r Result) markdown(decided string, limit int) string {
	const roomForTheEnd = 200
	var b strings.Builder
	fmt.Fprintf(&b, "## Changes to agent files\n\nCompared %s. %s%s\n\n", prose(r.Title), r.tally(), decided)
	for i, file := range r.Files {
		entry := file.markdown()
		if room := limit - roomForTheEnd - b.Len(); len(entry) > room {
			b.WriteString(entry[:strings.LastIndexByte(entry[:room], '\n')+1])
			fmt.Fprintf(&b, "\nThe report ends here, with %s not listed in full. `refine-tui check` lists them all.\n",
				english.Plural(len(r.Files)-i, "file", ""))
			break
		}
		b.WriteString(entry)
	}
	return b.String()
}

func (f File) markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "- **%s** %s (%s)\n", f.Level(), code(f.Path), f.Change)
	switch {
	case f.Mark.Choice == model.Accepted:
		b.WriteString("  - **Looks fine.**\n")
	case f.Mark.Choice == model.Rejected:
		b.WriteString(strings.TrimRight("  - **Objection.** "+prose(f.Mark.Reason), " ") + "\n")
	case f.Mark.Choice != "":
		b.WriteString("  - **Left open.**\n")
	}
	for _, finding := range f.Findings() {
		detail := prose(finding.Detail)
		if finding.Level == Notable { // it quotes the file
			detail = code(finding.Detail)
		}
		fmt.Fprintf(&b, "  - %s · %s%s (`%s`)\n", finding.Level, finding.place(), detail, finding.Rule)
	}
	return b.String()
}

var (
	// word is a run of text up to a space, or a quotation in backticks with the punctuation around it.
	word      = regexp.MustCompile("[(“]?`[^`]+`[)”]?[.,;:]?(?: |$)|[^ ]+")
	quotation = regexp.MustCompile("^[(“]?`[^`]+`[)”]?[.,;:]? ?$")
	plainWord = regexp.MustCompile(`^[(“"']*[\pL\pN][\pL\pN'’-]*[)”"']*[.,;:?]?$`)
)

// prose returns a sentence in which all but plain words are code. A backslash would not do: GitHub makes links of
// addresses, and notifies an @name, after it has read the escapes.
func prose(text string) string {
	return word.ReplaceAllStringFunc(Inert(text), func(w string) string {
		if plainWord.MatchString(w) || quotation.MatchString(w) {
			return w
		}
		if bare := strings.TrimRight(w, ".,;:"); bare != "" {
			return code(bare) + w[len(bare):]
		}
		return code(w)
	})
}

// code returns text as a code span that nothing in it can end.
func code(text string) string {
	text, fence := Inert(text), "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}
