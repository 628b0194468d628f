package propose

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// maxLine is how many bytes of a line are read. The rest of it is passed over.
const maxLine = 1 << 20

// block is a run of lines that is longer than any secret, unless it is a file's last.
type block struct {
	first int
	lines []string
}

// window is a block between its neighbours. They are masked together, so that a key which spans lines is recognised
// wherever a page starts. Masking is slow, so it waits until a line is wanted.
type window struct {
	before, here, after block
	masked              []string
}

// line is a line of a file. Its raw text is for deciding whether to look closer, and never for the model.
type line struct {
	number int
	raw    string
	window *window
}

// isRecord reports whether a line is a JSON object. One is masked on its own, with its escapes in mind.
func isRecord(text string) bool {
	return strings.HasPrefix(text, `{"`) && (strings.HasSuffix(text, "}") || len(text) == maxLine)
}

// masked returns the line without its secrets. Past limit characters it may be cut.
func (l line) masked(limit int) string {
	if isRecord(l.raw) {
		return transcript.MaskedJSON(l.raw, limit)
	}
	w := l.window
	if w.masked == nil {
		var text strings.Builder
		for _, b := range []block{w.before, w.here, w.after} {
			for _, raw := range b.lines {
				if !isRecord(raw) {
					text.WriteString(raw)
				}
				text.WriteByte('\n')
			}
		}
		w.masked = strings.Split(scrub.Mask(text.String()), "\n")[len(w.before.lines):]
	}
	masked := w.masked[l.number-w.here.first]
	if len(l.raw) == maxLine { // it may end in half a secret
		return head(masked, max(len(masked)-scrub.Lookahead, 0))
	}
	return masked
}

// eachLine visits the lines of a file until visit returns false. It holds three blocks at a time.
func (s Scope) eachLine(ctx context.Context, f file, visit func(line) bool) error {
	text, err := s.open(f)
	if err != nil {
		return err
	}
	defer text.Close()
	lines := bufio.NewReaderSize(text, maxLine)
	w := &window{after: block{first: 1}}
	for ctx.Err() == nil {
		next, err := readBlock(lines, w.after.first+len(w.after.lines))
		if err != nil {
			return err
		}
		w = &window{before: w.here, here: w.after, after: next}
		for i, raw := range w.here.lines {
			if !visit(line{w.here.first + i, raw, w}) {
				return nil
			}
		}
		if len(next.lines) == 0 {
			return nil
		}
	}
	return ctx.Err()
}

func readBlock(r *bufio.Reader, first int) (block, error) {
	b := block{first: first}
	for size := 0; size < 2*scrub.Lookahead; {
		raw, more, err := r.ReadLine()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return b, err
		}
		text := string(raw)
		if first == 1 && size == 0 && !more {
			text = strings.TrimPrefix(text, "\ufeff")
		}
		b.lines, size = append(b.lines, text), size+len(raw)+1
		for more && err == nil {
			_, more, err = r.ReadLine()
		}
	}
	return b, nil
}

// head returns at most the first n bytes of text, in whole characters.
func head(text string, n int) string { return strings.ToValidUTF8(text[:min(len(text), n)], "") }
