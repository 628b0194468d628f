package evidence

import (
	"bytes"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// keptBytes is as much of a line as masking needs to cut it safely.
const keptBytes = 4*maxLineChars + scrub.Lookahead

// excerpter is given every line of a source and keeps some. It masks them among their neighbours,
// since what shows a line to be secret, such as the BEGIN of a key, can stand on another.
type excerpter struct {
	kept []model.SourceLine
	// passage is the lines last given. rows has the place in it of each kept line that is not masked yet.
	passage []byte
	rows    []row
	// keptEnd is where the last of those ends.
	keptEnd int
}

// row says at which offset of a passage a kept line starts.
type row struct{ kept, offset int }

// add takes the next line. A kept line of an agent's log is put in words, which come masked.
func (e *excerpter) add(number int, line []byte, keep bool) {
	if keep {
		words, fromLog := transcript.Describe(line)
		e.kept = append(e.kept, model.SourceLine{Number: number, Text: words, FromLog: fromLog})
		keep = !fromLog
	}
	if keep {
		e.rows = append(e.rows, row{len(e.kept) - 1, len(e.passage)})
	} else if bytes.HasPrefix(line, []byte(`{"`)) && bytes.HasSuffix(line, []byte("}")) {
		line = nil // a record says nothing of its neighbours
	}
	e.passage = append(e.passage, line[:min(len(line), keptBytes)]...)
	e.passage = append(e.passage, '\n')
	if keep {
		e.keptEnd = len(e.passage)
	}
	if e.needsMore() {
		return
	}
	e.mask()
	if len(e.passage) > 2*scrub.Lookahead {
		e.passage = append(e.passage[:0], e.passage[len(e.passage)-scrub.Lookahead:]...)
	}
}

// needsMore reports whether the next line could still show a kept one to be secret.
func (e *excerpter) needsMore() bool {
	return len(e.rows) > 0 && len(e.passage)-e.keptEnd < scrub.Lookahead
}

func (e *excerpter) mask() {
	if len(e.rows) == 0 {
		return
	}
	masked := strings.Split(scrub.Mask(string(e.passage)), "\n")
	index, counted := 0, 0
	for _, r := range e.rows {
		index += bytes.Count(e.passage[counted:r.offset], []byte("\n"))
		counted = r.offset
		text := masked[index]
		if len(text) > maxLineChars {
			text = scrub.Cut(text, maxLineChars)
		}
		e.kept[r.kept].Text = text
	}
	e.rows = nil
}

// lines returns the kept lines, masked.
func (e *excerpter) lines() []model.SourceLine {
	e.mask()
	return e.kept
}
