package promote

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/refine-tui/refine-tui/model"
)

// Provenance says where a request comes from. One that no card led to has only Run and Who.
type Provenance struct{ Card, Channel, Thread, Run, Who string }

// Title names what a request does. It takes nothing but a valid name from the paths.
func Title(changes []model.Change) string {
	first, verb := changes[0], "Update"
	switch {
	case len(changes) > 1:
		return fmt.Sprintf("Change %d skill files", len(changes))
	case !first.Before.Exists:
		verb = "Add"
	case !first.After.Exists:
		verb = "Retire"
	}
	return verb + " the skill " + Name(path.Base(path.Dir(first.Path)))
}

// maxBody is GitHub's limit on the text of a pull request. It counts characters, of which none is shorter than a byte.
const maxBody = 65536

// Body gives a request's reasons and its provenance, in code blocks, where no link, image or markup is live.
// It leaves out the reasons for which there is no room.
func Body(reasons []string, from Provenance) string {
	const maxReason, roomForCount = 2000, 100
	end := "Reviewed in refine-tui, which never merges. Channels load this once it is merged.\n\n" + fenced(from.lines())
	var body strings.Builder
	for i, reason := range reasons {
		block := fenced(Unlinked(quoted(reason, maxReason))) + "\n"
		if body.Len()+len(block)+roomForCount+len(end) > maxBody {
			fmt.Fprintf(&body, "There is no room for %s.\n\n", english.Plural(len(reasons)-i, "more reason", ""))
			break
		}
		body.WriteString(block)
	}
	return body.String() + end
}

func (p Provenance) lines() string {
	const maxFact = 200
	var lines []string
	for _, fact := range [][2]string{
		{"Card", p.Card}, {"Channel", p.Channel}, {"Thread", p.Thread}, {"Run", p.Run}, {"Confirmed by", p.Who},
	} {
		if fact[1] != "" {
			lines = append(lines, fact[0]+": "+Unlinked(oneLine(fact[1], maxFact)))
		}
	}
	return strings.Join(lines, "\n")
}

var (
	// skipping is how a commit tells CI not to run.
	skipping = regexp.MustCompile(`(?i)\[((?:skip|no)[ _-](?:ci|actions)|(?:ci|actions)[ _-]skip)\]`)
	mention  = regexp.MustCompile(`\B@(\w)`)
	closing  = regexp.MustCompile(`(?i)\b((?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)[:\s]*)(\S*#\d|gh-\d|https?://\S+/(?:issues|pull)/)`)
)

// Unlinked breaks mentions, closing keywords and orders to CI. A merge can copy the body into a commit,
// where code blocks mean nothing.
func Unlinked(text string) string {
	text = skipping.ReplaceAllString(text, "($1)")
	return closing.ReplaceAllString(mention.ReplaceAllString(text, "@ $1"), "$1(see) $2")
}
