package propose

import (
	"context"
	"fmt"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// rowBytes is how much of one line a page of many shows.
const rowBytes = 4000

type readArgs struct {
	Path                  string
	Offset, Limit, Column int
	Raw                   bool
}

func (a readArgs) String() string {
	if a.Offset > 1 {
		return fmt.Sprintf("reading %s, from line %d", a.Path, a.Offset)
	}
	return "reading " + a.Path
}

func (s Scope) read(ctx context.Context, a readArgs) (string, error) {
	f, err := s.lookUp(a.Path)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", a.Path, err)
	}
	width, inWords := rowBytes, !a.Raw && !f.onSurface
	if a.Column > 0 {
		width, inWords, a.Limit = pageBytes-200, false, 1
	}

	var p page
	shown, last, wordless := 0, 0, false
	err = s.eachLine(ctx, f, func(l line) bool {
		last = l.number
		if l.number < a.Offset {
			return true
		}
		var row string
		if inWords && isRecord(l.raw) {
			row, _ = transcript.Describe([]byte(l.raw))
			if row == "" && len(l.raw) < maxLine && transcript.IsOfLog(l.raw) {
				wordless = true
				return true
			}
		}
		if row = strings.ReplaceAll(row, "\n", "\n\t"); row == "" {
			row = l.part(min(max(a.Column-1, 0), maxLine), width)
		} else if len(row) > pageBytes/2 {
			row = head(row, pageBytes/2) + " [cut; read this line with column 1]"
		}
		shown++
		if a.Limit > 0 && shown > a.Limit || !p.add(fmt.Sprintf("%d\t%s", l.number, row)) {
			p.rest = fmt.Sprintf("more follows; go on with offset %d", l.number)
		}
		return p.rest == ""
	})
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", a.Path, err)
	}
	if wordless {
		return p.or("these lines hold no turn; set raw to see them"), nil
	}
	return p.or(fmt.Sprintf("it has %d lines", last)), nil
}

// part returns width bytes of the masked line, and says where it goes on.
func (l line) part(from, width int) string {
	text := l.masked(from + width + 2)
	text = text[min(from, len(text)):]
	if len(text) > width {
		return fmt.Sprintf("%s [cut; read this line with column %d]", head(text, width), from+width+1)
	}
	return head(text, width)
}
